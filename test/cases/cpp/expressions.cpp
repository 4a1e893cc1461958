// Less common expressions, initialisers and statements of C++.
#include <initializer_list>
#include <new>
#include <pthread.h>
#include <stdio.h>

bool more() noexcept;
static pthread_mutex_t big = PTHREAD_MUTEX_INITIALIZER;
static bool lock() {
  pthread_mutex_lock(&big);
  return true;
}
static bool unlock() {
  pthread_mutex_unlock(&big);
  return true;
}

namespace {
struct Guard {
  Guard() { lock(); }
  ~Guard() { unlock(); }
  explicit operator bool() const { return true; }
};
struct Range {
  Guard guard;
  int items[2] = {1, 2};
  int *begin() { return items; }
  int *end() { return items + 2; }
};
struct Log {
  Guard guard;
  Log &operator<<(int) { return *this; }
};
struct Holder {
  const Guard &guard;
};
struct Pooled {
  static void *operator new(size_t size) {
    lock();
    void *p = ::operator new(size);
    unlock();
    return p;
  }
  static void operator delete(void *p) {
    lock();
    ::operator delete(p);
    unlock();
  }
};
struct Failing {
  Failing() {
    if (more()) throw 1;
  }
  static void *operator new(size_t size) {
    void *p = ::operator new(size);
    lock();
    return p;
  }
  static void operator delete(void *p) {
    unlock();
    ::operator delete(p);
  }
};
struct Key {
  int n;
  bool operator==(const Key &other) const {
    Guard guard;
    return n == other.n;
  }
};
struct Keys {
  Key key;
  bool operator==(const Keys &) const = default;
};
struct Copied {
  Copied() = default;
  Copied(const Copied &) { Guard guard; }
  Copied &operator=(const Copied &) {
    Guard guard;
    return *this;
  }
};
struct Outer {
  Copied parts[2];
};
struct Named {
  FILE *in = nullptr, *out = nullptr;
};
struct Counted {
  explicit Counted(FILE *f) : f(f) {}
  void ref() { ++refs; }
  void unref() {
    if (--refs == 0) delete this;
  }
  ~Counted() { fclose(f); }
  FILE *f;
  int refs = 1;
};
struct Shape {
  virtual Shape *self() { return this; }
};
struct Other {
  virtual void pad() {}
};
struct Square : Other, Shape {
  Square *self() override { return this; }
  virtual void end() { unlock(); }
};
struct Root {
  virtual void end() {}
};
struct Branch : virtual Root {
  void end() override { unlock(); }
};
struct Cached {
  mutable bool held = false;
  void take() const {
    lock();
    held = true;
  }
};
void take(Guard) {}
} // namespace

void range_temporary() /* expect mutex verified */ {
  for (int n : Range()) {
    (void)n;
  }
}

void range_temporary_relocks() /* expect mutex violated */ {
  for (int n : Range()) {
    Guard again;
  }
}

void chained() /* expect mutex verified */ {
  Log() << 1;
}

void chained_nested() /* expect mutex violated */ {
  Log() << (Log() << 2, 3);
}

void extended_by_aggregate() /* expect mutex verified */ {
  Holder{Guard()};
  Guard again;
}

void extended_by_aggregate_relocks() /* expect mutex violated */ {
  Holder holder{Guard()};
  Guard again;
}

void condition_variable() /* expect mutex verified */ {
  while (Guard guard = Guard()) {
    if (more()) break;
  }
}

void condition_variable_in_body() /* expect mutex violated */ {
  while (Guard guard = Guard()) {
    lock();
    if (more()) break;
  }
}

void condition_temporary() /* expect mutex verified */ {
  if (Guard()) Guard again;
}

void condition_temporary_declared() /* expect mutex violated */ {
  if (Guard guard{}) Guard again;
}

void short_circuit() /* expect mutex verified */ {
  if (more() && Guard()) Guard again;
}

void short_circuit_both() /* expect mutex violated */ {
  if (more() && Guard() && Guard()) Guard again;
}

void switch_scope(int n) /* expect mutex verified */ {
  switch (Guard guard; n) {
  case 1:
    break;
  default:
    break;
  }
}

void switch_scope_falls(int n) /* expect mutex violated */ {
  switch (Guard guard; n) {
  case 1:
    lock();
  default:
    break;
  }
}

void unevaluated() /* expect mutex verified */ {
  Guard guard;
  (void)sizeof(lock());
  (void) noexcept(lock());
}

void unevaluated_evaluated() /* expect mutex violated */ {
  Guard guard;
  (void)(lock());
  (void) noexcept(lock());
}

void own_allocator() /* expect mutex verified */ {
  auto *p = new Pooled;
  delete p;
}

void own_allocator_held() /* expect mutex violated */ {
  auto *p = new Pooled;
  Guard guard;
  delete p;
}

void failed_construction() /* expect mutex verified */ {
  try {
    Failing *p = new Failing;
    delete p;
  } catch (int) {
  }
  Guard again;
}

void failed_construction_unlocks() /* expect mutex violated */ {
  try {
    Failing *p = new Failing;
    delete p;
  } catch (int) {
    unlock();
  }
  Guard again;
}

void placement() /* expect mutex verified */ {
  alignas(Guard) char room[sizeof(Guard)];
  Guard *guard = new (room) Guard;
  guard->~Guard();
  Guard again;
}

void placement_never_destroyed() /* expect mutex violated */ {
  alignas(Guard) char room[sizeof(Guard)];
  Guard *guard = new (room) Guard;
  (void)guard;
  Guard again;
}

void defaulted_comparison() /* expect mutex verified */ {
  Keys a{}, b{};
  (void)(a != b);
}

void defaulted_comparison_held() /* expect mutex violated */ {
  Keys a{}, b{};
  Guard guard;
  (void)(a != b);
}

void implicit_copy() /* expect mutex verified */ {
  Outer a;
  Outer b = a;
}

void implicit_copy_held() /* expect mutex violated */ {
  Outer a;
  Guard guard;
  Outer b = a;
}

void implicit_assignment() /* expect mutex verified */ {
  Outer a, b;
  b = a;
}

void implicit_assignment_held() /* expect mutex violated */ {
  Outer a, b;
  Guard guard;
  b = a;
}

void copied_capture() /* expect mutex verified */ {
  Copied a;
  Guard guard;
  auto f = [&a] { (void)a; };
  f();
}

void copied_capture_held() /* expect mutex violated */ {
  Copied a;
  Guard guard;
  auto f = [a] { (void)a; };
  f();
}

void caught_copy() /* expect mutex verified */ {
  Guard guard;
  try {
    throw Copied();
  } catch (Copied &caught) {
  }
}

void caught_copy_by_value() /* expect mutex violated */ {
  Guard guard;
  try {
    throw Copied();
  } catch (Copied caught) {
  }
}

void by_value() /* expect mutex verified */ {
  take(Guard());
  Guard();
}

void by_value_held() /* expect mutex violated */ {
  take(Guard()), Guard();
}

void static_initialiser() /* expect mutex verified */ {
  static bool once = lock() && unlock();
  (void)once;
}

void static_initialiser_held() /* expect mutex violated */ {
  Guard guard;
  static bool once = lock() && unlock();
  (void)once;
}

void thread_initialiser() /* expect mutex verified */ {
  thread_local bool once = lock() && unlock();
  (void)once;
}

void thread_initialiser_held() /* expect mutex violated */ {
  Guard guard;
  thread_local bool once = lock() && unlock();
  (void)once;
}

void braces_in_order() /* expect mutex verified */ {
  Guard guard;
  bool steps[] = {unlock(), lock()};
  (void)steps;
}

void braces_in_order_reversed() /* expect mutex violated */ {
  Guard guard;
  bool steps[] = {lock(), unlock()};
  (void)steps;
}

void mutable_member() /* expect mutex verified */ {
  const Cached c;
  c.take();
  if (c.held) unlock();
  Guard again;
}

void mutable_member_inverted() /* expect mutex violated */ {
  const Cached c;
  c.take();
  if (!c.held) unlock();
  Guard again;
}

void covariant() /* expect mutex verified */ {
  Square s;
  Shape *p = &s;
  lock();
  static_cast<Square *>(p->self())->end();
}

void covariant_twice() /* expect mutex violated */ {
  Square s;
  Shape *p = &s;
  lock();
  static_cast<Square *>(p->self())->end();
  s.end();
}

void through_virtual_base() /* expect mutex quiet */ {
  Branch b;
  Root &r = b;
  lock();
  r.end();
}

void through_virtual_base_twice() /* expect mutex unproved */ {
  Branch b;
  Root &r = b;
  lock();
  r.end();
  r.end();
}

void designated() /* expect stdio verified */ {
  Named n{.out = fopen("a", "w")};
  if (n.out) fclose(n.out);
}

void designated_wrong_field() /* expect stdio violated */ {
  Named n{.out = fopen("a", "w")};
  if (n.in) fclose(n.in);
}

void data_member_pointer() /* expect stdio verified */ {
  Named n;
  n.out = fopen("a", "w");
  auto which = &Named::out;
  if (n.*which) fclose(n.*which);
}

void data_member_pointer_wrong_field() /* expect stdio violated */ {
  Named n;
  n.out = fopen("a", "w");
  auto which = &Named::in;
  if (n.*which) fclose(n.*which);
}

void counted() /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  auto *c = new Counted(f);
  c->ref();
  c->unref();
  c->unref();
}

void counted_once_more() /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  auto *c = new Counted(f);
  c->ref();
  c->unref();
}

void no_throw() /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  auto *c = new (std::nothrow) Counted(f);
  if (!c) {
    fclose(f);
    return;
  }
  c->unref();
}

void no_throw_forgets() /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  auto *c = new (std::nothrow) Counted(f);
  if (!c) {
    return;
  }
  c->unref();
}
