// A function that keeps a lock in one mode and releases it in another is not
// the odd one out beside a plain user.
#include <pthread.h>

extern pthread_mutex_t gate;
extern int waiting;
void wake(void);

void control(int pauses) /* expect mutex quiet */ {
  if (pauses) {
    pthread_mutex_lock(&gate);
    wake();
  } else {
    waiting = 0;
    pthread_mutex_unlock(&gate);
  }
}

void passes(void) /* expect mutex verified */ {
  pthread_mutex_lock(&gate);
  ++waiting;
  pthread_mutex_unlock(&gate);
}
