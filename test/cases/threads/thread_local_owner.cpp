// A thread destroys its thread-local objects as it ends.
#include <cstdio>
#include <thread>

namespace { struct Owner { FILE *file; ~Owner() { fclose(file); } }; }

void closed_by_both() { /* expect stdio unproved */
  FILE *file = fopen("a", "r");
  if (!file) return;
  std::thread([file] { thread_local Owner owner{file}; }).join();
  fclose(file);
}
