// Each of Clang's attributes, on the members of a class.
#include <vector>
#define ATTR(x) __attribute__((x))

struct ATTR(capability("mutex")) Mutex {
  void lock() ATTR(acquire_capability());
  void unlock() ATTR(release_capability());
  void lockShared() ATTR(acquire_shared_capability());
  void unlockShared() ATTR(release_shared_capability());
  bool tryLock() ATTR(try_acquire_capability(true));
  void assertHeld() const ATTR(assert_capability(this));
  const Mutex &operator!() const;
};
struct ATTR(scoped_lockable) Guard {
  explicit Guard(Mutex *m) ATTR(acquire_capability(m)) : m(m) { m->lock(); }
  ~Guard() ATTR(release_capability()) { m->unlock(); }
  Mutex *m;
};
void show(const int &), keep(int *);

struct Store {
  Mutex mu;
  int count ATTR(guarded_by(mu));
  int slots[4] ATTR(guarded_by(mu));
  struct { int low, high; } range ATTR(guarded_by(mu));
  std::vector<int> items ATTR(guarded_by(mu));
  int *data ATTR(pt_guarded_by(mu));

  Store() /* expect guarded quiet */ { count = 0; reset(); }
  void reset() { count = 0; }
  void grow() ATTR(requires_capability(mu)) /* expect guarded verified */ { ++count; }
  int size() ATTR(requires_shared_capability(mu)) /* expect guarded verified */ { return count; }
  void sneaks() ATTR(requires_shared_capability(mu)) /* expect guarded violated */ { count = 1; }
  void alone() ATTR(locks_excluded(mu));
  void apart() ATTR(requires_capability(!mu));
  void leaves() ATTR(release_capability(mu)) /* expect guarded verified */ { count = 0; mu.unlock(); }
  int hasty() ATTR(no_thread_safety_analysis) /* expect guarded quiet */ { return count; }
};

void adds(Store &s) /* expect guarded verified */ { Guard g(&s.mu); s.grow(); s.slots[1] = s.range.low; *s.data = 2; }
void pushes(Store &s) /* expect guarded verified */ { Guard g(&s.mu); s.items.push_back(1); }
void adds_late(Store &s) /* expect guarded violated */ { { Guard g(&s.mu); } s.grow(); /* here */ }
void resets(Store &s) /* expect guarded violated */ { s.reset(); /* here */ }
void other_lock(Store &s, Store &t) /* expect guarded violated */ { Guard g(&t.mu); s.count++; }
void element(Store &s, int i) /* expect guarded violated */ { s.slots[i] = 0; }
int part(Store &s) /* expect guarded violated */ { return s.range.high; }
bool method(Store &s) /* expect guarded violated */ { return s.items.empty(); }
void ranges(Store &s) /* expect guarded violated */ { for (int item : s.items) show(item); }
void lends(Store &s) /* expect guarded violated */ { show(s.count); }
void escapes(Store &s) /* expect guarded inconclusive */ { keep(&s.count); }
int pointee(Store &s) /* expect guarded violated */ { return s.data[1]; }
void pointer(Store &s) /* expect guarded quiet */ { s.data = nullptr; }

int reads(Store &s) /* expect guarded verified */ { s.mu.lockShared(); int n = s.size() + s.count; s.mu.unlockShared(); return n; }
void writes_shared(Store &s) /* expect guarded violated */ { s.mu.lockShared(); s.count += 1; s.mu.unlockShared(); }
void tries(Store &s) /* expect guarded verified */ { if (s.mu.tryLock()) { s.count = 1; s.mu.unlock(); } }
void fails(Store &s) /* expect guarded violated */ { if (s.mu.tryLock()) s.mu.unlock(); else s.count = 1; }
void asserts(Store &s) /* expect guarded verified */ { s.mu.assertHeld(); s.count = 1; }
void excluded(Store &s) /* expect guarded violated */ { Guard g(&s.mu); s.alone(); }
void negated(Store &s) /* expect guarded violated */ { Guard g(&s.mu); s.apart(); }
void included(Store &s) /* expect guarded verified */ { s.alone(); s.apart(); }
void after_leaving(Store &s) /* expect guarded violated */ { s.mu.lock(); s.leaves(); s.count = 1; }
int makes() /* expect guarded quiet */ { Store s; Guard g(&s.mu); return s.count; }

Store *find(int key);
int looks_up(int key) /* expect guarded violated */ { return find(key)->count; }
int looks_up_locked(int key) /* expect guarded verified */ { Store *s = find(key); Guard g(&s->mu); return s->count; }
