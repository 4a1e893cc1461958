// A flag says whether the lock is held, and a counter how often it is wanted.
#include <pthread.h>
struct tree { pthread_mutex_t guard; int locked, wanted, rows; };
static void take(struct tree *t) { pthread_mutex_lock(&t->guard); t->locked = 1; }
static void give(struct tree *t) { pthread_mutex_unlock(&t->guard); t->locked = 0; }

int counts(struct tree *t) /* expect mutex quiet */ {
  t->wanted++;
  if (!t->locked) take(t);
  int rows = t->rows;
  if (--t->wanted == 0) give(t);
  return rows;
}

void takes_twice(struct tree *t) /* expect mutex violated */ { take(t); take(t); give(t); }
