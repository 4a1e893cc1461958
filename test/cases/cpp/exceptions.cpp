// Throwing, catching and unwinding.
#include <pthread.h>
#include <stdio.h>

bool more() noexcept;
void unseen();
static pthread_mutex_t big = PTHREAD_MUTEX_INITIALIZER;
static void lock() {
  pthread_mutex_lock(&big);
}
static void unlock() {
  pthread_mutex_unlock(&big);
}

namespace {
struct Error {};
struct Timeout : Error {};
struct Other {};
struct Carrier {
  FILE *file;
};
struct Guard {
  Guard() { lock(); }
  ~Guard() { unlock(); }
};
void fail() {
  if (more()) throw Timeout();
}
void stop() noexcept {
  fail();
}
struct Raw {
  Raw() : f(fopen("a", "r")) { fail(); }
  ~Raw() {
    if (f) fclose(f);
  }
  FILE *f;
};
struct Late {
  Late() {
    fail();
    f = fopen("a", "r");
  }
  ~Late() {
    if (f) fclose(f);
  }
  FILE *f;
};
struct Member {
  Member() { fail(); }
  Guard guard;
};
struct Body {
  Body() {
    lock();
    fail();
  }
  ~Body() { unlock(); }
};
struct Delegates {
  explicit Delegates(int) { lock(); }
  Delegates() : Delegates(0) { fail(); }
  ~Delegates() { unlock(); }
};
struct Throwing {
  ~Throwing() noexcept(false) { fail(); }
};
struct Swallows {
  ~Swallows() {
    try {
      fail();
    } catch (const Other &) {
    } catch (...) {
    }
  }
};
struct Rollback {
  bool armed = true;
  ~Rollback() {
    if (armed) unlock();
  }
};
void rethrow() {
  throw;
}
void translate() try { fail(); } catch (const Error &) {
  throw Other();
}
} // namespace

void by_base() /* expect mutex verified */ {
  lock();
  try {
    fail();
  } catch (const Error &) {
  }
  unlock();
}

void by_base_unrelated() /* expect mutex violated */ {
  lock();
  try {
    fail();
  } catch (const Other &) {
  }
  unlock();
}

void first_handler() /* expect mutex verified */ {
  lock();
  try {
    fail();
    unlock();
  } catch (const Timeout &) {
    unlock();
  } catch (const Error &) {
  }
}

void first_handler_forgets() /* expect mutex violated */ {
  lock();
  try {
    fail();
    unlock();
  } catch (const Timeout &) {
  } catch (const Error &) {
    unlock();
  }
}

void unseen_throws() /* expect mutex verified */ {
  lock();
  try {
    unseen();
  } catch (...) {
    unlock();
    return;
  }
  unlock();
}

void unseen_throws_forgets() /* expect mutex violated */ {
  lock();
  try {
    unseen();
  } catch (...) {
    return;
  }
  unlock();
}

void unseen_without_handler() /* expect mutex verified */ {
  lock();
  unseen();
  unlock();
}

void terminates() /* expect mutex verified */ {
  lock();
  stop();
  unlock();
}

void terminates_escapes() /* expect mutex violated */ {
  lock();
  fail();
  unlock();
}

void constructor() /* expect stdio verified */ {
  Late file;
}

void constructor_leaks() /* expect stdio violated */ {
  Raw file;
}

void built_member() /* expect mutex verified */ {
  Member object;
}

void built_member_body() /* expect mutex violated */ {
  Body object;
}

void delegated() /* expect mutex verified */ {
  Delegates object;
}

void delegated_body() /* expect mutex violated */ {
  Body object;
}

void on_heap() /* expect mutex verified */ {
  delete new Member;
}

void on_heap_body() /* expect mutex violated */ {
  delete new Body;
}

void from_destructor() /* expect mutex verified */ {
  Guard guard;
  {
    Throwing object;
  }
}

void from_destructor_manual() /* expect mutex violated */ {
  lock();
  {
    Throwing object;
  }
  unlock();
}

void rolls_back() /* expect mutex verified */ {
  lock();
  Rollback undo;
  fail();
  undo.armed = false;
  unlock();
}

void rolls_back_disarmed_early() /* expect mutex violated */ {
  lock();
  Rollback undo;
  undo.armed = false;
  fail();
  unlock();
}

void rethrows() /* expect mutex verified */ {
  lock();
  try {
    try {
      fail();
    } catch (...) {
      throw;
    }
  } catch (const Error &) {
  }
  unlock();
}

void rethrows_unlocks_twice() /* expect mutex violated */ {
  lock();
  try {
    try {
      fail();
    } catch (...) {
      unlock();
      throw;
    }
  } catch (const Error &) {
  }
  unlock();
}

void rethrows_in_callee() /* expect mutex verified */ {
  lock();
  try {
    try {
      fail();
    } catch (...) {
      rethrow();
    }
  } catch (const Error &) {
  }
  unlock();
}

void rethrows_in_callee_unmatched() /* expect mutex violated */ {
  lock();
  try {
    try {
      fail();
    } catch (...) {
      rethrow();
    }
  } catch (const Other &) {
  }
  unlock();
}

void translated() /* expect mutex verified */ {
  lock();
  try {
    translate();
  } catch (const Other &) {
  }
  unlock();
}

void translated_old_type() /* expect mutex violated */ {
  lock();
  try {
    translate();
  } catch (const Error &) {
  }
  unlock();
}

void handler_throws() /* expect mutex verified */ {
  lock();
  try {
    fail();
  } catch (const Error &) {
    unlock();
    throw Other();
  } catch (const Other &) {
  }
  unlock();
}

void handler_throws_past_sibling() /* expect mutex violated */ {
  lock();
  try {
    fail();
  } catch (const Error &) {
    throw Other();
  } catch (const Other &) {
  }
  unlock();
}

void swallowed_while_unwinding() /* expect mutex verified */ {
  lock();
  try {
    Swallows quiet;
    if (more()) throw Other();
  } catch (const Other &) {
  }
  unlock();
}

void swallowed_while_unwinding_unmatched() /* expect mutex violated */ {
  lock();
  try {
    Swallows quiet;
    if (more()) throw Other();
  } catch (const Error &) {
  }
  unlock();
}

void swallowed_in_handler() /* expect mutex verified */ {
  lock();
  try {
    try {
      if (more()) throw Other();
    } catch (...) {
      {
        Swallows quiet;
      }
      throw;
    }
  } catch (const Other &) {
  }
  unlock();
}

void swallowed_in_handler_unmatched() /* expect mutex unproved */ {
  lock();
  try {
    try {
      if (more()) throw Other();
    } catch (...) {
      {
        Swallows quiet;
      }
      throw;
    }
  } catch (const Error &) {
  }
  unlock();
}

void retries() /* expect mutex verified */ {
  for (;;) {
    try {
      Guard guard;
      fail();
      return;
    } catch (const Error &) {
    }
  }
}

void retries_keeps() /* expect mutex violated */ {
  for (;;) {
    try {
      lock();
      fail();
      unlock();
      return;
    } catch (const Error &) {
    }
  }
}

void scalar() /* expect mutex verified */ {
  lock();
  try {
    if (more()) throw 1;
  } catch (int) {
  }
  unlock();
}

void scalar_other_type() /* expect mutex violated */ {
  lock();
  try {
    if (more()) throw 1;
  } catch (long) {
  }
  unlock();
}

void pointer() /* expect mutex verified */ {
  static Timeout timeout;
  lock();
  try {
    if (more()) throw &timeout;
  } catch (const Error *) {
  }
  unlock();
}

void pointer_other_type() /* expect mutex violated */ {
  static Timeout timeout;
  lock();
  try {
    if (more()) throw &timeout;
  } catch (const Other *) {
  }
  unlock();
}

void in_expression() /* expect mutex verified */ {
  Guard guard;
  int n = more() ? 1 : throw Error();
  (void)n;
}

void in_expression_manual() /* expect mutex violated */ {
  lock();
  int n = more() ? 1 : throw Error();
  (void)n;
  unlock();
}

void carried() /* expect stdio quiet */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  try {
    throw Carrier{f};
  } catch (const Carrier &c) {
    fclose(c.file);
  }
}

void caught_value() /* expect mutex verified */ {
  int n = 0;
  try {
    throw &n;
  } catch (int *p) {
    (void)p;
  }
  lock();
  if (n == 0) unlock();
}

void caught_value_changed() /* expect mutex violated */ {
  int n = 0;
  try {
    throw &n;
  } catch (int *p) {
    *p = 1;
  }
  lock();
  if (n == 1) unlock();
  unlock();
}

void allocation_fails(unsigned long n) /* expect mutex verified */ {
  lock();
  try {
    delete[] new char[n];
  } catch (...) {
    unlock();
    return;
  }
  unlock();
}

void allocation_fails_forgets(unsigned long n) /* expect mutex unproved */ {
  lock();
  try {
    delete[] new char[n];
  } catch (...) {
    return;
  }
  unlock();
}
