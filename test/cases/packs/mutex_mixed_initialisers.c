#define _GNU_SOURCE
#include <pthread.h>

static pthread_mutex_t both[2] = {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, PTHREAD_MUTEX_INITIALIZER};
static pthread_mutex_t alike[2] = {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                                   PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
static pthread_mutex_t reset = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

#define TWICE(lock) \
  pthread_mutex_lock(lock), pthread_mutex_lock(lock), pthread_mutex_unlock(lock), pthread_mutex_unlock(lock)

void plain_element(void) { /* expect mutex unproved */
  TWICE(&both[1]);
}

void recursive_element(void) { /* expect mutex verified */
  TWICE(&alike[1]);
}

void assigned_a_plain_one(void) { /* expect mutex unproved */
  reset = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  TWICE(&reset);
}
