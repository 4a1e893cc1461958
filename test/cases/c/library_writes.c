// What a library may leave, move or wipe in the memory that it is given.
#include <fcntl.h>
#include <mntent.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void poll_keeps_descriptor(int fd) /* expect fd unproved */ {
  struct pollfd watched = {fd, POLLIN};
  poll(&watched, 1, 0);
  close(watched.fd);
  close(fd);
}

void wipes_some(size_t count) /* expect stdio unproved */ {
  FILE *streams[2] = {fopen("a", "r")};
  memset(streams, 0, count);
  if (streams[0]) fclose(streams[0]);
}

static pthread_mutex_t one, two;
int by_rank(const void *, const void *);
void sorts_locks(void) /* expect mutex unproved */ {
  pthread_mutex_t *locks[] = {&one, &two};
  qsort(locks, 2, sizeof *locks, by_rank);
  pthread_mutex_lock(locks[0]);
  pthread_mutex_unlock(&one);
}

void table_takes_descriptor(void) /* expect fd unproved */ {
  FILE *table = setmntent("a", "r");
  if (!table) return;
  int fd = fileno(table);
  endmntent(table);
  fsync(fd);
}

pthread_mutex_t *lock_of(int key) __attribute__((pure));
void unlocks_an_answer_twice(int key) /* expect mutex unproved */ {
  pthread_mutex_t *m = lock_of(key);
  pthread_mutex_lock(m);
  pthread_mutex_unlock(m);
  pthread_mutex_unlock(m);
}
