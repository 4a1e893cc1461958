#include <pthread.h>
struct Reentrant {
  Reentrant();
  pthread_mutex_t raw;
};
struct Plain {
  Plain() { pthread_mutex_init(&raw, nullptr); }
  pthread_mutex_t raw;
};
