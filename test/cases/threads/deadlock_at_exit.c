// Shut-down code and callbacks may wait for ever, too.
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t worker;

static void *work(void *unused) {
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
  return unused;
}

static void stop(void) { pthread_join(worker, NULL); }

int main(void) { /* expect lock_order violated */
  atexit(stop);
  pthread_mutex_lock(&lock);
  pthread_create(&worker, NULL, work, NULL);
  exit(1);
}

static sem_t ready;

static int compare(const void *first, const void *second) { return sem_wait(&ready); }

static void *sort(void *unused) {
  int numbers[2] = {0};
  qsort(numbers, 2, sizeof *numbers, compare);
  return unused;
}

void waits_in_callback(void) { /* expect lock_order unproved */
  pthread_t sorter;
  sem_init(&ready, 0, 0);
  pthread_create(&sorter, NULL, sort, NULL);
  pthread_join(sorter, NULL);
  sem_post(&ready);
}
