// A search keeps the lock of the entry that it finds, and does not say which that is.
#include <pthread.h>

struct entry { int fd; struct entry *next; pthread_mutex_t lock; };
int search_keeps_lock(struct entry *n, int fd) /* expect mutex violated */ {
  for (; n; n = n->next) {
    pthread_mutex_lock(&n->lock);
    if (n->fd == fd) return -1;
    pthread_mutex_unlock(&n->lock);
  }
  return 0;
}
