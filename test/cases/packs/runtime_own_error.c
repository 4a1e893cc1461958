// A program's own `error` is not the C library's.
#include <stdio.h>
void error(int level, int code, const char *format, ...);

void goes_on(FILE *f) /* expect stdio violated */ {
  fclose(f);
  error(1, 0, "closed");
  fclose(f);
}
