// Threads that all wait for ever.
#include <pathverify.h>
#include <pthread.h>
#include <semaphore.h>

#define LOCK(m) pthread_mutex_lock(&(m))
#define UNLOCK(m) pthread_mutex_unlock(&(m))
#define NEST(a, b) do { LOCK(a); LOCK(b); UNLOCK(b); UNLOCK(a); } while (0)
#define START(t, task) pthread_t t; pthread_create(&t, 0, task, 0)

static pthread_mutex_t a, b;
static void *ab(void *unused) { NEST(a, b); return 0; }
static void *ba(void *unused) { NEST(b, a); return 0; }
void together(void) /* expect lock_order violated */ { START(s, ab); START(t, ba); pthread_join(s, 0); pthread_join(t, 0); }

static pthread_mutex_t c, d;
static void *cd(void *unused) /* expect lock_order quiet */ { NEST(c, d); return 0; }
static void *dc(void *unused) /* expect lock_order quiet */ { NEST(d, c); return 0; }
void in_turn(void) /* expect lock_order verified */ { START(s, cd); pthread_join(s, 0); START(t, dc); pthread_join(t, 0); }

static pthread_mutex_t e;
static void *needs_e(void *unused) { LOCK(e); UNLOCK(e); return 0; }
void joins_inside(void) /* expect lock_order violated */ { START(t, needs_e); LOCK(e); pthread_join(t, 0); UNLOCK(e); }
void joins_after(void) /* expect lock_order verified */ { START(t, needs_e); LOCK(e); UNLOCK(e); pthread_join(t, 0); }

static sem_t ping, pong;
static void *answers(void *unused) { sem_wait(&ping); sem_post(&pong); return 0; }
void asks_late(void) /* expect lock_order violated */ {
  sem_init(&ping, 0, 0); sem_init(&pong, 0, 0);
  START(t, answers);
  sem_wait(&pong); sem_post(&ping);
  pthread_join(t, 0);
}
static sem_t question, reply;
static void *replies(void *unused) { sem_wait(&question); sem_post(&reply); return 0; }
void asks_first(void) /* expect lock_order verified */ {
  sem_init(&question, 0, 0); sem_init(&reply, 0, 0);
  START(t, replies);
  sem_post(&question); sem_wait(&reply);
  pthread_join(t, 0);
}

static pthread_barrier_t three;
static void *arrives(void *unused) { pthread_barrier_wait(&three); return 0; }
void one_short(void) /* expect lock_order violated */ {
  pthread_barrier_init(&three, 0, 3);
  START(t, arrives);
  pthread_barrier_wait(&three);
  pthread_join(t, 0);
}

static void *meets(void *unused) { PV_RENDEZVOUS(first); PV_RENDEZVOUS(second); return 0; }
void meets_crosswise(void) /* expect lock_order violated */ { START(t, meets); PV_RENDEZVOUS(second); PV_RENDEZVOUS(first); pthread_join(t, 0); }

// Two may be stuck while a third goes on for ever.
static pthread_mutex_t f, g, h;
static void *fg(void *unused) { NEST(f, g); return 0; }
static void *gf(void *unused) { NEST(g, f); return 0; }
void stays_busy(void) /* expect lock_order violated */ { START(s, fg); START(t, gf); for (;;) { LOCK(h); UNLOCK(h); } }

enum { Seats = 5 };
static pthread_mutex_t forks[Seats], spoons[Seats];
static void *dines(void *seat) { long i = (long)seat; for (;;) NEST(forks[i], forks[(i + 1) % Seats]); }
static void *dines_in_order(void *seat) {
  long i = (long)seat, j = (i + 1) % Seats;
  for (;;) NEST(spoons[i < j ? i : j], spoons[i < j ? j : i]);
}
#define TABLE(task) pthread_t all[Seats]; \
  for (long i = 0; i < Seats; i++) pthread_create(&all[i], 0, task, (void *)i); \
  for (int i = 0; i < Seats; i++) pthread_join(all[i], 0)
void starves(void) /* expect lock_order violated */ { TABLE(dines); }
void eats(void) /* expect lock_order verified */ { TABLE(dines_in_order); }
