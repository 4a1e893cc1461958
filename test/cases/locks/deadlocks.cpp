#include <mutex>
#include <thread>

void crosswise() /* expect lock_order violated */ {
  std::mutex a, b;
  std::thread other([&] { std::lock_guard first(a); std::lock_guard second(b); });
  { std::lock_guard first(b); std::lock_guard second(a); }
  other.join();
}

void alike() /* expect lock_order verified */ {
  std::mutex a, b;
  std::thread other([&] { std::lock_guard first(a); std::lock_guard second(b); });
  { std::lock_guard first(a); std::lock_guard second(b); }
  other.join();
}
