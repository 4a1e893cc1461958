// Two events with no choice between them are wrong however they are reached,
// also where no path to them is found.
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

struct conn { pthread_mutex_t lock; int fd, state; };
void update(struct conn *c);

int closes_on_the_way_out(struct conn *c) /* expect fd violated */ {
  int fd = dup(c->fd);
  if (fd < 0) return -1;
  c->state = 0;
  update(c);
  if (c->state == 1) {
    close(fd);
    goto out;
  }
  c->state = 2;
out:
  if (fd >= 0) close(fd); /* here */
  return 0;
}

int forgets_it_first(struct conn *c) /* expect fd verified */ {
  int fd = dup(c->fd);
  if (fd < 0) return -1;
  update(c);
  if (c->state == 1) {
    close(fd);
    fd = -1;
    goto out;
  }
out:
  if (fd >= 0) close(fd);
  return 0;
}

static void release(struct conn *c) { pthread_mutex_unlock(&c->lock); }
void unlocks_twice(struct conn *c) /* expect mutex violated */ {
  pthread_mutex_lock(&c->lock);
  c->state = 0;
  update(c);
  if (c->state == 1) {
    release(c);
    release(c); /* here */
    return;
  }
  release(c);
}

// A flag decides between the two, and the start of the function sets it.
void flag_between(struct conn *c, va_list streams) /* expect stdio unproved */ {
  FILE *f = va_arg(streams, FILE *);
  int early = c->state;
  if (early) fclose(f);
  if (!early) fclose(f);
}

// The new descriptors take the places of the standard ones.
void detaches(void) /* expect fd quiet */ {
  close(0);
  close(1);
  open("/dev/null", O_RDWR);
  open("/dev/null", O_RDWR);
}

void may_be_locked_between(struct conn *c) /* expect mutex quiet */ {
  pthread_mutex_lock(&c->lock);
  pthread_mutex_unlock(&c->lock);
  update(c);
  pthread_mutex_unlock(&c->lock);
}

void may_be_opened_between(struct conn *c) /* expect fd quiet */ {
  close(c->fd);
  update(c);
  close(c->fd);
}
