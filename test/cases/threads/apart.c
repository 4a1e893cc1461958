// Threads that keep to their own objects cost a root none of its verdicts.
#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>

PV_RULES(
  property stack { event push, pop; balanced push/pop; }
  property setup { event init, use; none [^init]* use .*; }
);

static void *idles(void *unused) { return 0; }
static void *keeps_a_log(void *unused) {
  FILE *log = fopen("log", "w");
  if (log) fclose(log);
  fputs("done", stderr);
  return 0;
}
static void start(void *(*task)(void *), void *argument) { pthread_t t; pthread_create(&t, 0, task, argument); }

static void descend(int depth) { if (depth) { PV_EMIT(push); descend(depth - 1); PV_EMIT(pop); } }
PV_ENTRY void recurses_beside_a_thread(int depth) /* expect stack verified */ { start(idles, 0); descend(depth); }

static void print(FILE *file, int depth) { if (depth) { fputs("x", file); print(file, depth - 1); } }
PV_ENTRY void each_has_a_file(int depth) /* expect stdio verified */ {
  pthread_t t;
  pthread_create(&t, 0, keeps_a_log, 0);
  FILE *file = fopen("a", "w");
  if (file) { print(file, depth); fclose(file); }
}
PV_ENTRY void leaks_its_own(int depth) /* expect stdio violated */ {
  start(keeps_a_log, 0);
  FILE *file = fopen("a", "w");
  if (file) print(file, depth);
}
PV_ENTRY void closes_what_the_thread_uses(void) /* expect stdio violated */ {
  start(keeps_a_log, 0);
  fclose(stderr);
}

static FILE *published;
static void *publishes(void *unused) { if ((published = fopen("a", "w"))) { fputs("x", published); fclose(published); } return 0; }
PV_ENTRY void uses_the_threads_file(void) /* expect stdio unproved */ {
  published = 0;
  start(publishes, 0);
  if (published) fputs("x", published);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int ready;
static void *sets_the_flag(void *unused) { pthread_mutex_lock(&lock); ready = 1; pthread_mutex_unlock(&lock); return 0; }
PV_ENTRY void a_quiet_thread_changes_a_flag(void) /* expect setup violated */ {
  start(sets_the_flag, 0);
  pthread_mutex_lock(&lock);
  if (ready) PV_EMIT(init);
  pthread_mutex_unlock(&lock);
  pthread_mutex_lock(&lock);
  if (ready) PV_EMIT(use);
  pthread_mutex_unlock(&lock);
}
PV_ENTRY void a_joined_thread_has_set_it(void) /* expect setup verified */ {
  pthread_t t;
  pthread_create(&t, 0, sets_the_flag, 0);
  pthread_join(t, 0);
  if (ready) PV_EMIT(init);
  PV_EMIT(use);
}
