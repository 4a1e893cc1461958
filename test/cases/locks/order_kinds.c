// What is a cycle of locks and what is none.
#include <pathverify.h>
#include <pthread.h>

#define LOCK(m) pthread_mutex_lock(&(m))
#define UNLOCK(m) pthread_mutex_unlock(&(m))
#define NEST(a, b) do { LOCK(a); LOCK(b); UNLOCK(b); UNLOCK(a); } while (0)

static pthread_mutex_t r1, r2, r3;
void ring1(void) /* expect lock_order violated */ { NEST(r1, r2); }
void ring2(void) /* expect lock_order violated */ { NEST(r2, r3); }
void ring3(void) /* expect lock_order violated */ { NEST(r3, r1); }

static pthread_mutex_t c1, c2, c3;
void chain1(void) /* expect lock_order verified */ { NEST(c1, c2); }
void chain2(void) /* expect lock_order verified */ { NEST(c2, c3); }
void chain3(void) /* expect lock_order verified */ { NEST(c1, c3); }

static pthread_rwlock_t ra, rb, wa, wb;
#define BOTH(first, a, second, b) first(&a); second(&b); pthread_rwlock_unlock(&b); pthread_rwlock_unlock(&a)
void reads(void) /* expect lock_order verified */ { BOTH(pthread_rwlock_rdlock, ra, pthread_rwlock_rdlock, rb); }
void reads_back(void) /* expect lock_order verified */ { BOTH(pthread_rwlock_rdlock, rb, pthread_rwlock_rdlock, ra); }
void upgrades(void) /* expect lock_order violated */ { BOTH(pthread_rwlock_rdlock, wa, pthread_rwlock_wrlock, wb); }
void upgrades_back(void) /* expect lock_order violated */ { BOTH(pthread_rwlock_rdlock, wb, pthread_rwlock_wrlock, wa); }

// A reader's lock is no gate.
static pthread_rwlock_t loose;
static pthread_mutex_t g1, g2;
void beside(void) /* expect lock_order violated */ { pthread_rwlock_rdlock(&loose); NEST(g1, g2); pthread_rwlock_unlock(&loose); }
void beside_back(void) /* expect lock_order violated */ { pthread_rwlock_rdlock(&loose); NEST(g2, g1); pthread_rwlock_unlock(&loose); }

// The gate is taken by the callers.
static pthread_mutex_t gate, h1, h2;
static void inner(void) { NEST(h1, h2); }
static void inner_back(void) { NEST(h2, h1); }
void outer(void) /* expect lock_order verified */ { LOCK(gate); inner(); UNLOCK(gate); }
void outer_back(void) /* expect lock_order verified */ { LOCK(gate); inner_back(); UNLOCK(gate); }

// The callee lets go of the first lock before it takes the second.
static pthread_mutex_t d1, d2;
static void steps_out(void) { UNLOCK(d1); LOCK(d2); UNLOCK(d2); LOCK(d1); }
void drops(void) /* expect lock_order quiet */ { LOCK(d1); steps_out(); UNLOCK(d1); }
void keeps_order(void) /* expect lock_order verified */ { NEST(d2, d1); }

static pthread_mutex_t f1, f2;
void never_both(int flag) /* expect lock_order quiet */ {
  if (flag) LOCK(f1);
  if (!flag) { LOCK(f2); UNLOCK(f2); }
  if (flag) UNLOCK(f1);
}
void always_both(void) /* expect lock_order verified */ { NEST(f2, f1); }

static pthread_mutex_t p1, p2;
static void takes_two(pthread_mutex_t *first, pthread_mutex_t *second) { NEST(*first, *second); }
void passes(void) /* expect lock_order violated */ { takes_two(&p1, &p2); }
void passes_back(void) /* expect lock_order violated */ { takes_two(&p2, &p1); }

static pthread_mutex_t stripes[2], sorted[2];
void up(void) /* expect lock_order violated */ { NEST(stripes[0], stripes[1]); }
void down(void) /* expect lock_order violated */ { NEST(stripes[1], stripes[0]); }
void only_up(void) /* expect lock_order verified */ { NEST(sorted[0], sorted[1]); }

struct purse { pthread_mutex_t lock; };
void pays(struct purse *from, struct purse *to) /* expect lock_order violated */ { NEST(from->lock, to->lock); }
struct cell { pthread_mutex_t lock; };
void by_address(struct cell *x, struct cell *y) /* expect lock_order verified */ {
  if (x < y) NEST(x->lock, y->lock); else if (y < x) NEST(y->lock, x->lock);
}
struct user { pthread_mutex_t lock; int id; };
void by_number(struct user *x, struct user *y) /* expect lock_order quiet */ {
  if (x->id < y->id) NEST(x->lock, y->lock); else NEST(y->lock, x->lock);
}
struct tree { pthread_mutex_t lock; struct tree *child; };
void descends(struct tree *node) /* expect lock_order quiet */ { NEST(node->lock, node->child->lock); }

// To enter a lock again is no nesting.
static pthread_mutex_t again, within;
PV_RULES(trait recursive(m): again;);
static void enters(void) { LOCK(again); UNLOCK(again); }
void reenters(void) /* expect lock_order verified */ { LOCK(again); LOCK(within); enters(); UNLOCK(within); UNLOCK(again); }

// Locks of different properties, one of them the user's.
PV_RULES(property spin(s) {
  per thread;
  event enter: spin_enter(s) | spin_try_enter(s) when result != 0;
  event leave: spin_leave(s);
  all (enter leave)*;
});
static struct spin { int word; } s1, s2;
void spin_enter(struct spin *), spin_leave(struct spin *);
int spin_try_enter(struct spin *);
static pthread_mutex_t m1, m2;
void mixed(void) /* expect lock_order violated */ { spin_enter(&s1); LOCK(m1); UNLOCK(m1); spin_leave(&s1); }
void mixed_back(void) /* expect lock_order violated */ { LOCK(m1); spin_enter(&s1); spin_leave(&s1); UNLOCK(m1); }
void spins(void) /* expect lock_order verified */ { spin_enter(&s2); LOCK(m2); UNLOCK(m2); spin_leave(&s2); }
void tries(void) /* expect lock_order verified */ { LOCK(m2); if (spin_try_enter(&s2)) spin_leave(&s2); UNLOCK(m2); }

// A wait takes its mutex again, inside the other.
static pthread_mutex_t w1, w2;
static pthread_cond_t changed;
void waits_inside(void) /* expect lock_order violated */ { LOCK(w1); LOCK(w2); pthread_cond_wait(&changed, &w1); UNLOCK(w2); UNLOCK(w1); }
