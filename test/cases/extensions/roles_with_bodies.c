// A role hides no events of the function's own body.
#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

PV_RULES(frees drop; pure count; copies traced_copy; starts thread spawn;);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t *current = &lock;
int items;
FILE *trace;

struct log {
  FILE *stream;
};

static void drop(struct log *log) {
  fclose(log->stream);
  free(log);
}

void closes_before_drop(struct log *log) { /* expect stdio violated */
  fclose(log->stream);
  drop(log);
}

static int count(void) {
  pthread_mutex_lock(&lock);
  int found = items;
  pthread_mutex_unlock(&lock);
  return found;
}

int counts_under_lock(void) { /* expect mutex violated */
  pthread_mutex_lock(current);
  int found = count();
  pthread_mutex_unlock(current);
  return found;
}

static void *traced_copy(void *to, const void *from, size_t size) {
  fputs("copy", trace);
  return memcpy(to, from, size);
}

void copies_after_close(int *to, const int *from) { /* expect stdio violated */
  fclose(trace);
  traced_copy(to, from, sizeof *to);
}

static void spawn(void *(*task)(void *)) {
  pthread_t thread;
  fputs("spawn", trace);
  pthread_create(&thread, NULL, task, NULL);
}

static void *idle(void *unused) { return unused; }

void spawns_after_close(void) { /* expect stdio violated */
  fclose(trace);
  spawn(idle);
}
