#include <pthread.h>
#include <stdio.h>

static void drop(void *stream) { fclose(stream); }

void *quits_closing_twice(void *early) {
  FILE *f = fopen("x", "r");
  if (!f) return 0;
  pthread_cleanup_push(drop, f);
  if (early) { fclose(f); pthread_exit(0); }
  pthread_cleanup_pop(1);
  return 0;
}

void plain(void) {
  FILE *f = fopen("x", "r");
  if (f) fclose(f);
}
