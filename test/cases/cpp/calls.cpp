// Lambdas, templates, virtual calls and std::function.
#include <functional>
#include <pthread.h>
#include <stdio.h>

bool more() noexcept;
void later(std::function<void()>) noexcept;
static pthread_mutex_t big = PTHREAD_MUTEX_INITIALIZER;
static void lock() {
  pthread_mutex_lock(&big);
}
static void unlock() {
  pthread_mutex_unlock(&big);
}

namespace {
template <class F> auto locked(F f) {
  lock();
  auto result = f();
  unlock();
  return result;
}
template <class... F> void each(F... f) {
  (f(), ...);
}
template <bool Locks> struct Maybe {
  Maybe() {
    if constexpr (Locks) lock();
  }
  ~Maybe() {
    if constexpr (Locks) unlock();
  }
};
template <void (*F)()> void invoke() {
  F();
}
template <class D> struct Crtp {
  void run() {
    lock();
    static_cast<D *>(this)->step();
    unlock();
  }
};
struct Quiet : Crtp<Quiet> {
  void step() {}
};
struct Loud : Crtp<Loud> {
  void step() { unlock(); }
};
template <class F> struct Finally {
  F f;
  ~Finally() { f(); }
};
struct Defer {
  std::function<void()> f;
  ~Defer() {
    if (f) f();
  }
};
struct Base {
  virtual ~Base() = default;
  virtual void end() {}
  void finish() { end(); }
};
struct Ends : Base {
  void end() override { unlock(); }
};
struct Padding {
  virtual void pad() {}
  long n = 0;
};
struct Second : Padding, Base {
  FILE *f = fopen("a", "r");
  ~Second() override {
    if (f) fclose(f);
  }
};
struct Early {
  Early() { begin(); }
  virtual void begin() {}
};
struct Late : Early {
  void begin() override { lock(); }
};
struct Counter {
  bool held = false;
  void take() {
    [this] {
      lock();
      held = true;
    }();
  }
  void takeCopy() {
    [*this]() mutable {
      lock();
      held = true;
    }();
  }
};
} // namespace

void by_reference() /* expect mutex verified */ {
  bool held = false;
  auto take = [&]() mutable {
    lock();
    held = true;
  };
  take();
  if (held) unlock();
  take();
  unlock();
}

void by_reference_by_copy() /* expect mutex violated */ {
  bool held = false;
  auto take = [=]() mutable {
    lock();
    held = true;
  };
  take();
  if (held) unlock();
  take();
  unlock();
}

void captures_this() /* expect mutex verified */ {
  Counter c;
  c.take();
  if (c.held) unlock();
  lock();
  unlock();
}

void captures_this_copy() /* expect mutex violated */ {
  Counter c;
  c.takeCopy();
  if (c.held) unlock();
  lock();
  unlock();
}

void never_called() /* expect mutex verified */ {
  lock();
  auto again = [] { lock(); };
  (void)again;
  unlock();
}

void never_called_called() /* expect mutex violated */ {
  lock();
  auto again = [] { lock(); };
  again();
  unlock();
}

void around() /* expect mutex verified */ {
  locked([] { return 1; });
}

void around_nested() /* expect mutex violated */ {
  locked([] { return locked([] { return 1; }); });
}

void fold() /* expect mutex verified */ {
  each(lock, unlock, lock, unlock);
}

void fold_out_of_order() /* expect mutex violated */ {
  each(lock, lock, unlock, unlock);
}

void compile_time() /* expect mutex verified */ {
  Maybe<true> a;
  Maybe<false> b;
}

void compile_time_both() /* expect mutex violated */ {
  Maybe<true> a;
  Maybe<true> b;
}

void function_argument() /* expect mutex verified */ {
  invoke<lock>();
  invoke<unlock>();
}

void function_argument_twice() /* expect mutex violated */ {
  invoke<lock>();
  invoke<lock>();
}

void static_dispatch() /* expect mutex verified */ {
  Quiet().run();
}

void static_dispatch_unlocks() /* expect mutex violated */ {
  Loud().run();
}

void to_pointer() /* expect mutex verified */ {
  void (*end)() = [] { unlock(); };
  lock();
  end();
}

void to_pointer_twice() /* expect mutex violated */ {
  void (*end)() = [] { unlock(); };
  lock();
  end();
  end();
}

void generic() /* expect stdio verified */ {
  auto end = [](auto *f) {
    if (f) fclose(f);
  };
  FILE *f = fopen("a", "r");
  end(f);
}

void generic_twice() /* expect stdio violated */ {
  auto end = [](auto *f) {
    if (f) fclose(f);
  };
  FILE *f = fopen("a", "r");
  end(f);
  end(f);
}

void init_capture() /* expect stdio verified */ {
  auto end = [f = fopen("a", "r")] {
    if (f) fclose(f);
  };
  end();
}

void init_capture_never_run() /* expect stdio violated */ {
  auto end = [f = fopen("a", "r")] {
    if (f) fclose(f);
  };
  (void)end;
}

void finally() /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  Finally end{[&] { fclose(f); }};
  if (more()) return;
  fgetc(f);
}

void finally_closes_too() /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  Finally end{[&] { fclose(f); }};
  if (more()) return;
  fclose(f);
}

void recursive_lambda() /* expect mutex verified */ {
  auto walk = [](auto &self, int n) -> void {
    lock();
    unlock();
    if (n > 0) self(self, n - 1);
  };
  walk(walk, 2);
}

void recursive_lambda_holds() /* expect mutex violated */ {
  auto walk = [](auto &self, int n) -> void {
    lock();
    if (n > 0) self(self, n - 1);
    unlock();
  };
  walk(walk, 2);
}

void erased_twice() /* expect mutex violated */ {
  std::function<void()> end = [] { unlock(); };
  lock();
  end();
  end();
}

void erased_pointer() /* expect mutex verified */ {
  std::function<void()> end = unlock;
  lock();
  end();
}

void erased_pointer_twice() /* expect mutex violated */ {
  std::function<void()> end = unlock;
  lock();
  end();
  end();
}

void erased_defer() /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  Defer end{[f] { fclose(f); }};
  fgetc(f);
}

void erased_defer_closes_too() /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  Defer end{[f] { fclose(f); }};
  fclose(f);
}

void erased_replaced_relocks() /* expect mutex violated */ {
  std::function<void()> f = [] {};
  if (more()) f = [] { lock(); };
  lock();
  f();
  unlock();
}

void bound() /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  auto end = std::bind(fclose, f);
  end();
}

void bound_twice() /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  auto end = std::bind(fclose, f);
  end();
  end();
}

void invoked() /* expect mutex verified */ {
  Ends e;
  lock();
  std::invoke(&Base::end, e);
}

void invoked_twice() /* expect mutex violated */ {
  Ends e;
  lock();
  std::invoke(&Base::end, e);
  std::invoke(&Base::end, e);
}

void handed_over() /* expect stdio quiet */ {
  FILE *f = fopen("a", "r");
  if (f) later([f] { fclose(f); });
}

void overrider() /* expect mutex verified */ {
  Ends e;
  lock();
  e.finish();
  lock();
  unlock();
}

void overrider_qualified() /* expect mutex violated */ {
  Ends e;
  lock();
  e.Base::end();
  lock();
  unlock();
}

void sliced() /* expect mutex verified */ {
  Ends e;
  Base &b = e;
  lock();
  b.end();
  lock();
  unlock();
}

void sliced_copy() /* expect mutex violated */ {
  Ends e;
  Base b = e;
  lock();
  b.end();
  lock();
  unlock();
}

void either_type() /* expect mutex verified */ {
  Ends a;
  Ends b;
  Base *p = more() ? static_cast<Base *>(&a) : &b;
  lock();
  p->end();
  lock();
  unlock();
}

void either_type_one_unlocks() /* expect mutex violated */ {
  Ends a;
  Base b;
  Base *p = more() ? static_cast<Base *>(&a) : &b;
  lock();
  p->end();
  lock();
  unlock();
}

void second_base() /* expect stdio verified */ {
  Base *p = new Second;
  delete p;
}

void second_base_forgotten() /* expect stdio violated */ {
  Base *p = new Second;
  p->end();
}

void in_constructor() /* expect mutex verified */ {
  Late late;
  late.begin();
  unlock();
  lock();
  unlock();
}

void in_constructor_assumes_overrider() /* expect mutex violated */ {
  Late late;
  unlock();
  lock();
  lock();
}

void downcast() /* expect mutex verified */ {
  Ends e;
  Base *p = &e;
  lock();
  if (auto *d = dynamic_cast<Ends *>(p)) d->end();
  lock();
  unlock();
}

void downcast_fails() /* expect mutex violated */ {
  Base e;
  Base *p = &e;
  lock();
  if (auto *d = dynamic_cast<Ends *>(p)) d->end();
  lock();
  unlock();
}

void erased_copy_twice() /* expect mutex violated */ {
  std::function<void()> end = [] { unlock(); };
  auto copy = end;
  lock();
  copy();
  end();
}

void erased_argument_relocks() /* expect mutex violated */ {
  auto run = [](const std::function<void()> &f) {
    lock();
    f();
    unlock();
  };
  run([] { lock(); });
}

void virtual_member() /* expect mutex verified */ {
  Ends e;
  auto end = &Base::end;
  lock();
  (e.*end)();
}

void virtual_member_twice() /* expect mutex violated */ {
  Ends e;
  auto end = &Base::end;
  lock();
  (e.*end)();
  (e.*end)();
}

void bound_method() /* expect mutex verified */ {
  Ends e;
  auto end = std::bind(&Ends::end, &e);
  lock();
  end();
}

void bound_method_twice() /* expect mutex violated */ {
  Ends e;
  auto end = std::bind(&Ends::end, &e);
  lock();
  end();
  end();
}

void same_downcast_twice(std::exception *e) /* expect mutex quiet */ {
  if (dynamic_cast<std::bad_function_call *>(e)) lock();
  more();
  if (dynamic_cast<std::bad_function_call *>(e)) unlock();
}
