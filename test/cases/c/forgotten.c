// Functions that return with a lock held, with and without a partner.
#include <pthread.h>

struct cache { pthread_mutex_t guard, gate, latch; int limit, busy; };

void sets_limit(struct cache *c, int limit) /* expect mutex violated */ {
  pthread_mutex_lock(&c->guard);
  c->limit = limit;
} /* here */

// Each may be the other's half, but no caller shows that.
void begins_update(struct cache *c) /* expect mutex inconclusive */ {
  pthread_mutex_lock(&c->gate);
  c->busy = 1;
}

void ends_update(struct cache *c) /* expect mutex inconclusive */ {
  c->busy = 0;
  pthread_mutex_unlock(&c->gate);
}

void only_locks(struct cache *c) /* expect mutex verified */ { pthread_mutex_lock(&c->latch); }

int zero_means_false(struct cache *c) /* expect mutex unproved */ {
  pthread_mutex_lock(&c->latch);
  if (c->busy) return 0;
  c->limit++;
  pthread_mutex_unlock(&c->latch);
  return 1;
}
