// An exception that leaves a coroutine's body goes to unhandled_exception, and never to the caller.
#include <coroutine>
#include <cstdio>
#include <mutex>

static FILE *journal;
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { if (journal) fputs("failed", journal); }
  };
};

static Task fail() { throw 1; co_return; }

void leak() { /* expect stdio violated */
  FILE *f = fopen("/dev/null", "r");
  if (!f) return;
  try { fail(); } catch (...) { fclose(f); }
}

static std::mutex m;
void held() { /* expect mutex violated */
  m.lock();
  try { fail(); } catch (...) { m.unlock(); }
}

void twice() { /* expect stdio violated */
  FILE *f = fopen("/dev/null", "r");
  if (!f) return;
  fclose(f);
  fail();
  fclose(f);
}

void handler_uses_closed() { /* expect stdio violated */
  journal = fopen("/dev/null", "w");
  if (!journal) return;
  fclose(journal);
  fail();
}
