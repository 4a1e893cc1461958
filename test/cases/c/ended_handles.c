// A handle that has been released is of no use to a caller or to a library.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

struct reader { FILE *file; int line; };

struct reader in_a_structure(void) { /* expect stdio unproved */
  struct reader made = {fopen("a", "r"), 1};
  if (made.file) fclose(made.file);
  return made;
}
struct reader cleared_in_a_structure(void) { /* expect stdio verified */
  struct reader made = {fopen("a", "r"), 1};
  if (made.file) fclose(made.file);
  made.file = 0;
  return made;
}
struct reader *in_a_block(void) { /* expect stdio unproved */
  struct reader *made = malloc(sizeof *made);
  if (made && (made->file = fopen("a", "r"))) fclose(made->file);
  return made;
}
int in_an_output(FILE **out) { /* expect stdio unproved */
  if (!(*out = fopen("a", "r"))) return -1;
  fclose(*out);
  return 0;
}
int in_an_output_on_failure(FILE **out) { /* expect stdio verified */
  if (!(*out = fopen("a", "r"))) return -1;
  if (fgetc(*out) != EOF) return 0;
  fclose(*out);
  return -1;
}
void left_in_a_field(struct reader *given) { /* expect stdio verified */
  if ((given->file = fopen("a", "r"))) fclose(given->file);
}
void read_over(struct reader *given, int from) { /* expect stdio unproved */
  given->file = fopen("a", "r");
  read(from, given, sizeof *given);
}

void polled(void) { /* expect fd unproved */
  struct pollfd wanted = {open("a", O_RDONLY), POLLIN};
  close(wanted.fd);
  poll(&wanted, 1, 0);
}
void polled_first(void) { /* expect fd verified */
  int fd = open("a", O_RDONLY);
  struct pollfd wanted = {fd, POLLIN};
  poll(&wanted, 1, 0);
  close(fd);
}
void selected(void) { /* expect fd unproved */
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  fd_set wanted;
  FD_ZERO(&wanted);
  FD_SET(fd, &wanted);
  close(fd);
  select(FD_SETSIZE, &wanted, 0, 0, 0);
}
void sent(int socket) { /* expect fd unproved */
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  char control[CMSG_SPACE(sizeof fd)];
  struct msghdr message = {.msg_control = control, .msg_controllen = sizeof control};
  memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &fd, sizeof fd);
  close(fd);
  sendmsg(socket, &message, 0);
}
