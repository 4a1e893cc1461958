// A signal handler is set by a constructor, or through a helper.
#include <signal.h>
#include <stdio.h>
static FILE *g;
static void end(int s) { fclose(g); }
__attribute__((constructor)) static void early(void) { signal(SIGUSR1, end); }
static void install(struct sigaction *a) { sigaction(SIGUSR2, a, 0); }
int main(int c, char **v) { if (!(g = fopen("/dev/null", "r"))) return 1; struct sigaction a = {.sa_handler = end}; install(&a); raise(c > 1 ? SIGUSR1 : SIGUSR2); fclose(g); } /* expect stdio unproved */
