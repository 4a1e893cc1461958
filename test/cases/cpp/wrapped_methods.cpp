// A pointer to a method that reaches its call through the library's wrappers.
#include <cstdio>
#include <functional>
#include <mutex>

struct Log { FILE *file; void shut() { fclose(file); } };

void shuts_twice() /* expect stdio unproved */ {
  Log log{fopen("a", "r")};
  if (!log.file) return;
  std::function<void(Log &)> finish = &Log::shut;
  fclose(log.file);
  finish(log);
}

struct Source {
  std::mutex mutex;
  std::function<void()> listener;
  void fire() { std::lock_guard guard(mutex); listener(); }
  void poke() { std::lock_guard guard(mutex); }
};

int main() /* expect mutex unproved */ {
  Source source;
  source.listener = std::bind(&Source::poke, &source);
  source.fire();
}
