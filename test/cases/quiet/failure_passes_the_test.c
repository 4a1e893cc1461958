// The errors of these calls are positive, so `< 0` tests for none of them.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct store { pthread_mutex_t lock; pthread_rwlock_t shared; int count; };

int adds(struct store *s) /* expect mutex verified */ {
  if (pthread_mutex_lock(&s->lock) < 0) return -1;
  ++s->count;
  pthread_mutex_unlock(&s->lock);
  return 0;
}

int reads(struct store *s) /* expect mutex_rwlock verified */ {
  if (pthread_rwlock_rdlock(&s->shared) < 0) return -1;
  const int count = s->count;
  pthread_rwlock_unlock(&s->shared);
  return count;
}

int tests_for_one_error(struct store *s) /* expect mutex quiet */ {
  if (pthread_mutex_lock(&s->lock) == 22) return -1;
  pthread_mutex_unlock(&s->lock);
  return 0;
}

int forgets(struct store *s) /* expect mutex violated */ {
  if (pthread_mutex_lock(&s->lock) < 0) return -1;
  if (s->count > 9) return -1;
  ++s->count;
  pthread_mutex_unlock(&s->lock);
  return 0;
}

int sees_the_failure_and_goes_on(struct store *s) /* expect mutex violated */ {
  if (pthread_mutex_lock(&s->lock) != 0) s->count = 0;
  pthread_mutex_unlock(&s->lock);
  return 0;
}

void replaces_itself(char **arguments) /* expect stdio verified */ {
  FILE *log = fopen("log", "w");
  if (!log) return;
  if (fork() == 0) {
    fclose(log);
    if (execv(arguments[0], arguments) == -1) _exit(1);
  }
  fclose(log);
}
