// A value that is an object or nothing releases the object only on some paths,
// also through a helper.
#include <stdio.h>
#include <unistd.h>
#include <fcntl.h>

static void finish(int fd) { close(fd); }

void picks_from_a_row(_Bool second) /* expect fd violated */ {
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  int row[2] = {fd, -1};
  finish(row[second]);
}

void picks_only_the_object(_Bool second) /* expect fd verified */ {
  int fd = open("a", O_RDONLY);
  if (fd < 0) return;
  int row[2] = {fd, fd};
  finish(row[second]);
}
