// Locks that a function holds without taking them.
#include <pathverify.h>
#include <pthread.h>
#include <thread>
#include <unistd.h>

PV_RULES(use blocking;);

#define NEEDS(lock) __attribute__((requires_capability(lock)))
struct __attribute__((capability("mutex"))) Mutex {
  void lock() __attribute__((acquire_capability()));
  void unlock() __attribute__((release_capability()));
  void lock_shared() __attribute__((acquire_shared_capability()));
  void unlock_shared() __attribute__((release_shared_capability()));
};

pthread_mutex_t queue, journal;
pthread_cond_t filled;

static void wait_under_journal() {
  pthread_mutex_lock(&journal);
  pthread_cond_wait(&filled, &queue);
  pthread_mutex_unlock(&journal);
}

void callee_takes_it_again() { /* expect lock_order violated */
  pthread_mutex_lock(&queue);
  wait_under_journal();
  pthread_mutex_unlock(&queue);
}

Mutex outer, inner;

void nests_by_attribute() NEEDS(outer) { /* expect lock_order violated */
  inner.lock();
  inner.unlock();
}

void nests_the_other_way() { /* expect lock_order violated */
  inner.lock();
  outer.lock();
  outer.unlock();
  inner.unlock();
}

void sleeps() NEEDS(outer) { sleep(1); } /* expect blocking violated */

void demanding() NEEDS(outer);
void starts_thread() { std::thread(demanding).join(); } /* expect guarded unproved */

struct Counter {
  int count;
  void add() { ++count; }
  int get() const { return count; }
};
Counter *counter __attribute__((pt_guarded_by(outer)));

void writes_as_reader() { /* expect guarded unproved */
  outer.lock_shared();
  counter->add();
  outer.unlock_shared();
}

int reads_as_reader() { /* expect guarded verified */
  outer.lock_shared();
  int found = counter->get();
  outer.unlock_shared();
  return found;
}
