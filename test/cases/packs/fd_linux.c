#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/mount.h>
#include <unistd.h>

/* poll only borrows. */
int leaks_on_timeout(const char *name) { /* expect fd violated */
  int fd = open(name, O_RDONLY);
  if (fd < 0) return -1;
  struct pollfd wanted = {.fd = fd, .events = POLLIN};
  if (poll(&wanted, 1, 10) <= 0) return -1;
  return close(fd);
}

int leaks_terminal(void) { /* expect fd violated */
  int master;
  pid_t child = forkpty(&master, 0, 0, 0);
  if (child < 0) return -1;
  if (child == 0) _exit(0);
  return isatty(master);
}

int leaks_context(void) { /* expect fd violated */
  int fd = fsopen("tmpfs", 0);
  return fd < 0 ? -1 : fcntl(fd, F_GETFD);
}
