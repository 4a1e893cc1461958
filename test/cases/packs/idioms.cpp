// Everyday C++ that is right.
#include <cstdio>
#include <mutex>
#include <string>

void shows(const std::string &name) /* expect stdio quiet */ {
  FILE *file = name == "-" ? stdin : fopen(name.c_str(), "r");
  if (file && name != "-") fclose(file);
}

struct Counter { mutable std::mutex mutex; int count; Counter(const Counter &); };
Counter::Counter(const Counter &other) /* expect lock_order quiet */ { std::lock_guard own(mutex), theirs(other.mutex); count = other.count; }

// The log is complete before its user, and so ends after it.
struct Log {
  FILE *file = tmpfile();
  std::mutex mutex;
  ~Log() { if (file) fclose(file); }
  void say() { std::lock_guard guard(mutex); if (file) fputs("x", file); }
};
static Log &logger() { static Log log; return log; }
static struct User { User() { logger().say(); } ~User() { logger().say(); } } user;
int main() /* expect stdio quiet */ {}
