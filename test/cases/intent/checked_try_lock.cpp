// To report a failure and end the program is no work under the lock, and to
// initialise a mutex is not to take and release it.
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

void complain();
int uses;

struct Lock {
  Lock() { pthread_mutex_init(&mutex, nullptr); }
  bool attempt() /* expect mutex verified */ {
    const int error = pthread_mutex_trylock(&mutex);
    if (error == EBUSY) return false;
    if (error) {
      complain();
      abort();
    }
    return true;
  }
  void release() { pthread_mutex_unlock(&mutex); }
  pthread_mutex_t mutex;
};

struct Gate {
  Gate() { pthread_mutex_init(&mutex, nullptr); }
  Gate(pthread_mutexattr_t *kind) { pthread_mutex_init(&mutex, kind); }
  void leave() { pthread_mutex_unlock(&mutex); }
  void finish() { leave(); }
  void enter() /* expect mutex quiet */ {
    pthread_mutex_lock(&mutex);
    ++uses;
  }
  pthread_mutex_t mutex;
};
