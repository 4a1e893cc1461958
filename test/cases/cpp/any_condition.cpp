// A wait on `condition_variable_any` needs its lock too.
#include <condition_variable>
#include <mutex>
void waits_unlocked() { std::condition_variable_any c; std::mutex m; std::unique_lock guard(m); guard.unlock(); c.wait(guard); } /* expect mutex unproved */
