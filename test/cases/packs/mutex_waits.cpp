// A wait needs its lock held, as pthread_cond_wait does.
#include <condition_variable>
#include <mutex>
struct Box { std::mutex m; std::condition_variable changed; bool ready; };

void waits_unlocked(Box &b) { /* expect mutex violated */
  std::unique_lock<std::mutex> lock(b.m);
  lock.unlock();
  b.changed.wait(lock);
}

void waits_for_unlocked(Box &b) { /* expect mutex violated */
  std::unique_lock<std::mutex> lock(b.m);
  lock.unlock();
  b.changed.wait_for(lock, std::chrono::seconds(1));
}

// Unlike pthread_mutex_trylock, this is undefined for the owner.
void tries_its_own(Box &b) { /* expect mutex unproved */
  std::lock_guard<std::mutex> lock(b.m);
  if (b.m.try_lock()) b.m.unlock();
}

void waits(Box &b) { /* expect mutex verified */
  std::unique_lock<std::mutex> lock(b.m);
  b.changed.wait(lock, [&] { return b.ready; });
  b.changed.wait_for(lock, std::chrono::seconds(1), [&] { return b.ready; });
  b.changed.wait_until(lock, std::chrono::steady_clock::now());
}

void waits_unlocked_for_a_predicate(Box &b) { /* expect mutex violated */
  std::unique_lock<std::mutex> lock(b.m);
  lock.unlock();
  b.changed.wait(lock, [&] { return b.ready; });
}
