// A wait on `condition_variable_any` needs its lock too.
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
void waits_unlocked() { std::condition_variable_any c; std::mutex m; std::unique_lock guard(m); m.unlock(); c.wait(guard); } /* expect mutex unproved */

struct Lockable { std::mutex m; void lock() { m.lock(); } void unlock() { m.unlock(); } };
void plain_unlocked(std::condition_variable_any &c) { std::mutex m; c.wait(m); } /* expect mutex unproved */
void plain_locked(std::condition_variable_any &c, std::mutex &m) { m.lock(); c.wait(m); m.unlock(); } /* expect mutex verified */
void own_unlocked(std::condition_variable_any &c) { Lockable l; c.wait_for(l, std::chrono::seconds(1)); } /* expect mutex unproved */
void waits_locked(std::condition_variable_any &c, std::mutex &m) { std::unique_lock guard(m); c.wait(guard); } /* expect mutex verified */
void waits_shared(std::condition_variable_any &c, std::shared_mutex &m) { std::shared_lock guard(m); c.wait_for(guard, std::chrono::seconds(1)); } /* expect mutex quiet */
void waits_recursive(std::condition_variable_any &c) { static std::recursive_mutex m; std::unique_lock guard(m); c.wait(guard); } /* expect mutex quiet */
