// What a helper is passed, and under which gate, is not known where its caller is given up.
// options: budget=300
#include <pthread.h>

struct node { pthread_mutex_t lock; struct node *parent; int size; };
pthread_mutex_t gate;
int more(void);

static void both(struct node *first, struct node *second) {
  pthread_mutex_lock(&first->lock);
  pthread_mutex_lock(&second->lock);
  pthread_mutex_unlock(&second->lock);
  pthread_mutex_unlock(&first->lock);
}

#define TEN(step) step step step step step step step step step step
void gated(struct node *a, struct node *b) /* expect lock_order quiet */ {
  TEN(TEN(if (more()) a->size++;))
  pthread_mutex_lock(&gate);
  both(a, b);
  pthread_mutex_unlock(&gate);
}
