// A local socket gets no address by itself, so `listen` fails unless `bind` came first.
#include <sys/socket.h>
#include <unistd.h>
#include <sys/un.h>

int opens_hatch_unbound(void) /* expect fd_socket violated */ {
  int hatch = socket(AF_UNIX, SOCK_STREAM, 0);
  if (hatch >= 0) listen(hatch, 2);
  return hatch;
}

int opens_hatch(const struct sockaddr_un *where) /* expect fd_socket verified */ {
  int hatch = socket(AF_UNIX, SOCK_STREAM, 0);
  if (hatch >= 0 && bind(hatch, (const void *)where, sizeof *where) == 0) listen(hatch, 2);
  return hatch;
}

int tests_for_minus_one(const struct sockaddr_un *where) /* expect fd_socket verified */ {
  int hatch = socket(AF_UNIX, SOCK_STREAM, 0);
  if (hatch != -1 && bind(hatch, (const void *)where, sizeof *where) != -1) listen(hatch, 2);
  return hatch;
}

int accepts_after_shutdown(void) { /* expect fd_socket violated */
  int server = socket(AF_UNIX, SOCK_STREAM, 0);
  if (server < 0) return -1;
  shutdown(server, SHUT_WR);
  int client = accept(server, 0, 0);
  close(server);
  return client;
}
