// `reallocarray` allocates.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

void loses_block(void) /* expect stdio violated */ {
  struct { FILE *f; } *p = reallocarray(0, 1, sizeof *p);
  if (p) p->f = fopen("/dev/null", "r");
}
