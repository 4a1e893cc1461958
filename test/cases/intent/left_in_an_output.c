// A caller that is told of a failure does not look at the outputs.
#include <fcntl.h>
#include <unistd.h>

int makes_pipe(int ends[2]) /* expect fd verified */ {
  if (pipe(ends)) return -1;
  if (fcntl(ends[0], F_SETFD, FD_CLOEXEC)) { close(ends[0]); close(ends[1]); return -1; }
  return 0;
}

int leaves_one_end(int ends[2]) /* expect fd inconclusive */ {
  if (pipe(ends)) return -1;
  if (fcntl(ends[0], F_SETFD, FD_CLOEXEC)) { close(ends[1]); return -1; }
  return 0;
}

int always_sets_its_output(const char *name, int *out) /* expect fd verified */ {
  *out = -1;
  if (!name) return -1;
  *out = open(name, O_RDONLY);
  if (fcntl(*out, F_SETFD, FD_CLOEXEC)) return -1;
  return 0;
}
