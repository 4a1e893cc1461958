// The events pair up by their spelling on every path, and not by their objects.
#include <pthread.h>
#include <stdlib.h>
struct node { pthread_mutex_t lock; int value; };
static pthread_mutex_t locks[2], first, second, *chosen;
static int uses;

void moves_on(void) /* expect mutex violated */ {
  pthread_mutex_t *lock = &first;
  pthread_mutex_lock(lock);
  lock = &second;
  uses++;
  pthread_mutex_unlock(lock);
}

static void choose_second(void) { chosen = &second; }
void callee_moves_on(void) /* expect mutex inconclusive */ {
  chosen = &first;
  pthread_mutex_lock(chosen);
  choose_second();
  uses++;
  pthread_mutex_unlock(chosen);
}

void counts_on(void) /* expect mutex inconclusive */ {
  int index = 0;
  pthread_mutex_lock(&locks[index]);
  index++;
  uses++;
  pthread_mutex_unlock(&locks[index]);
}

static int value_of(struct node *node) {
  pthread_mutex_lock(&node->lock);
  int value = node->value;
  pthread_mutex_unlock(&node->lock);
  return value;
}
void calls_under_lock(struct node *node) /* expect mutex violated */ {
  pthread_mutex_lock(&node->lock);
  value_of(node);
  pthread_mutex_unlock(&node->lock);
}

void frees_under_lock(void) /* expect mutex violated */ {
  struct node *node = calloc(1, sizeof *node);
  pthread_mutex_lock(&node->lock);
  free(node);
  pthread_mutex_unlock(&node->lock);
}

void recurses_under_lock(int depth) /* expect mutex violated */ {
  pthread_mutex_lock(&first);
  if (depth) recurses_under_lock(depth - 1);
  pthread_mutex_unlock(&first);
}
