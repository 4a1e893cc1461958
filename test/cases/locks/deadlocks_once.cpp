// A thread waits while another does what is done once.
#include <mutex>
#include <thread>

static std::mutex a, b;
static std::recursive_mutex c, d;
static std::once_flag first, second, third, fourth;
static void needs_a() { std::lock_guard guard(a); }
static void needs_b() { std::lock_guard guard(b); }
static int needs_c() { std::lock_guard guard(c); return 1; }
static int needs_d() { std::lock_guard guard(d); return 1; }
static int cached_c() { static int value = needs_c(); return value; }
static int cached_d() { static int value = needs_d(); return value; }

void under_lock() /* expect lock_order violated */ {
  std::thread other([] { std::call_once(first, needs_a); });
  { std::lock_guard guard(a); std::call_once(first, [] {}); }
  other.join();
}
void after_lock() /* expect lock_order verified */ {
  std::thread other([] { std::call_once(second, needs_b); });
  needs_b();
  std::call_once(second, needs_b);
  other.join();
}
void opposite_orders() /* expect lock_order violated */ {
  std::thread other([] { std::call_once(third, [] { std::call_once(fourth, [] {}); }); });
  std::call_once(fourth, [] { std::call_once(third, [] {}); });
  other.join();
}
void static_under_lock() /* expect lock_order unproved */ {
  std::thread other(cached_c);
  { std::lock_guard guard(c); cached_c(); }
  other.join();
}
void static_alone() /* expect lock_order quiet */ {
  std::thread other(cached_d);
  cached_d();
  other.join();
}
