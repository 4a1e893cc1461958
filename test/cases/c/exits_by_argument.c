// `error` runs the exit handlers if its status is not 0.
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *journal;
static void finish(void) { fclose(journal); }

int main(void) /* expect stdio violated */ {
  if (!(journal = fopen("a", "w"))) abort();
  atexit(finish);
  fclose(journal);
  error(1, 0, "done");
}
