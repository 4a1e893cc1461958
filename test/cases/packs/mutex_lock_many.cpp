// `std::lock` needs each of its mutexes free.
#include <mutex>

void holds_last(std::mutex &a, std::mutex &b, std::mutex &c) /* expect mutex unproved */ {
  c.lock();
  std::lock(a, b, c);
}

void holds_last_of_its_own() /* expect mutex unproved */ {
  std::mutex a, b, c;
  c.lock();
  std::lock(a, b, c);
  a.unlock();
  b.unlock();
  c.unlock();
}

void holds_none(std::mutex &a, std::mutex &b, std::mutex &c) /* expect mutex quiet */ {
  std::lock(a, b, c);
  a.unlock();
  b.unlock();
  c.unlock();
}
