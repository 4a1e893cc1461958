// What several elements or types share is evaluated once.
#include <unistd.h>

void range(void) /* expect fd inconclusive */ { int both[2] = {[0 ... 1] = dup(0)}; close(both[0]); close(both[1]); }
void bound(void) /* expect fd verified */ {
  int n = 1, fd = dup(0);
  char first[n++];
  __typeof__(first) second;
  __typeof__(char[n++]) third, fourth;
  if (n == 3) close(fd);
}
