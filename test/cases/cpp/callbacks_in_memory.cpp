// Unseen code may run the functions and overriders that lie in what it is handed.
#include <cstdlib>
#include <mutex>

using Guard = std::lock_guard<std::mutex>;
std::mutex lock;
static void count() { Guard guard(lock); }

struct Hook { void (*call)(); };
struct Job { virtual void run() = 0; void start(); };
struct Counter : Job { void run() override { count(); } };
void install(Hook *), submit(Job &);
static void forward(Job &job) { submit(job); }

void on_heap() { Hook *hook = new Hook{count}; Guard guard(lock); install(hook); } /* expect mutex unproved */
void forwarded() { Counter job; Job &base = job; Guard guard(lock); forward(base); } /* expect mutex unproved */ /* when linked quiet */
void by_its_base() { Counter job; Guard guard(lock); job.start(); } /* expect mutex unproved */ /* when linked quiet */
void lock_is_free() { Counter job; count(); job.start(); } /* expect mutex verified */
