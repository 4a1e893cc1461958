// Tests for failures that do not happen.
#include <cstdio>
#include <pthread.h>
static pthread_mutex_t lock;

struct Guard {
  pthread_mutex_t *held = &lock;
  Guard() { pthread_mutex_lock(held); }
  ~Guard() { if (held) pthread_mutex_unlock(held); }
  void unlock() {
    if (pthread_mutex_unlock(held)) throw 1;
    held = nullptr;
  }
};
void unlocks_early() /* expect mutex quiet */ {
  Guard guard;
  guard.unlock();
}
void unlocks_twice() /* expect mutex violated */ {
  pthread_mutex_lock(&lock);
  if (pthread_mutex_unlock(&lock) == 0) pthread_mutex_unlock(&lock);
}

void tests_for_error_pointer() /* expect stdio quiet */ {
  FILE *file = fopen("a", "r");
  if (!file || (unsigned long)file >= (unsigned long)-4095) return;
  fclose(file);
}
