#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

void *maps_a_file(const char *path) /* expect fd violated */ {
  struct stat status;
  int fd = open(path, O_RDONLY);
  if (fd < 0) return NULL;
  if (fstat(fd, &status) != 0)
    return NULL; /* here */
  void *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  close(fd);
  return bytes;
}

int zero_is_a_descriptor(char *name) /* expect fd violated */ {
  int fd = mkstemp(name);
  if (fd <= 0)
    return -1; /* here */
  return close(fd);
}

void closes_a_failure(void) /* expect fd verified */ { close(memfd_create("a", 0)); }

void duplicates(int fd) /* expect fd violated */ {
  int copy = fcntl(fd, F_DUPFD_CLOEXEC, 3);
  write(copy, "x", 1);
}

int sets_flags(int fd) /* expect fd verified */ {
  int flags = fcntl(fd, F_GETFL, 0);
  return fcntl(fd, F_SETFL, flags | O_NONBLOCK) < 0;
}

void detaches(void) /* expect fd verified */ {
  int fd = open("/dev/null", O_RDWR);
  if (fd == -1) return;
  dup2(fd, STDIN_FILENO);
  dup2(fd, STDOUT_FILENO);
  if (fd > STDERR_FILENO) close(fd);
}

void detaches_and_leaks(void) /* expect fd violated */ {
  int fd = open("/dev/null", O_RDWR);
  if (fd != -1) dup2(fd, STDIN_FILENO);
}

void replaces_a_closed_one(int from, int to) /* expect fd verified */ {
  close(to);
  dup2(from, to);
  write(to, "x", 1);
}

int cleans_up_a_failed_pipe(void) /* expect fd verified */ {
  int ends[2] = {-1, -1};
  int status = pipe2(ends, O_CLOEXEC);
  if (status == 0) write(ends[1], "x", 1);
  if (ends[0] >= 0) close(ends[0]);
  if (ends[1] >= 0) close(ends[1]);
  return status;
}

void closes_one_end_twice(void) /* expect fd violated */ {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0) return;
  close(ends[0]);
  close(ends[1]);
  close(ends[0]); /* here */
}

void watches_a_closed_one(int poller, struct epoll_event *event) /* expect fd violated */ {
  int fd = eventfd(0, 0);
  if (fd < 0) return;
  close(fd);
  epoll_ctl(poller, EPOLL_CTL_DEL, fd, event); /* here */
}

void changes_a_signal_mask(int fd, sigset_t *mask) /* expect fd verified */ {
  if (fd >= 0) signalfd(fd, mask, 0);
}

void listens_for_signals(sigset_t *mask) /* expect fd violated */ { signalfd(-1, mask, 0); }

int syncs_under_a_stream(void) /* expect fd verified */ {
  int fd = creat("a", 0600);
  if (fd < 0) return -1;
  FILE *file = fdopen(fd, "w");
  if (!file) return close(fd);
  fsync(fd);
  return fclose(file);
}

void closes_under_a_stream(void) /* expect fd violated */ {
  int fd = open(".", O_DIRECTORY);
  if (fd < 0) return;
  DIR *folder = fdopendir(fd);
  if (folder) closedir(folder);
  close(fd); /* here */
}

int consumes_its_argument(int fd) /* expect fd verified */ {
  FILE *file = fdopen(fd, "w");
  if (!file) { close(fd); return -1; }
  return fclose(file);
}

FILE *leaks_if_no_stream(void) /* expect fd violated */ {
  int fd = open("a", O_RDONLY);
  return fd < 0 ? NULL : fdopen(fd, "r");
}
