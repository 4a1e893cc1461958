// Constructors, destructors, members, temporaries and moves of a project's own classes.
#include <pthread.h>
#include <stdio.h>
#include <utility>

bool more() noexcept;
static pthread_mutex_t big = PTHREAD_MUTEX_INITIALIZER, small = PTHREAD_MUTEX_INITIALIZER;
static void lock() {
  pthread_mutex_lock(&big);
}
static void unlock() {
  pthread_mutex_unlock(&big);
}

namespace {
struct Guard {
  explicit Guard(pthread_mutex_t &m) : m(m) { pthread_mutex_lock(&m); }
  ~Guard() { pthread_mutex_unlock(&m); }
  pthread_mutex_t &m;
};
struct Unguard {
  Unguard() { unlock(); }
  ~Unguard() { lock(); }
};
struct File {
  explicit File(const char *name) : f(fopen(name, "r")) {}
  File(File &&other) noexcept : f(std::exchange(other.f, nullptr)) {}
  File &operator=(File &&other) noexcept {
    std::swap(f, other.f);
    return *this;
  }
  ~File() { reset(); }
  void reset() {
    if (f) fclose(f);
    f = nullptr;
  }
  FILE *release() { return std::exchange(f, nullptr); }
  explicit operator bool() const { return f; }
  FILE *f;
};
struct Copyable {
  Copyable() : f(fopen("a", "r")) {}
  ~Copyable() {
    if (f) fclose(f);
  }
  FILE *f;
};
struct Both {
  Both(pthread_mutex_t &a, pthread_mutex_t &b) : a(a), b(b) {}
  Guard a, b;
};
struct Derived : Guard {
  using Guard::Guard;
};
struct Delegating {
  Delegating() : Delegating(big) {}
  explicit Delegating(pthread_mutex_t &m) : guard(m) {}
  Guard guard;
};
struct Defaulted {
  Guard guard{big};
};
struct Top {
  Top() { lock(); }
  ~Top() { unlock(); }
};
struct Left : virtual Top {};
struct Right : virtual Top {};
struct Diamond : Left, Right {};
struct Plain : Top {};
struct Twice : Plain, Left {};
struct Pair {
  File in, out;
};
union Slot {
  Slot() : file("a") {}
  ~Slot() {}
  File file;
};
Guard acquire() {
  return Guard(big);
}
File openNamed() {
  File file("a");
  if (more()) return File("b");
  return file;
}
void sink(File) {}
void byValue(Copyable) {}
void byReference(const Copyable &) {}
void withDefault(const Guard & = Guard(big)) {}
} // namespace

void temporary() /* expect mutex verified */ {
  Guard{big};
  Guard second(big);
}

void temporary_kept() /* expect mutex violated */ {
  Guard first{big};
  Guard second(big);
}

void extended() /* expect mutex verified */ {
  const Guard &guard = Guard(big);
  Guard other(small);
}

void extended_relocks() /* expect mutex violated */ {
  const Guard &guard = Guard(big);
  Guard other(big);
}

void comma() /* expect mutex verified */ {
  (Guard(big), Guard(small));
}

void comma_relocks() /* expect mutex violated */ {
  (Guard(big), Guard(big));
}

void conditional_temporary() /* expect mutex verified */ {
  more() ? (void)Guard(big) : (void)0, Guard(small);
}

void conditional_temporary_relocks() /* expect mutex violated */ {
  more() ? (void)Guard(big) : (void)0, Guard(big);
}

void members() /* expect mutex verified */ {
  Both both(big, small);
}

void members_same() /* expect mutex violated */ {
  Both both(big, big);
}

void inherited() /* expect mutex verified */ {
  Derived guard(big);
}

void inherited_unlocks() /* expect mutex violated */ {
  Derived guard(big);
  unlock();
}

void delegating() /* expect mutex verified */ {
  Delegating a;
  Delegating b(small);
}

void delegating_relocks() /* expect mutex violated */ {
  Delegating a;
  Delegating b(big);
}

void member_default() /* expect mutex verified */ {
  Defaulted a;
}

void member_default_twice() /* expect mutex violated */ {
  Defaulted a, b;
}

void virtual_base() /* expect mutex verified */ {
  Diamond object;
}

void virtual_base_twice() /* expect mutex violated */ {
  Twice object;
}

void array() /* expect mutex verified */ {
  Top all[1];
}

void array_of_two() /* expect mutex violated */ {
  Top all[2];
}

void returned() /* expect mutex verified */ {
  acquire();
  lock();
  unlock();
}

void returned_relocks() /* expect mutex violated */ {
  auto guard = acquire();
  lock();
  unlock();
}

void reverse() /* expect mutex verified */ {
  Guard guard(big);
  Unguard pause;
}

void reverse_unheld() /* expect mutex violated */ {
  Guard guard(big);
  Unguard pause;
  Unguard again;
}

void default_argument() /* expect mutex verified */ {
  Guard guard(small);
  withDefault();
}

void default_argument_held() /* expect mutex violated */ {
  Guard guard(big);
  withDefault();
}

void loop_exits(int n) /* expect mutex verified */ {
  for (int i = 0; i < n; ++i) {
    Guard guard(big);
    if (more()) continue;
    if (more()) break;
  }
}

void loop_exits_outer(int n) /* expect mutex violated */ {
  Guard outer(big);
  for (int i = 0; i < n; ++i) {
    Guard guard(big);
    if (more()) continue;
    if (more()) break;
  }
}

void goto_back() /* expect mutex verified */ {
again:
  Guard guard(big);
  if (more()) goto again;
}

void goto_back_manual() /* expect mutex violated */ {
again:
  lock();
  if (more()) goto again;
  unlock();
}

void if_initialiser() /* expect mutex verified */ {
  if (Guard guard(big); more())
    return;
  else {
  }
  Guard after(big);
}

void if_initialiser_in_else() /* expect mutex violated */ {
  if (Guard guard(big); more())
    return;
  else {
    Guard again(big);
  }
  Guard after(big);
}

void heap_guard() /* expect mutex verified */ {
  auto *guard = new Guard(big);
  if (more()) {
    delete guard;
    return;
  }
  delete guard;
}

void heap_guard_forgotten() /* expect mutex violated */ {
  auto *guard = new Guard(big);
  if (more()) {
    return;
  }
  delete guard;
}

void moves() /* expect stdio verified */ {
  File a("a");
  File b(std::move(a));
  if (a) fclose(a.f);
}

void moves_closed_too() /* expect stdio violated */ {
  File a("a");
  File b(std::move(a));
  if (b) fclose(b.f);
}

void move_assigns() /* expect stdio verified */ {
  File a("a"), b("b");
  a = std::move(b);
}

void move_assigns_overwrites() /* expect stdio violated */ {
  File a("a"), b("b");
  a.f = b.release();
}

void swaps() /* expect stdio verified */ {
  File a("a"), b("b");
  std::swap(a, b);
}

void swaps_drops() /* expect stdio violated */ {
  File a("a"), b("b");
  std::swap(a, b);
  b.release();
}

void named_result() /* expect stdio verified */ {
  openNamed();
}

void named_result_dropped() /* expect stdio violated */ {
  openNamed().release();
}

void sunk() /* expect stdio verified */ {
  File a("a");
  FILE *raw = a.f;
  if (!raw) return;
  fgetc(raw);
  sink(std::move(a));
}

void sunk_used_after() /* expect stdio violated */ {
  File a("a");
  FILE *raw = a.f;
  if (!raw) return;
  sink(std::move(a));
  fgetc(raw);
}

void copies() /* expect stdio verified */ {
  Copyable a;
  byReference(a);
}

void copies_by_value() /* expect stdio violated */ {
  Copyable a;
  byValue(a);
}

void copy_assigns() /* expect stdio verified */ {
  Copyable a, b;
  std::swap(a.f, b.f);
}

void copy_assigns_shallow() /* expect stdio violated */ {
  Copyable a, b;
  a = b;
}

void dangling() /* expect stdio verified */ {
  File file("a");
  FILE *raw = file.f;
  if (raw) fgetc(raw);
}

void dangling_temporary() /* expect stdio violated */ {
  FILE *raw = File("a").f;
  if (raw) fgetc(raw);
}

void bindings() /* expect stdio verified */ {
  auto [in, out] = Pair{File("a"), File("b")};
  out.reset();
}

void bindings_dropped() /* expect stdio violated */ {
  auto [in, out] = Pair{File("a"), File("b")};
  out.release();
}

void in_union() /* expect stdio verified */ {
  Slot slot;
  slot.file.~File();
}

void in_union_never_destroyed() /* expect stdio violated */ {
  Slot slot;
}

void destroyed_by_hand() /* expect stdio verified */ {
  Copyable a;
}

void destroyed_by_hand_twice() /* expect stdio violated */ {
  Copyable a;
  a.~Copyable();
}

void heap_array() /* expect stdio verified */ {
  auto *all = new Copyable[2];
  delete[] all;
}

void heap_array_forgotten() /* expect stdio violated */ {
  auto *all = new Copyable[2];
  (void)all;
}

void static_local() /* expect stdio verified */ {
  static File log("a");
  if (log) {
    fgetc(log.f);
  }
}

void static_local_closed() /* expect stdio violated */ {
  static File log("a");
  if (log) {
    fclose(log.f);
    fgetc(log.f);
  }
}

void member_pointer() /* expect stdio verified */ {
  File a("a");
  auto end = &File::reset;
  FILE *raw = a.f;
  (a.*end)();
  (void)raw;
}

void member_pointer_wrong() /* expect stdio violated */ {
  File a("a");
  auto end = &File::reset;
  FILE *raw = a.f;
  (a.*end)();
  if (raw) fgetc(raw);
}

void reference_choice() /* expect stdio verified */ {
  File a("a"), b("b");
  File &one = more() ? a : b;
  one.reset();
}

void reference_choice_closes() /* expect stdio violated */ {
  File a("a"), b("b");
  File &one = more() ? a : b;
  if (one) fclose(one.f);
}
