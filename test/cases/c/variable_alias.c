// Two names for one variable.
#include <stdio.h>
int a; extern int b __attribute__((alias("a")));
int main(void) { FILE *f = fopen("/dev/null", "r"); if (!f) return 1; b = 1; if (a) fclose(f); fclose(f); } /* expect stdio unproved */

static int quiet;
extern int silent __attribute__((alias("quiet")));
void static_by_its_alias(void) { /* expect stdio unproved */
  FILE *file = fopen("a", "r");
  silent = 1;
  if (file && !quiet) fclose(file);
}
