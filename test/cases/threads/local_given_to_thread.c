// A thread without events may still write a local that the root tests.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int go, done;

static void *set(void *flag) {
  while (!go) {
  }
  *(int *)flag = 1;
  done = 1;
  return NULL;
}

void tests_twice(void) { /* expect stdio unproved */
  FILE *stream = fopen("a", "r");
  if (!stream)
    return;
  int flag = 0;
  pthread_t thread;
  pthread_create(&thread, NULL, set, &flag);
  if (!flag)
    fclose(stream);
  go = 1;
  while (!done) {
  }
  if (flag)
    fclose(stream);
  pthread_join(thread, NULL);
}
