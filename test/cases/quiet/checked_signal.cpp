// A helper throws only if one of its calls on a lock fails.
#include <mutex>
#include <pthread.h>
static pthread_mutex_t inner;
static pthread_cond_t changed;
static std::mutex outer;
int level;

static void signals() {
  if (pthread_mutex_lock(&inner)) throw 1;
  if (pthread_cond_broadcast(&changed)) { pthread_mutex_unlock(&inner); throw 2; }
  pthread_mutex_unlock(&inner);
}
static void checks() { if (level < 0) throw 3; }

void wakes() /* expect mutex quiet */ {
  std::lock_guard<std::mutex> guard(outer);
  outer.unlock();
  signals();
  outer.lock();
}

void validates() /* expect mutex violated */ {
  std::lock_guard<std::mutex> guard(outer);
  outer.unlock();
  checks();
  outer.lock();
}
