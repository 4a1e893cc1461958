// A bound that several types share is evaluated once.
#include <unistd.h>

void bound(void) /* expect fd verified */ {
  int n = 1, fd = dup(0);
  char first[n++];
  __typeof__(first) second;
  __typeof__(char[n++]) third, fourth;
  if (n == 3) close(fd);
}
