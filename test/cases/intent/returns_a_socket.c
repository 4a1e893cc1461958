// A property whose start state allows everything has no handle that has ended.
#include <sys/socket.h>

int dials(const struct sockaddr *to) /* expect fd_socket verified */ {
  int s = socket(AF_INET, SOCK_STREAM, 0);
  if (s >= 0) connect(s, to, sizeof *to);
  return s;
}
