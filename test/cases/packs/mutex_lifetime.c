// A mutex is used only between its initialisation and its destruction.
#include <pthread.h>

struct pool { pthread_mutex_t guard; int idle; };

static int drain(struct pool *p) {
  pthread_mutex_lock(&p->guard);
  int were = p->idle;
  p->idle = 0;
  pthread_mutex_unlock(&p->guard);
  return were;
}

void shuts_down_backwards(struct pool *p) /* expect mutex violated */ { pthread_mutex_destroy(&p->guard); drain(p); }
void shuts_down(struct pool *p) /* expect mutex verified */ { drain(p); pthread_mutex_destroy(&p->guard); }

void destroys_twice(struct pool *p) /* expect mutex violated */ {
  if (drain(p)) pthread_mutex_destroy(&p->guard);
  pthread_mutex_destroy(&p->guard);
}

void resets(struct pool *p) /* expect mutex verified */ {
  drain(p);
  pthread_mutex_destroy(&p->guard);
  pthread_mutex_init(&p->guard, 0);
}

void reads_too_late(pthread_rwlock_t *l) /* expect mutex violated */ {
  pthread_rwlock_destroy(l);
  pthread_rwlock_rdlock(l);
  pthread_rwlock_unlock(l);
}

void tries_again(struct pool *p) /* expect mutex verified */ {
  while (pthread_mutex_destroy(&p->guard)) drain(p);
}

void one_for_each_turn(int n) /* expect mutex verified */ {
  while (n--) {
    struct pool p = {PTHREAD_MUTEX_INITIALIZER};
    shuts_down(&p);
  }
}
