// The standard mutexes, guards and condition variables.
#include <condition_variable>
#include <mutex>
#include <shared_mutex>

bool more() noexcept;
static std::mutex a, b, c;
static std::recursive_mutex nested;
static std::timed_mutex timed;
static std::shared_mutex table;
static std::condition_variable changed;
static std::condition_variable_any anyChanged;
static bool ready;
static std::unique_lock<std::mutex> acquire() {
  return std::unique_lock(a);
}
static void pauseLock(std::unique_lock<std::mutex> &l) {
  l.unlock();
  more();
  l.lock();
}
static std::mutex &instance() {
  static std::mutex m;
  return m;
}
struct Account {
  std::mutex m;
  int n;
  int get() {
    std::lock_guard g(m);
    return n;
  }
};

void two() /* expect mutex verified */ {
  std::scoped_lock g(a, b);
  std::lock_guard h(c);
}

void two_then_again() /* expect mutex violated */ {
  std::scoped_lock g(a, b);
  std::lock_guard h(b);
}

void three() /* expect mutex verified */ {
  std::scoped_lock g(a, b, c);
}

void three_unlocks() /* expect mutex violated */ {
  std::scoped_lock g(a, b, c);
  c.unlock();
}

void adopted() /* expect mutex verified */ {
  std::lock(a, b);
  std::lock_guard g(a, std::adopt_lock);
  std::lock_guard h(b, std::adopt_lock);
  std::lock_guard i(c);
}

void adopted_one_only() /* expect mutex violated */ {
  std::lock(a, b);
  std::lock_guard g(a, std::adopt_lock);
  std::lock_guard i(c);
  std::lock_guard j(b);
}

void tries_both_unchecked() /* expect mutex violated */ {
  if (std::try_lock(a, b) == -1 || more()) {
    a.unlock();
    b.unlock();
  }
}

void tries() /* expect mutex verified */ {
  std::unique_lock l(a, std::try_to_lock);
  if (!l) return;
  l.release()->unlock();
}

void tries_unchecked() /* expect mutex violated */ {
  std::unique_lock l(a, std::try_to_lock);
  l.release()->unlock();
}

void deadline() /* expect mutex verified */ {
  if (timed.try_lock_for(std::chrono::seconds(1))) timed.unlock();
}

void deadline_inverted() /* expect mutex violated */ {
  if (!timed.try_lock_for(std::chrono::seconds(1))) timed.unlock();
}

void timed_guard() /* expect mutex verified */ {
  std::unique_lock l(timed, std::chrono::seconds(1));
  if (l.owns_lock()) l.unlock();
}

void timed_guard_manual() /* expect mutex violated */ {
  std::unique_lock l(timed, std::chrono::seconds(1));
  if (l.owns_lock()) timed.unlock();
}

void recursion() /* expect mutex verified */ {
  std::lock_guard g(nested);
  std::lock_guard h(nested);
}

void recursion_unbalanced() /* expect mutex violated */ {
  std::lock_guard g(nested);
  std::lock_guard h(nested);
  if (more()) nested.unlock();
}

void upgrades() /* expect mutex verified */ {
  std::shared_lock r(table);
  r.unlock();
  std::unique_lock w(table);
}

void upgrades_while_reading() /* expect mutex violated */ {
  std::shared_lock r(table);
  std::unique_lock w(table);
}

void reads() /* expect mutex verified */ {
  table.lock_shared();
  table.unlock_shared();
}

void reads_wrong_unlock() /* expect mutex violated */ {
  table.lock_shared();
  table.unlock();
}

void returned() /* expect mutex verified */ {
  auto l = acquire();
  l.unlock();
  l = acquire();
}

void returned_twice() /* expect mutex violated */ {
  auto l = acquire();
  l = acquire();
}

void lent() /* expect mutex verified */ {
  std::unique_lock l(a);
  pauseLock(l);
  l.unlock();
}

void lent_manual() /* expect mutex violated */ {
  std::unique_lock l(a);
  pauseLock(l);
  a.unlock();
}

void swapped() /* expect mutex verified */ {
  std::unique_lock l(a), k(b);
  l.swap(k);
  l.unlock();
  std::lock_guard g(b);
}

void swapped_wrong_one() /* expect mutex violated */ {
  std::unique_lock l(a), k(b);
  l.swap(k);
  l.unlock();
  std::lock_guard g(a);
}

void optional_lock(bool wanted) /* expect mutex verified */ {
  std::unique_lock<std::mutex> l;
  if (wanted) l = std::unique_lock(a);
  if (!wanted) std::lock_guard g(a);
}

void optional_lock_again(bool wanted) /* expect mutex violated */ {
  std::unique_lock<std::mutex> l;
  if (wanted) l = std::unique_lock(a);
  if (wanted) std::lock_guard g(a);
}

void waits() /* expect mutex verified */ {
  std::unique_lock l(a);
  while (!ready) changed.wait(l);
}

void waits_relocks() /* expect mutex violated */ {
  std::unique_lock l(a);
  while (!ready) changed.wait(l);
  std::lock_guard g(a);
}

void predicate() /* expect mutex verified */ {
  std::unique_lock l(a);
  changed.wait(l, [] { return ready; });
}

void predicate_locks() /* expect mutex violated */ {
  std::unique_lock l(a);
  changed.wait(l, [] {
    std::lock_guard g(a);
    return ready;
  });
}

void waits_for() /* expect mutex verified */ {
  std::unique_lock l(a);
  if (!changed.wait_for(l, std::chrono::seconds(1), [] { return ready; })) return;
}

void waits_for_relocks() /* expect mutex violated */ {
  std::unique_lock l(a);
  if (!changed.wait_for(l, std::chrono::seconds(1), [] { return ready; })) a.lock();
}

void waits_any() /* expect mutex verified */ {
  std::unique_lock l(table);
  anyChanged.wait(l);
}

void waits_any_relocks() /* expect mutex violated */ {
  std::unique_lock l(table);
  anyChanged.wait(l);
  std::unique_lock k(table);
}

void changes_in_wait() /* expect mutex verified */ {
  std::unique_lock l(a);
  ready = false;
  changed.wait(l);
  if (ready) l.unlock();
}

void changes_in_wait_relied_on() /* expect mutex unproved */ {
  std::unique_lock l(a);
  ready = false;
  changed.wait(l);
  if (ready) a.unlock();
}

void singleton() /* expect mutex verified */ {
  std::lock_guard g(instance());
  std::lock_guard h(a);
}

void singleton_twice() /* expect mutex violated */ {
  std::lock_guard g(instance());
  std::lock_guard h(instance());
}

void member(Account &x) /* expect mutex verified */ {
  std::lock_guard g(x.m);
  ++x.n;
}

void member_reenters(Account &x) /* expect mutex violated */ {
  std::lock_guard g(x.m);
  x.get();
}

void transfer(Account &x, Account &y) /* expect mutex verified */ {
  if (&x == &y) return;
  std::scoped_lock g(x.m, y.m);
  x.n += y.n;
}

void transfer_reenters(Account &x, Account &y) /* expect mutex violated */ {
  if (&x == &y) return;
  std::scoped_lock g(x.m, y.m);
  x.n += y.get();
}

void striped(Account *all, int i) /* expect mutex verified */ {
  all[i].m.lock();
  all[i].m.unlock();
  std::lock_guard g(all[i].m);
}

void striped_other(Account *all, int i) /* expect mutex violated */ {
  all[i].m.lock();
  all[i].m.unlock();
  std::lock_guard g(all[i].m);
  all[i].get();
}

void local() /* expect mutex verified */ {
  std::mutex m;
  m.lock();
  m.unlock();
}

void local_dies_held() /* expect mutex violated */ {
  std::mutex m;
  m.lock();
}
