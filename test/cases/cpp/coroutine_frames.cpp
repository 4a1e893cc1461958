// If final_suspend suspends, the copies of the parameters live until the frame is destroyed.
#include <coroutine>
#include <cstdio>
#include <utility>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> frame;
};
struct File {
  FILE *f;
  File(FILE *given) : f(given) {}
  File(File &&other) : f(std::exchange(other.f, nullptr)) {}
  ~File() { if (f) fclose(f); }
};
struct Footer {
  FILE *f;
  Footer(FILE *given) : f(given) {}
  Footer(Footer &&other) : f(std::exchange(other.f, nullptr)) {}
  ~Footer() { if (f) fputs("end", f); }
};
static Task own(File) { co_return; }
static Task print(Footer) { co_return; }

void never_destroyed() { /* expect stdio unproved */
  own(File(fopen("/dev/null", "r")));
}

void destroyed_late() { /* expect stdio unproved */
  FILE *f = fopen("/dev/null", "w");
  if (!f) return;
  Task task = print(Footer(f));
  fclose(f);
  task.frame.destroy();
}
