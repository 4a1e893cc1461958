// Much work under a lock that no other thread takes hides no deadlock.
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t own, shared;
static volatile int wanted;
#define WORK if (wanted) { pthread_mutex_lock(&own); sync(); sync(); pthread_mutex_unlock(&own); }
#define TEN(work) work work work work work work work work work work

static void *takes(void *unused) { pthread_mutex_lock(&shared); pthread_mutex_unlock(&shared); return unused; }

int main(void) /* expect lock_order violated */ {
  TEN(TEN(WORK WORK WORK WORK WORK))
  pthread_t thread;
  pthread_mutex_lock(&shared);
  pthread_create(&thread, 0, takes, 0);
  pthread_join(thread, 0);
  pthread_mutex_unlock(&shared);
}
