// Everyday code that is right, each beside a fault of the same shape.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/queue.h>
#include <unistd.h>

void registers(int set) /* expect fd quiet */ {
  int fd = dup(0);
  struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
  if (fd >= 0 && epoll_ctl(set, EPOLL_CTL_ADD, fd, &event) < 0) close(fd);
}
void registers_a_number(int set) /* expect fd violated */ {
  int fd = dup(0);
  struct epoll_event event = {.events = EPOLLIN, .data.u32 = 7};
  if (fd >= 0 && epoll_ctl(set, EPOLL_CTL_ADD, fd, &event) < 0) close(fd);
}

void closes_the_ready(int set) /* expect fd quiet */ {
  struct epoll_event events[8];
  for (;;)
    for (int i = 0, count = epoll_wait(set, events, 8, -1); i < count; i++) close(events[i].data.fd);
}
void closes_the_ready_twice(int set) /* expect fd violated */ {
  struct epoll_event event;
  if (epoll_wait(set, &event, 1, -1) == 1) { close(event.data.fd); close(event.data.fd); }
}

static int truncates(int fd) { if (ftruncate(fd, 0) == 0) return 0; int error = errno; close(fd); return -error; }
int fails_by_errno(int fd) /* expect fd quiet */ { return truncates(fd) < 0 ? -1 : close(fd); }
int tests_the_wrong_sign(int fd) /* expect fd violated */ { return truncates(fd) > 0 ? -1 : close(fd); }
void clears_errno(const char *text) /* expect fd violated */ { int fd = dup(0); errno = 0; strtol(text, 0, 0); if (errno) close(fd); }

int fail(void);
static int sets_up(int fd) { if (ftruncate(fd, 0) == 0) return 0; close(fd); return fail(); }
int fails_by_helper(int fd) /* expect fd quiet */ { return sets_up(fd) < 0 ? -1 : close(fd); }
int ignores_the_failure(int fd) /* expect fd violated */ { sets_up(fd); return close(fd); }

enum kind { First, Second };
void covers_all(enum kind kind) /* expect fd quiet */ { int fd = dup(0); switch (kind) { case First: case Second: close(fd); } }
void covers_one(enum kind kind) /* expect fd violated */ { int fd = dup(0); switch (kind) { case First: close(fd); case Second:; } }

void redirects(int target) /* expect fd quiet */ { int fd = dup(0); if (fd >= 0 && fd != target) { dup2(fd, target); close(fd); } }
void to_input(void) /* expect fd quiet */ { int fd = dup(3); if (fd != 0) { dup2(fd, 0); close(fd); } }
void takes_zero_for_failure(void) /* expect fd violated */ { int fd = dup(3); if (fd) close(fd); }
void opens_below(int root, const char *name) /* expect fd quiet */ { int fd = name ? openat(root, name, 0) : root; if (fd != root) close(fd); }

struct entry { TAILQ_ENTRY(entry) link; int fd; };
TAILQ_HEAD(entries, entry);
void drains(struct entries *all) /* expect fd quiet */ {
  for (struct entry *first; (first = TAILQ_FIRST(all));) { TAILQ_REMOVE(all, first, link); close(first->fd); }
}
void never_advances(struct entries *all) /* expect fd violated */ { while (TAILQ_FIRST(all)) close(TAILQ_FIRST(all)->fd); }

struct queue { pthread_mutex_t lock; pthread_cond_t filled; int count; };
void waits_for_its_caller(struct queue *queue) /* expect mutex quiet */ { while (!queue->count) pthread_cond_wait(&queue->filled, &queue->lock); }

void die(const char *), complain(const char *);
void dies(int fd) /* expect fd quiet */ { if (ftruncate(fd, 0)) { close(fd); die("a"); } if (fsync(fd)) die("b"); close(fd); }
void goes_on(int fd) /* expect fd violated */ { complain("a"); if (ftruncate(fd, 0)) { close(fd); complain("b"); } close(fd); }

void three_results(char *text) /* expect fd verified */ {
  int fd = dup(0);
  if (fd < 0) return;
  long count = read(fd, text, 1);
  if (count == -1 || count == 0 || count > 0) close(fd);
}
