// A library's destructor closes what a member holds. A wide result is narrowed before it is tested.
#include "library_owner.h"
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
struct Port { long id; Descriptor in; explicit Port(int mode); };

Port::Port(int mode) /* expect fd quiet */ {
  in.number = open("in", O_RDONLY);
  if (mode < 0) throw mode;
}

int narrows() /* expect fd quiet */ {
  int fd = syscall(SYS_openat, AT_FDCWD, "in", O_RDONLY);
  if (fd < 0) return -1;
  return close(fd);
}
