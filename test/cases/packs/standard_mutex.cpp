#include <chrono>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>

static std::mutex plain;
static std::timed_mutex timed;
static std::recursive_mutex nested;
static std::shared_mutex table;
static std::condition_variable changed;
static bool ready;
bool more() noexcept;

void waits_a_while() /* expect mutex verified */ {
  if (timed.try_lock_for(std::chrono::seconds(1))) timed.unlock();
}

void waits_for_a_change() /* expect mutex verified */ {
  std::unique_lock<std::mutex> lock(plain);
  while (!ready) changed.wait(lock);
}

void waits_with_a_predicate() /* expect mutex verified */ {
  std::unique_lock<std::mutex> lock(plain);
  changed.wait(lock, [] { return ready; });
}

void nests() /* expect mutex verified */ {
  std::lock_guard<std::recursive_mutex> outer(nested);
  std::lock_guard<std::recursive_mutex> inner(nested);
}

void nests_and_returns_early() /* expect mutex violated */ {
  nested.lock();
  if (more())
    return; /* here */
  nested.unlock();
}

void reads_then_writes() /* expect mutex verified */ {
  { std::shared_lock<std::shared_mutex> reader(table); }
  std::unique_lock<std::shared_mutex> writer(table);
}

void unlocks_in_the_wrong_mode() /* expect mutex violated */ {
  table.lock_shared();
  table.unlock(); /* here */
}

struct __attribute__((capability("mutex"))) Latch {
  void take() noexcept __attribute__((acquire_capability()));
  void share() noexcept __attribute__((acquire_shared_capability()));
  bool attempt() noexcept __attribute__((try_acquire_capability(true)));
  void drop() noexcept __attribute__((release_generic_capability()));
};

void attributes(Latch &latch) /* expect mutex verified */ {
  latch.share();
  latch.drop();
  if (latch.attempt()) latch.drop();
}

void attributes_taken_twice(Latch &latch) /* expect mutex violated */ {
  latch.take();
  latch.take(); /* here */
}
