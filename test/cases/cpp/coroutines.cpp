// A coroutine is followed to its end, but it may go on in another thread, and at any time.
#include <coroutine>
#include <cstdio>
#include <pthread.h>

static pthread_mutex_t big = PTHREAD_MUTEX_INITIALIZER;
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
struct Locks {
  bool await_ready() { return true; }
  void await_suspend(std::coroutine_handle<>) {}
  void await_resume() { pthread_mutex_lock(&big); }
};

Task locks_twice() /* expect mutex unproved */ {
  pthread_mutex_lock(&big);
  co_await std::suspend_never();
  pthread_mutex_lock(&big);
}

Task awaiter_locks() /* expect mutex unproved */ {
  co_await Locks();
  co_await Locks();
}

Task balanced() /* expect mutex quiet */ {
  pthread_mutex_lock(&big);
  pthread_mutex_unlock(&big);
  co_return;
}

void calls_one() /* expect mutex unproved */ {
  pthread_mutex_lock(&big);
  balanced();
  pthread_mutex_unlock(&big);
}

Task waits_locked() /* expect mutex violated */ {
  pthread_mutex_lock(&big);
  co_await std::suspend_always(); /* here */
  pthread_mutex_unlock(&big);
}

Task waits_unlocked() /* expect mutex verified */ {
  pthread_mutex_lock(&big);
  pthread_mutex_unlock(&big);
  co_await std::suspend_always();
  pthread_mutex_lock(&big);
  pthread_mutex_unlock(&big);
}

Task never_stops() /* expect mutex verified */ {
  pthread_mutex_lock(&big);
  co_await std::suspend_never();
  pthread_mutex_unlock(&big);
}

Task waits_with_stream() /* expect stdio verified */ {
  FILE *f = fopen("x", "r");
  co_await std::suspend_always();
  if (f) fclose(f);
}

Task returns_early(bool early) /* expect stdio violated */ {
  FILE *f = fopen("x", "r");
  co_await std::suspend_always();
  if (early) co_return;
  if (f) fclose(f);
}

static Task reads_later(FILE *f) {
  co_await std::suspend_always();
  fgetc(f);
}

void closes_too_soon() /* expect stdio unproved */ {
  FILE *f = fopen("x", "r");
  if (!f) return;
  reads_later(f);
  fclose(f);
}

struct Numbers {
  struct promise_type {
    Numbers get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

// Its caller may drop it before the end.
Numbers yields() /* expect stdio inconclusive */ {
  FILE *f = fopen("x", "r");
  if (!f) co_return;
  co_yield fgetc(f);
  fclose(f);
}
