// A thread that `cancels thread` stops may be anywhere in its protocol.
#include <pathverify.h>
#include <pthread.h>
#include <unistd.h>
PV_RULES(cancels thread task_kill;);
void task_kill(pthread_t);
static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;

static void *work(void *unused) {
  pthread_mutex_lock(&m);
  sleep(1);
  pthread_mutex_unlock(&m);
  return 0;
}

void kills(void) /* expect mutex inconclusive */ {
  pthread_t thread;
  pthread_create(&thread, 0, work, 0);
  task_kill(thread);
  pthread_join(thread, 0);
  work(0);
}

void waits(void) /* expect mutex verified */ {
  pthread_t thread;
  pthread_create(&thread, 0, work, 0);
  pthread_join(thread, 0);
  work(0);
}
