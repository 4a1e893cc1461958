// Events that depend on bits, fields, arithmetic and errno.
#include <errno.h>
#include <fcntl.h>
#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct job { unsigned flags, locked : 1, mode : 2; int state; };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
int more(void);
void update(int *);

PV_ENTRY void other_bit_changes(unsigned flags) /* expect mutex verified */ {
  if (flags & 1) pthread_mutex_lock(&lock);
  flags |= 4;
  flags &= ~2u;
  if (flags & 1) pthread_mutex_unlock(&lock);
}

PV_ENTRY void same_bit_changes(unsigned flags) /* expect mutex violated */ {
  if (flags & 1) pthread_mutex_lock(&lock);
  flags ^= 3;
  if (flags & 1) pthread_mutex_unlock(&lock);
}

void remembers_in_a_bit(struct job *j) /* expect mutex verified */ {
  j->flags &= ~8u;
  if (j->state) { pthread_mutex_lock(&lock); j->flags |= 8; }
  j->state = 0;
  if (j->flags & 8) pthread_mutex_unlock(&lock);
}

PV_ENTRY void bit_field_truncates(void) /* expect mutex violated */ {
  struct job j = {0};
  int two = 2;
  pthread_mutex_lock(&lock);
  j.locked = two;
  if (j.locked) pthread_mutex_unlock(&lock);
}

PV_ENTRY void neighbouring_bit_field(struct job *j) /* expect mutex verified */ {
  if (j->locked) pthread_mutex_lock(&lock);
  j->mode = 3;
  if (j->locked) pthread_mutex_unlock(&lock);
}

PV_ENTRY void may_alias(struct job *a, struct job *b) /* expect mutex unproved */ {
  if (a->state) pthread_mutex_lock(&lock);
  b->state = 0;
  if (a->state) pthread_mutex_unlock(&lock);
}

PV_ENTRY void narrows(int n) /* expect mutex violated */ {
  char saved = n;
  if (n) pthread_mutex_lock(&lock);
  if (saved) pthread_mutex_unlock(&lock);
}

PV_ENTRY void unsigned_wraps(unsigned a, unsigned b) /* expect mutex violated */ {
  if (a < b) pthread_mutex_lock(&lock);
  if (a + 1 < b + 1) pthread_mutex_unlock(&lock);
}

PV_ENTRY void signed_difference(int a, int b) /* expect mutex verified */ {
  if (a < b) pthread_mutex_lock(&lock);
  if (b - a > 0) pthread_mutex_unlock(&lock);
}

PV_ENTRY void not_a_number(double a, double b) /* expect mutex unproved */ {
  if (a < b) pthread_mutex_lock(&lock);
  if (!(a >= b)) pthread_mutex_unlock(&lock);
}

PV_ENTRY void same_float_test(double timeout) /* expect mutex quiet */ {
  if (timeout > 0) pthread_mutex_lock(&lock);
  if (timeout > 0) pthread_mutex_unlock(&lock);
}

PV_ENTRY void flag_escapes(int flag) /* expect mutex unproved */ {
  update(&flag);
  if (flag) pthread_mutex_lock(&lock);
  more();
  if (flag) pthread_mutex_unlock(&lock);
}

volatile int interrupted;
PV_ENTRY void volatile_flag(void) /* expect mutex unproved */ {
  if (interrupted) pthread_mutex_lock(&lock);
  if (interrupted) pthread_mutex_unlock(&lock);
}

PV_ENTRY void scanned_flag(const char *text) /* expect fd unproved */ {
  int keep = 0, fd = open("a", O_RDONLY);
  sscanf(text, "%d", &keep);
  if (!keep) close(fd);
}

void read_overwrites_flag(void) /* expect fd unproved */ {
  struct job j = {0};
  int fd = open("a", O_RDONLY);
  read(fd, &j, sizeof j);
  if (!j.state) close(fd);
}

void fgets_overwrites_buffer(void) /* expect stdio unproved */ {
  char line[8] = "";
  FILE *f = fopen("a", "r");
  if (!f) return;
  fgets(line, sizeof line, f);
  if (line[0] == '#') return;
  fclose(f);
}

int errno_changes(void) /* expect fd unproved */ {
  int fd = open("a", O_RDONLY);
  errno = 0;
  fsync(fd);
  if (errno) return -1;
  return close(fd);
}

void compares_the_name_twice(const char *path) /* expect stdio quiet */ {
  FILE *f = strcmp(path, "-") ? fopen(path, "r") : stdin;
  if (!f) return;
  if (strcmp(path, "-")) fclose(f);
}

int retries_open(void) /* expect fd verified */ {
  int fd;
  do fd = open("a", O_RDONLY); while (fd == -1 && errno == EINTR);
  return fd == -1 ? -errno : close(fd);
}

void retries_on_stale_errno(void) /* expect fd violated */ {
  int fd;
  do fd = open("a", O_RDONLY); while (errno == EINTR);
  close(fd);
}

void retries_close(int fd) /* expect fd violated */ {
  while (close(fd) == -1 && errno == EINTR) {} /* here */
}

static int open_or_error(int *out) { int fd = open("a", O_RDONLY); if (fd < 0) return -errno; *out = fd; return 0; }
int negated_errno(void) /* expect fd verified */ {
  int fd = -1, status = open_or_error(&fd);
  if (status < 0) return status;
  return close(fd);
}

PV_ENTRY void switch_and_if(int mode) /* expect mutex verified */ {
  switch (mode) { case 1 ... 3: case 7: pthread_mutex_lock(&lock); }
  if ((mode > 0 && mode < 4) || mode == 7) pthread_mutex_unlock(&lock);
}

PV_ENTRY void batches_of_sixteen(int n) /* expect mutex violated */ {
  for (int i = 0; i < n; i++) {
    if (i % 16 == 0) pthread_mutex_lock(&lock);
    if (i % 16 == 15) pthread_mutex_unlock(&lock);
  }
}

PV_ENTRY void late_turn_leaks(void) /* expect mutex unproved */ {
  for (int i = 0; i < 1000; i++) {
    pthread_mutex_lock(&lock);
    if (i == 700) return;
    pthread_mutex_unlock(&lock);
  }
}
