// The shut-down code runs after `error` with an unknown status, and after `exit` through a pointer.
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
static FILE *g;
static void end(void) { if (g) fclose(g); }
static void (*die)(int) = exit;
int main(int c, char **v) { if (!(g = fopen("/dev/null", "r"))) return 1; atexit(end); fclose(g); error(c - 1, 0, "x"); if (!v[1]) die(1); g = 0; } /* expect stdio unproved */
