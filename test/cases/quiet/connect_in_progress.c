// A connect that fails may still complete, so its socket is worth returning.
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

int dials(const struct sockaddr *address, socklen_t size) /* expect fd quiet */ {
  int s = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  if (s < 0 || connect(s, address, size) == 0 || errno == EINPROGRESS) return s;
  close(s);
  return -1;
}
