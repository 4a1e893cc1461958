// A callback that closes may run twice, or on a parameter that is used afterwards.
#include <stdio.h>
void each(void (*)(void *), void *);
#include <ftw.h>
static FILE *out;
static int visit(const char *p, const struct stat *s, int t) { fclose(out); return 0; }
void runs_twice(FILE *unused) { if ((out = fopen("/dev/null", "r"))) ftw(".", visit, 4); } /* expect stdio unproved */
static void end(void *f) { fclose(f); }
void on_parameter(FILE *f) { each(end, f); fclose(f); } /* expect stdio unproved */
