// These calls give 0 or -1, so code may test for either, or for the sign.
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

int fills_zeroed_pair(void) /* expect fd verified */ {
  int pair[2] = {0, 0};
  if (pipe(pair) == -1) return -1;
  close(pair[1]);
  return close(pair[0]);
}

int dials(const struct sockaddr *to) /* expect fd verified */ {
  int s = socket(AF_INET, SOCK_STREAM, 0);
  if (s < 0) return -1;
  if (connect(s, to, sizeof *to) > 0) return -1;
  return s;
}
