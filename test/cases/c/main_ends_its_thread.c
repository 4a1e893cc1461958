// The exit handlers still run, once the last thread has ended.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *journal;
static void finish(void) { fclose(journal); }

int main(void) /* expect stdio unproved */ {
  if (!(journal = fopen("a", "w"))) abort();
  atexit(finish);
  fclose(journal);
  pthread_exit(0);
}
