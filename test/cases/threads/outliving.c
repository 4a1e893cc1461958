// Threads that outlive the call that starts them, and what its caller may then do.
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

static void closes_twice(void) {
  FILE *file = fopen("a", "r");
  if (file) { fclose(file); fclose(file); }
}
struct pool { int go; void (*job)(void); };

static void *waits_for_go(void *given) { while (!((struct pool *)given)->go) {} closes_twice(); return 0; }
void in_the_callers_memory(struct pool *pool) /* expect stdio inconclusive */ {
  pthread_t t;
  pool->go = 0;
  pthread_create(&t, 0, waits_for_go, pool);
}
void in_a_block_of_its_own(void) /* expect stdio verified */ {
  pthread_t t;
  pthread_create(&t, 0, waits_for_go, calloc(1, sizeof(struct pool)));
}
void in_a_block_that_is_stored(struct pool **out) /* expect stdio inconclusive */ {
  pthread_t t;
  pthread_create(&t, 0, waits_for_go, *out = calloc(1, sizeof **out));
}

static void *waits_for_a_job(void *given) { while (!((struct pool *)given)->job) {} closes_twice(); return 0; }
struct pool *in_a_block_that_is_returned(void) /* expect stdio inconclusive */ {
  pthread_t t;
  struct pool *pool = calloc(1, sizeof *pool);
  pthread_create(&t, 0, waits_for_a_job, pool);
  return pool;
}

static long is_set;
void set(long value) { is_set = value; }
static void *looks(void *unused) { if (is_set) closes_twice(); return 0; }
void in_a_global(void) /* expect stdio inconclusive */ { pthread_t t; set(0); pthread_create(&t, 0, looks, 0); }
void joined_in_time(void) /* expect stdio verified */ {
  pthread_t t;
  set(0);
  pthread_create(&t, 0, looks, 0);
  pthread_join(t, 0);
}

static void *waits_twice(void *posts) { sem_wait(posts); sem_wait(posts); closes_twice(); return 0; }
void by_a_semaphore(sem_t *posts) /* expect stdio inconclusive */ {
  pthread_t t;
  sem_init(posts, 0, 0);
  pthread_create(&t, 0, waits_twice, posts);
  sem_post(posts);
}
