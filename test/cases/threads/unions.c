// A write to one member of a union changes the others.
#include <pthread.h>
#include <stdio.h>

static FILE *shared;
static void *closes(void *unused) {
  union { long whole; int halves[2]; } value;
  value.whole = 0;
  value.halves[1] = 1;
  if (value.whole) fclose(shared);
  return unused;
}

void closes_in_both(void) /* expect stdio unproved */ {
  pthread_t thread;
  if (!(shared = fopen("a", "r"))) return;
  pthread_create(&thread, NULL, closes, NULL);
  pthread_join(thread, NULL);
  fclose(shared);
}
