// A library may keep a handle, a buffer or a function, and come back to it in a later call.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

static FILE *opened(void) { FILE *f = fopen("/dev/null", "r"); if (!f) abort(); return f; }
static int by_address(const void *a, const void *b) { return a < b ? -1 : a > b; }
static void closer(void *file) { fclose(file); }

void in_tree(void) { void *root = 0; FILE *f = opened(); tsearch(f, &root, by_address); fclose(f); tdestroy(root, closer); } /* expect stdio unproved */
void under_key(void) { pthread_key_t key; FILE *f = opened(); pthread_key_create(&key, closer); pthread_setspecific(key, f); fclose(f); } /* expect stdio unproved */

static void watch(int poller, int fd) {
  struct epoll_event event = {EPOLLIN, {.fd = fd}};
  epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event);
}
void watched(int poller) { int fd = dup(0); watch(poller, fd); close(fd); } /* expect fd verified */
void polled(int poller) { /* expect fd unproved */
  int fd = dup(0);
  struct epoll_event event;
  watch(poller, fd);
  if (epoll_wait(poller, &event, 1, -1) == 1) close(event.data.fd);
  close(fd);
}
void as_text(void) { char text[16]; int fd = dup(0); snprintf(text, sizeof text, "%d", fd); close(fd); close(atoi(text)); } /* expect fd unproved */

void buffered(FILE *f) { char b[8]; setvbuf(stdout, b, _IOFBF, 8); b[0] = 0; putchar('x'); if (b[0]) fclose(f); fclose(f); } /* expect stdio unproved */
void as_number(FILE *f) { int n = 0; ioctl(0, FIONREAD, (uintptr_t)&n); if (n) fclose(f); fclose(f); } /* expect stdio unproved */
void nested(FILE *f, int s) { /* expect stdio unproved */
  int n = 0;
  struct iovec part = {&n, sizeof n};
  struct mmsghdr message = {{.msg_iov = &part, .msg_iovlen = 1}};
  recvmmsg(s, &message, 1, 0, 0);
  if (n) fclose(f);
  fclose(f);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void count(int unused) { pthread_mutex_lock(&lock); pthread_mutex_unlock(&lock); }
static ssize_t counted_write(void *cookie, const char *bytes, size_t n) { count(0); return n; }

void flushed_under_lock(void) { /* expect mutex unproved */
  FILE *f = fopencookie(0, "w", (cookie_io_functions_t){.write = counted_write});
  if (!f) return;
  pthread_mutex_lock(&lock);
  fflush(f);
  pthread_mutex_unlock(&lock);
  fclose(f);
}

void hook(void (*)(void));
#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define TWENTY(X) FOUR(X, 1) FOUR(X, 2) FOUR(X, 3) FOUR(X, 4) FOUR(X, 5)
#define DEFINE(n) static void idle##n(void) {}
#define HOOK(n) hook(idle##n);
TWENTY(DEFINE)
void one_handler_of_many(void) { TWENTY(HOOK) signal(SIGINT, count); count(0); } /* expect mutex unproved */
