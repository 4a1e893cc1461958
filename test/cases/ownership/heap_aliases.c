// A block that is freed by one name or in one thread, and used by another.
#include <pathverify.h>
#include <pthread.h>
#include <stdlib.h>
PV_RULES(use heap;);

static int trade(int *old, int *next) { free(old); return *next; }
static void *release(void *block) { free(block); return 0; }
static void *peek(void *block) { return *(int *)block ? block : 0; }

int two_blocks(void) /* expect heap verified */ { int *a = malloc(4), *b = calloc(1, 4), n = trade(a, b); free(b); return n; }
int one_block(void) /* expect heap unproved */ { int *a = malloc(4); return trade(a, a); }
int inside_one_block(void) /* expect heap unproved */ { int *a = malloc(8); return trade(a, a + 1); }

int after_a_join(void) /* expect heap unproved */ {
  pthread_t thread;
  int *block = calloc(1, 4);
  pthread_create(&thread, 0, release, block);
  pthread_join(thread, 0);
  return *block;
}

void before_a_join(void) /* expect heap unproved */ {
  pthread_t thread;
  int *block = calloc(1, 4);
  pthread_create(&thread, 0, peek, block);
  free(block);
  pthread_join(thread, 0);
}
