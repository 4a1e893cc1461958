// A descriptor is used for something that its opener rules out.
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

long patches_read_only(const char *image) /* expect fd violated */ {
  int disk = open(image, O_RDONLY | O_CLOEXEC);
  if (disk < 0) return -1;
  long done = pwrite(disk, "\x55\xaa", 2, 510);
  close(disk);
  return done;
}

long patches(const char *image) /* expect fd verified */ {
  int disk = open(image, O_RDWR | O_CLOEXEC);
  if (disk < 0) return -1;
  long done = pwrite(disk, "\x55\xaa", 2, 510);
  close(disk);
  return done;
}

// `send` fails with ENOTSOCK on a pipe.
void wakes_by_send(void) /* expect fd violated */ {
  int ends[2];
  if (pipe(ends)) return;
  send(ends[1], "!", 1, 0);
  close(ends[0]);
  close(ends[1]);
}

void wakes(void) /* expect fd verified */ {
  int ends[2];
  if (pipe(ends)) return;
  write(ends[1], "!", 1);
  close(ends[0]);
  close(ends[1]);
}

static long fill(int from, char *to) { return read(from, to, 1); }

void reads_write_only(char *to) /* expect fd violated */ {
  int log = openat(AT_FDCWD, "log", O_WRONLY | O_CREAT, 0600);
  fill(log, to);
  close(log);
}

void reads_the_wrong_end(char *to) /* expect fd violated */ {
  int ends[2];
  if (pipe(ends)) return;
  fill(ends[1], to);
  close(ends[0]);
  close(ends[1]);
}

void listens_on_a_file(void) /* expect fd violated */ {
  int file = open("a", O_RDWR);
  listen(file, 1);
  close(file);
}

void trusts_its_flags(int flags, char *to) /* expect fd verified */ {
  int file = open("a", flags);
  fill(file, to);
  write(file, to, 1);
  close(file);
}

void replaces_the_mode(int sink) /* expect fd verified */ {
  int slot = open("a", O_RDONLY);
  dup2(sink, slot);
  write(slot, "!", 1);
  close(slot);
}

void moves_to_three(void) /* expect fd verified */ {
  int fd = open("/dev/null", O_RDONLY);
  if (fd < 0) return;
  dup2(fd, 3);
  if (fd != 3) close(fd);
}

static const char *name_of(int fd) { close(fd); return "a"; }

void closes_in_an_argument(int fd) /* expect fd violated */ {
  close(open(name_of(fd), O_RDONLY));
  close(fd);
}
