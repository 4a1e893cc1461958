#include <pthread.h>
#include <stdlib.h>

struct node {
  pthread_mutex_t lock;
  struct node *next, *children[2];
};

int count(struct node *node) { /* expect lock_order quiet */
  int total = 1;
  pthread_mutex_lock(&node->lock);
  for (int i = 0; i < 2; i++)
    if (node->children[i])
      total += count(node->children[i]);
  pthread_mutex_unlock(&node->lock);
  return total;
}

struct entry {
  pthread_mutex_t lock;
  struct entry *next;
};
static pthread_mutex_t registry = PTHREAD_MUTEX_INITIALIZER;
static struct entry *first;

// No other thread can reach the entry until the registry has been taken.
void add(void) { /* expect lock_order quiet */
  struct entry *entry = calloc(1, sizeof *entry);
  if (!entry)
    return;
  pthread_mutex_init(&entry->lock, NULL);
  pthread_mutex_lock(&entry->lock);
  pthread_mutex_lock(&registry);
  entry->next = first;
  first = entry;
  pthread_mutex_unlock(&registry);
  pthread_mutex_unlock(&entry->lock);
}

void visit(void) { /* expect lock_order quiet */
  pthread_mutex_lock(&registry);
  if (first) {
    pthread_mutex_lock(&first->lock);
    pthread_mutex_unlock(&first->lock);
  }
  pthread_mutex_unlock(&registry);
}
