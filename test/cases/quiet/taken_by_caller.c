// Another file can name this lock, so it may have taken it. To keep two locks is no slip either.
#include <pthread.h>
pthread_mutex_t shared;
int total;

void adds(void) { pthread_mutex_lock(&shared); total++; pthread_mutex_unlock(&shared); }
void takes(void) { pthread_mutex_lock(&shared); total--; pthread_mutex_unlock(&shared); }
void finishes(void) /* expect mutex inconclusive */ { total = 0; pthread_mutex_unlock(&shared); }

struct account { pthread_mutex_t guard; int sum; };
void pays(struct account *a) { pthread_mutex_lock(&a->guard); a->sum--; pthread_mutex_unlock(&a->guard); }
void earns(struct account *a) { pthread_mutex_lock(&a->guard); a->sum++; pthread_mutex_unlock(&a->guard); }
void empties(struct account *a) { pthread_mutex_lock(&a->guard); a->sum = 0; pthread_mutex_unlock(&a->guard); }
void thaws(struct account *a) { pthread_mutex_unlock(&a->guard); }
void freezes(struct account *a) { pthread_mutex_lock(&a->guard); }
void freezes_both(struct account *a, struct account *b) /* expect mutex quiet */ {
  pthread_mutex_lock(&a->guard);
  pthread_mutex_lock(&b->guard);
  total = a->sum + b->sum;
}
