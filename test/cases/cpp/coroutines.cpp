// A coroutine is not modelled, so nothing that depends on one is proved.
#include <coroutine>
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
