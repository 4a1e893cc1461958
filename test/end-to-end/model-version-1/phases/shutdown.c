#include <pthread.h>
#include <stdio.h>

FILE *journal;
__attribute__((destructor)) static void goodbye(void) { fputs("bye", journal); }

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
void count(void) {
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
}
