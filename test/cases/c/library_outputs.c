// A library writes through a transparent union, and past a member if it is given the length for that.
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/fs.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define OPEN(name) int name = open("a", O_RDONLY); if (name < 0) return
struct header { int magic, length; };
struct tagged { char tag[4]; int length; };
union address { struct sockaddr any; struct sockaddr_in6 six; };

void own_address(int s) /* expect fd violated */ {
  struct sockaddr a = {0}; socklen_t n = sizeof a;
  OPEN(fd); getsockname(s, &a, &n); if (a.sa_family == 0) close(fd);
}
void whole_by_member(void) /* expect fd violated */ {
  struct header h = {0}; OPEN(fd); read(fd, &h.magic, sizeof h); if (h.length == 0) close(fd);
}
void varying_length(size_t n) /* expect fd violated */ {
  struct header h = {0}; OPEN(fd); read(fd, &h.magic, n); if (h.length == 0) close(fd);
}
void by_elements(FILE *in) /* expect fd violated */ {
  struct tagged t = {0}; OPEN(fd); fread(t.tag, 4, 2, in); if (t.length == 0) close(fd);
}
void only_the_member(void) /* expect fd verified */ {
  struct header h = {0}; OPEN(fd); read(fd, &h.magic, sizeof h.magic); if (h.length == 0) close(fd);
}
void within_a_buffer(size_t n) /* expect fd verified */ {
  struct tagged t = {0}; OPEN(fd); read(fd, t.tag, n); if (t.length == 0) close(fd);
}
void larger_in_union(int s) /* expect fd violated */ {
  union address a = {.six = {0}}; socklen_t n = sizeof a;
  OPEN(fd); getpeername(s, &a.any, &n); if (a.six.sin6_scope_id == 0) close(fd);
}
void room_after_header(void) /* expect fd violated */ {
  struct { struct file_handle head; int room; } h = {{4}, 0}; int mount;
  OPEN(fd); name_to_handle_at(fd, "b", &h.head, &mount, 0); if (h.room == 0) close(fd);
}
void cloned_when_closed(int target) /* expect fd violated */ { OPEN(fd); close(fd); ioctl(target, FICLONE, fd); }
