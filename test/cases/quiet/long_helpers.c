// The summary of a long helper does not say what gives its result. A warning has to hold in the helper's body too.
#include <pthread.h>
static pthread_mutex_t lock;
struct message { int kind, reads; };
void work(void);

#define ONE(x, n) if (x == 3 * (n)) return (n) % 7;
#define FOUR(x, n) ONE(x, n) ONE(x, n + 1) ONE(x, n + 2) ONE(x, n + 3)
#define SIXTEEN(x, n) FOUR(x, n) FOUR(x, n + 4) FOUR(x, n + 8) FOUR(x, n + 12)
#define CASES(x) SIXTEEN(x, 1) SIXTEEN(x, 17) SIXTEEN(x, 33) SIXTEEN(x, 49) return -1;
static int rank(int kind) { CASES(kind) }
static int rank_counted(struct message *m, int kind) { m->reads++; CASES(kind) }
static int rank_of(struct message *m) { CASES(m->kind) }

void known_constant(struct message *m) /* expect mutex quiet */ {
  pthread_mutex_lock(&lock);
  if (rank_counted(m, 3) < 0) return;
  pthread_mutex_unlock(&lock);
}
void unknown_constant(struct message *m) /* expect mutex violated */ {
  pthread_mutex_lock(&lock);
  if (rank_counted(m, 4) < 0) return;
  pthread_mutex_unlock(&lock);
}
void tested_before(int kind) /* expect mutex quiet */ {
  if (kind != 6 && kind != 9) return;
  pthread_mutex_lock(&lock);
  if (rank(kind) < 0) return;
  pthread_mutex_unlock(&lock);
}
void not_tested(int kind) /* expect mutex violated */ {
  pthread_mutex_lock(&lock);
  if (rank(kind) < 0) return;
  pthread_mutex_unlock(&lock);
}
void asked_twice(int kind) /* expect mutex quiet */ {
  if (rank(kind) > 2) pthread_mutex_lock(&lock);
  work();
  if (rank(kind) > 2) pthread_mutex_unlock(&lock);
}
void set_before(struct message *m) /* expect mutex quiet */ {
  m->kind = 3;
  pthread_mutex_lock(&lock);
  if (rank_of(m) < 0) return;
  pthread_mutex_unlock(&lock);
}
