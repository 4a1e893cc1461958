// Local arrays, read and written under indices that no constraint tracks at first.
#include <fcntl.h>
#include <unistd.h>

int more(void);
void discard(int fd);

void flag_is_cleared_by_index(void) /* expect fd unproved */ {
  int wanted[2] = {1, 1};
  int fd = open("a", O_RDONLY);
  wanted[more() & 1] = 0;
  if (wanted[0]) close(fd);
}

void handed_over_by_index(int count) /* expect fd quiet */ {
  int ends[2];
  if (pipe(ends)) return;
  for (int i = 0; i < 2; i++) discard(ends[i]);
}
