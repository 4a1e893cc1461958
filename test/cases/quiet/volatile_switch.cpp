// Nothing shows that the switch changes between the two calls.
#include <pthread.h>

struct Mutex {
  void lock() { if (isReady) pthread_mutex_lock(&raw); }
  void unlock() { if (isReady) pthread_mutex_unlock(&raw); }
  volatile bool isReady;
  pthread_mutex_t raw;
};

Mutex mutex;
int count;

void counts() /* expect mutex quiet */ {
  mutex.lock();
  ++count;
  mutex.unlock();
}

void unlocks_twice() /* expect mutex violated */ {
  mutex.lock();
  mutex.unlock();
  mutex.unlock();
}
