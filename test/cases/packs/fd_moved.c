// A descriptor that is moved to a fixed number is meant to stay open.
#include <fcntl.h>
#include <unistd.h>

void moves_to_three(void) /* expect fd verified */ {
  int fd = open("/dev/null", O_RDONLY);
  if (fd < 0) return;
  dup2(fd, 3);
  if (fd != 3) close(fd);
}
