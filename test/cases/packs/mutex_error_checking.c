// An error-checking mutex refuses its owner.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
static pthread_mutex_t m = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

int asks_if_held(void) /* expect mutex quiet */ {
  pthread_mutex_lock(&m);
  int is_mine = pthread_mutex_lock(&m) == EDEADLK;
  pthread_mutex_unlock(&m);
  return is_mine;
}

void unlocks_twice(void) /* expect mutex violated */ {
  pthread_mutex_lock(&m);
  pthread_mutex_lock(&m);
  pthread_mutex_unlock(&m);
  pthread_mutex_unlock(&m);
}
