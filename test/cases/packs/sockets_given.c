// A successful `listen` shows what a socket is, whoever made it.
#include <sys/socket.h>
#include <unistd.h>

void greets_the_listener(int door) /* expect fd_socket violated */ {
  if (listen(door, 4)) return;
  int guest = accept(door, 0, 0);
  if (guest < 0) return;
  send(door, "hi", 2, 0);
  close(guest);
}

void greets(int door) /* expect fd_socket verified */ {
  if (listen(door, 4)) return;
  int guest = accept(door, 0, 0);
  if (guest < 0) return;
  send(guest, "hi", 2, 0);
  close(guest);
}

void binds_twice(int s, struct sockaddr *at) /* expect fd_socket violated */ {
  if (bind(s, at, 16) == -1) return;
  bind(s, at, 16);
}

void binds_elsewhere(int s, struct sockaddr *at) /* expect fd_socket verified */ {
  if (bind(s, at, 16) < 0) bind(s, at + 1, 16);
}

void receives_datagrams(int s, struct sockaddr *at) /* expect fd_socket verified */ {
  if (bind(s, at, 16) == 0) recv(s, at, 16, 0);
}

void forgets_to_listen(int s, struct sockaddr *at) /* expect fd_socket violated */ {
  if (bind(s, at, 16) == 0) close(accept(s, 0, 0));
}

void answers_the_listener(int door) /* expect fd_socket violated */ {
  int guest = accept(door, 0, 0);
  if (guest < 0) return;
  write(door, "hi", 2);
  close(guest);
}
