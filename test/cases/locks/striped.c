// A table of locks behind a pointer is one class, also when a wrapper picks the element.
#include <pthread.h>
static pthread_mutex_t *stripes, totals;
unsigned bits, hash(void *);
static void lock_stripe(unsigned key) { pthread_mutex_lock(&stripes[key & ((1UL << bits) - 1)]); }
static void unlock_stripe(unsigned key) { pthread_mutex_unlock(&stripes[key & ((1UL << bits) - 1)]); }

void removes(void *item) /* expect lock_order violated */ {
  const unsigned key = hash(item);
  lock_stripe(key);
  pthread_mutex_lock(&totals);
  pthread_mutex_unlock(&totals);
  unlock_stripe(key);
}

void counts(unsigned key) /* expect lock_order violated */ {
  pthread_mutex_lock(&totals);
  lock_stripe(key);
  unlock_stripe(key);
  pthread_mutex_unlock(&totals);
}
