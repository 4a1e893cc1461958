// Guards of C++, and orders that attributes declare.
#include <mutex>

struct Pair {
  std::mutex left, right;
  void forwards();
  void backwards();
};
void Pair::forwards() /* expect lock_order violated */ { std::lock_guard a(left); std::lock_guard b(right); }
void Pair::backwards() /* expect lock_order violated */ { std::unique_lock b(right); std::unique_lock a(left); }

static std::mutex a, b;
void both() /* expect lock_order quiet */ { std::scoped_lock guard(a, b); }
void both_back() /* expect lock_order quiet */ { std::lock(b, a); a.unlock(); b.unlock(); }

static std::mutex c, d;
void in_turn() /* expect lock_order quiet */ { std::unique_lock first(c); first.unlock(); std::lock_guard second(d); }
void nested() /* expect lock_order quiet */ { std::lock_guard first(d); std::lock_guard second(c); }

struct __attribute__((capability("mutex"))) Lock {
  void take() __attribute__((acquire_capability()));
  void give() __attribute__((release_capability()));
};
static Lock top;
static Lock middle __attribute__((acquired_after(top)));
void descends() /* expect lock_order quiet */ { top.take(); middle.take(); middle.give(); top.give(); }
static Lock low;
static Lock high __attribute__((acquired_before(low)));
void climbs() /* expect lock_order violated */ { low.take(); high.take(); /* here */ high.give(); low.give(); }
