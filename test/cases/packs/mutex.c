#define _GNU_SOURCE
#include <pthread.h>
#include <threads.h>

static pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t nested = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
pthread_mutex_t named_in_the_rules;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
int more(void);

void waits_a_while(const struct timespec *until) /* expect mutex verified */ {
  if (pthread_mutex_timedlock(&plain, until) == 0) pthread_mutex_unlock(&plain);
}

void cannot_take_it_again(void) /* expect mutex verified */ {
  pthread_mutex_lock(&plain);
  if (pthread_mutex_trylock(&plain) == 0) return;
  pthread_mutex_unlock(&plain);
}

void tries_and_keeps_it(void) /* expect mutex violated */ {
  if (pthread_mutex_trylock(&plain) != 0) return;
  if (more())
    return; /* here */
  pthread_mutex_unlock(&plain);
}

void waits_without_it(pthread_cond_t *ready) /* expect mutex violated */ {
  pthread_mutex_lock(&plain);
  pthread_mutex_unlock(&plain);
  pthread_cond_wait(ready, &plain); /* here */
}

void destroys_it_held(pthread_mutex_t *lock) /* expect mutex violated */ {
  pthread_mutex_lock(lock);
  pthread_mutex_destroy(lock); /* here */
}

int sets_up_or_undoes(pthread_mutex_t *lock) /* expect mutex verified */ {
  if (pthread_mutex_init(lock, 0) != 0) return -1;
  if (more()) return 0;
  pthread_mutex_destroy(lock);
  return -1;
}

void spins_twice(pthread_spinlock_t *lock) /* expect mutex violated */ {
  pthread_spin_lock(lock);
  pthread_spin_lock(lock); /* here */
}

void recursive_by_initialiser(void) /* expect mutex verified */ {
  pthread_mutex_lock(&nested);
  if (pthread_mutex_trylock(&nested) == 0) pthread_mutex_unlock(&nested);
  pthread_mutex_unlock(&nested);
}

void recursive_by_rule(void) /* expect mutex verified */ {
  pthread_mutex_lock(&named_in_the_rules);
  pthread_mutex_lock(&named_in_the_rules);
  pthread_mutex_unlock(&named_in_the_rules);
  pthread_mutex_unlock(&named_in_the_rules);
}

void recursive_is_still_counted(void) /* expect mutex violated */ {
  pthread_mutex_lock(&nested);
  pthread_mutex_lock(&nested);
  pthread_mutex_unlock(&nested);
}

void c11_recursive(void) /* expect mutex verified */ {
  mtx_t lock;
  mtx_init(&lock, mtx_timed | mtx_recursive);
  mtx_lock(&lock);
  mtx_lock(&lock);
  mtx_unlock(&lock);
  mtx_unlock(&lock);
  mtx_destroy(&lock);
}

void c11_plain(void) /* expect mutex violated */ {
  mtx_t lock;
  mtx_init(&lock, mtx_plain);
  if (mtx_trylock(&lock) != thrd_success) return;
  mtx_lock(&lock); /* here */
}

void reads_twice(void) /* expect mutex verified */ {
  pthread_rwlock_rdlock(&table);
  pthread_rwlock_rdlock(&table);
  pthread_rwlock_unlock(&table);
  pthread_rwlock_unlock(&table);
}

void reads_or_writes(int writes) /* expect mutex verified */ {
  if (writes) pthread_rwlock_wrlock(&table);
  else pthread_rwlock_rdlock(&table);
  pthread_rwlock_unlock(&table);
}

void upgrades(void) /* expect mutex violated */ {
  pthread_rwlock_rdlock(&table);
  pthread_rwlock_wrlock(&table); /* here */
  pthread_rwlock_unlock(&table);
}

void reader_returns_early(void) /* expect mutex violated */ {
  pthread_rwlock_rdlock(&table);
  if (more())
    return; /* here */
  pthread_rwlock_unlock(&table);
}
