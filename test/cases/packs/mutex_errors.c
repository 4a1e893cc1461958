#include <errno.h>
#include <pthread.h>
#include <threads.h>
struct shared { pthread_mutex_t m; int n; };

/* With EOWNERDEAD the mutex is held, and may be unlocked without repair. */
int gives_up(struct shared *s) { /* expect mutex quiet */
  int result = pthread_mutex_lock(&s->m);
  if (result == EOWNERDEAD) { pthread_mutex_unlock(&s->m); return -1; }
  if (result) return result;
  s->n++;
  pthread_mutex_unlock(&s->m);
  return 0;
}

int keeps_it(struct shared *s) { /* expect mutex unproved */
  int result = pthread_mutex_lock(&s->m);
  if (result == EOWNERDEAD) return -1;
  if (result) return result;
  s->n++;
  pthread_mutex_unlock(&s->m);
  return 0;
}

/* A default mutex that is initialised has no other failure. */
static pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER;
static int count;

void skips_if_busy(void) { /* expect mutex quiet */
  if (pthread_mutex_trylock(&plain) == EBUSY) return;
  count++;
  pthread_mutex_unlock(&plain);
}

void locks_if_busy(void) { /* expect mutex quiet */
  if (pthread_mutex_trylock(&plain) == EBUSY) pthread_mutex_lock(&plain);
  count++;
  pthread_mutex_unlock(&plain);
}

/* Other functions of the file do not make this mutex robust. */
int gives_up_on_any_error(void) { /* expect mutex verified */
  if (pthread_mutex_lock(&plain)) return -1;
  count++;
  pthread_mutex_unlock(&plain);
  return 0;
}

void unlocks_if_busy(void) { /* expect mutex violated */
  pthread_mutex_trylock(&plain);
  pthread_mutex_unlock(&plain);
}

void skips_if_busy_in_c11(mtx_t *m) { /* expect mutex verified */
  if (mtx_trylock(m) == thrd_busy) return;
  mtx_unlock(m);
}

int tries_robust(struct shared *s) { /* expect mutex verified */
  switch (pthread_mutex_trylock(&s->m)) {
  case EOWNERDEAD: pthread_mutex_consistent(&s->m); break;
  case 0: break;
  default: return -1;
  }
  return pthread_mutex_unlock(&s->m);
}
