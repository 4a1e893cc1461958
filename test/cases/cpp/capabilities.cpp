// Clang's thread-safety attributes, on functions without visible bodies.
#define ACQUIRE(...) __attribute__((acquire_capability(__VA_ARGS__)))
#define SHARE(...) __attribute__((acquire_shared_capability(__VA_ARGS__)))
#define RELEASE(...) __attribute__((release_capability(__VA_ARGS__)))
#define TRY(...) __attribute__((try_acquire_capability(__VA_ARGS__)))

bool more() noexcept;
struct __attribute__((capability("mutex"))) Mutex {
  void lock() ACQUIRE();
  void unlock() RELEASE();
  bool tryLock() TRY(true);
  void assertHeld() __attribute__((assert_capability()));
  int word;
};
struct __attribute__((scoped_lockable)) Inline {
  explicit Inline(Mutex *m) ACQUIRE(m) : m(m) { m->lock(); }
  ~Inline() RELEASE() { m->unlock(); }
  Mutex *m;
};
struct __attribute__((scoped_lockable)) Hidden {
  explicit Hidden(Mutex *m) ACQUIRE(m);
  ~Hidden() RELEASE();
  Mutex *m;
};
struct __attribute__((scoped_lockable)) Reader {
  explicit Reader(Mutex &m) SHARE(m);
  ~Reader() RELEASE();
  Mutex &m;
};
struct __attribute__((scoped_lockable)) Pausable {
  explicit Pausable(Mutex *m) ACQUIRE(m);
  ~Pausable() RELEASE();
  void unlock() RELEASE();
  void lock() ACQUIRE();
  Mutex *m;
  bool held;
};
extern Mutex global, other, *indirect;
void lockGlobal() ACQUIRE(global);
void lockIndirect() ACQUIRE(*indirect);
struct Table {
  void enter() ACQUIRE(own);
  void enterShared() ACQUIRE(shared);
  static void enterAll() ACQUIRE(all);
  int size;
  Mutex own;
  Mutex *shared;
  static Mutex all;
};

void methods() /* expect mutex verified */ {
  global.lock();
  global.assertHeld();
  if (more()) {
    global.unlock();
    return;
  }
  global.unlock();
}

void methods_early_return() /* expect mutex violated */ {
  global.lock();
  global.assertHeld();
  if (more()) {
    return;
  }
  global.unlock();
}

void attempt() /* expect mutex verified */ {
  if (global.tryLock()) global.unlock();
}

void attempt_inverted() /* expect mutex violated */ {
  if (!global.tryLock()) global.unlock();
}

void inline_guard() /* expect mutex verified */ {
  Inline a(&global), b(&other);
}

void inline_guard_twice() /* expect mutex violated */ {
  Inline a(&global), b(&global);
}

void hidden_guard() /* expect mutex verified */ {
  Hidden a(&global), b(&other);
}

void hidden_guard_twice() /* expect mutex violated */ {
  Hidden a(&global), b(&global);
}

void hidden_guard_ends() /* expect mutex verified */ {
  {
    Hidden a(&global);
  }
  global.lock();
  global.unlock();
}

void hidden_guard_ends_unlocks() /* expect mutex violated */ {
  {
    Hidden a(&global);
    global.unlock();
  }
  global.lock();
  global.unlock();
}

void reader() /* expect mutex verified */ {
  Reader r(global);
  Inline w(&other);
}

void reader_upgrades() /* expect mutex violated */ {
  Reader r(global);
  Inline w(&global);
}

void paused() /* expect mutex verified */ {
  Pausable p(&global);
  p.unlock();
  Inline again(&global);
}

void paused_resumed() /* expect mutex violated */ {
  Pausable p(&global);
  p.unlock();
  p.lock();
  Inline again(&global);
}

void names_global() /* expect mutex verified */ {
  lockGlobal();
  global.unlock();
  global.lock();
  global.unlock();
}

void names_global_twice() /* expect mutex violated */ {
  lockGlobal();
  global.lock();
  global.unlock();
}

void names_pointer() /* expect mutex verified */ {
  lockIndirect();
  indirect->unlock();
}

void names_pointer_twice() /* expect mutex violated */ {
  lockIndirect();
  indirect->lock();
  indirect->unlock();
}

void names_field(Table &t) /* expect mutex verified */ {
  t.enter();
  t.own.unlock();
}

void names_field_twice(Table &t) /* expect mutex violated */ {
  t.enter();
  t.own.lock();
  t.own.unlock();
}

void names_pointer_field(Table &t) /* expect mutex verified */ {
  t.enterShared();
  t.shared->unlock();
}

void names_pointer_field_twice(Table &t) /* expect mutex violated */ {
  t.enterShared();
  t.shared->lock();
  t.shared->unlock();
}

void names_static() /* expect mutex verified */ {
  Table::enterAll();
  Table::all.unlock();
}

void names_static_twice() /* expect mutex violated */ {
  Table::enterAll();
  Table::all.lock();
  Table::all.unlock();
}

void paused_maybe() /* expect mutex verified */ {
  {
    Pausable p(&global);
    if (more()) p.unlock();
  }
}

void paused_maybe_unlocks() /* expect mutex violated */ {
  {
    Pausable p(&global);
    if (more()) p.unlock();
  }
  global.unlock();
}

void guard_of_field(Table &t) /* expect mutex verified */ {
  Hidden a(&t.own);
}

void guard_of_field_reenters(Table &t) /* expect mutex violated */ {
  Hidden a(&t.own);
  t.enter();
}
