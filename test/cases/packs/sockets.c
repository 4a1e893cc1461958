#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

typedef const struct sockaddr *Address;

void serves(Address at) /* expect fd verified */ {
  int server = socket(AF_INET, SOCK_STREAM, 0);
  if (server < 0) return;
  if (bind(server, at, 16) == 0 && listen(server, 8) == 0)
    for (int client; (client = accept(server, 0, 0)) >= 0; close(client))
      send(client, "x", 1, 0);
  close(server);
}

void never_listens(Address at) /* expect fd_socket violated */ {
  int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (server < 0) return;
  bind(server, at, 16);
  close(accept(server, 0, 0)); /* here */
  close(server);
}

void answers_on_the_wrong_one(void) /* expect fd_socket violated */ {
  int server = socket(AF_INET, SOCK_STREAM, 0);
  if (server < 0) return;
  listen(server, 8);
  int client = accept(server, 0, 0);
  send(server, "x", 1, 0); /* here */
  close(client);
  close(server);
}

void never_connects(void) /* expect fd_socket violated */ {
  int s = socket(AF_INET, SOCK_STREAM, 0);
  if (s < 0) return;
  send(s, "x", 1, 0); /* here */
  close(s);
}

void connects_in_the_background(Address to) /* expect fd verified */ {
  int s = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  if (s < 0) return;
  if (connect(s, to, 16) == 0 || errno == EINPROGRESS) send(s, "x", 1, 0);
  close(s);
}

void serves_if_nobody_does(Address at) /* expect fd verified */ {
  int s = socket(AF_UNIX, SOCK_STREAM, 0);
  if (s < 0) return;
  if (connect(s, at, 16) != 0 && bind(s, at, 16) == 0) listen(s, 8);
  close(s);
}

void tries_two_addresses(Address first, Address second) /* expect fd verified */ {
  int s = socket(AF_INET, SOCK_STREAM, 0);
  if (s < 0) return;
  if (bind(s, first, 16) < 0) bind(s, second, 16);
  close(s);
}

void datagrams_need_no_connection(Address at, char *byte) /* expect fd verified */ {
  int s = socket(AF_INET, SOCK_DGRAM, 0);
  if (s < 0) return;
  bind(s, at, 16);
  recv(s, byte, 1, 0);
  close(s);
}

void sends_after_close(void) /* expect fd violated */ /* expect fd_socket verified */ {
  int s = socket(AF_INET, SOCK_STREAM, 0);
  if (s < 0) return;
  close(s);
  send(s, "x", 1, 0); /* here */
}
