// What a thread returns or throws comes back when it is waited for.
#include <cstdio>
#include <future>
#include <pthread.h>

static void *opens(void *) { return fopen("x", "r"); }

void drops_result() /* expect stdio unproved */ {
  pthread_t thread;
  pthread_create(&thread, nullptr, opens, nullptr);
  pthread_join(thread, nullptr);
}

void drops_future() /* expect stdio unproved */ {
  std::async(std::launch::async, [] { return fopen("x", "r"); }).get();
}

void skips_closing() /* expect stdio unproved */ {
  FILE *f = fopen("x", "r");
  if (!f) return;
  std::async(std::launch::async, [] { throw 1; }).get();
  fclose(f);
}
