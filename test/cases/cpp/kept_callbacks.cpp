// Code of yours that runs later, from a library or from unseen code.
#include <cstdio>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <ostream>

using Guard = std::lock_guard<std::mutex>;
std::mutex lock;
static void count() { Guard guard(lock); }

void task_closes(FILE *f) { std::packaged_task<void()> task([f] { fclose(f); }); task(); fclose(f); } /* expect stdio unproved */
void task_locks() { std::packaged_task<void()> task(count); Guard guard(lock); task(); } /* expect mutex unproved */
void idle_task(FILE *f) { std::packaged_task<int()> task([] { return 1; }); task(); fclose(f); } /* expect stdio verified */
void deferred() { auto later = std::async(std::launch::deferred, count); Guard guard(lock); later.get(); } /* expect mutex unproved */
void wrapped() { std::function<void()> call = count; Guard guard(lock); call(); } /* expect mutex unproved */

struct Buffer : std::streambuf {
  FILE *file;
  std::mutex own;
  int overflow(int c) override { Guard guard(own); return fputc(c, file); }
};
void written_late() { /* expect stdio unproved */
  Buffer buffer;
  if (!(buffer.file = tmpfile())) return;
  std::ostream out(&buffer);
  fclose(buffer.file);
  out << "late";
}
void written_under_lock(Buffer &buffer) { std::ostream out(&buffer); Guard guard(buffer.own); out << 1; } /* expect mutex unproved */

struct Noisy { ~Noisy() { count(); } };
void exception_ends() { try { throw Noisy(); } catch (...) { lock.lock(); } lock.unlock(); } /* expect mutex unproved */
