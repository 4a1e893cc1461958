// One function begins work under a lock and another ends it, beside plain users.
#include <pthread.h>
struct page { pthread_mutex_t guard; int used, busy; };
struct page *page_with_room(int size);

void clears(struct page *p) /* expect mutex verified */ { pthread_mutex_lock(&p->guard); p->used = 0; pthread_mutex_unlock(&p->guard); }
void grows(struct page *p) /* expect mutex verified */ { pthread_mutex_lock(&p->guard); p->used++; pthread_mutex_unlock(&p->guard); }
void shrinks(struct page *p) /* expect mutex verified */ { pthread_mutex_lock(&p->guard); p->used--; pthread_mutex_unlock(&p->guard); }

int reserves(int size) /* expect mutex inconclusive */ {
  struct page *p = page_with_room(size);
  pthread_mutex_lock(&p->guard);
  if (!p->busy) return 0;
  pthread_mutex_unlock(&p->guard);
  return -1;
}

void commits(struct page *p, int size) /* expect mutex inconclusive */ {
  p->used += size;
  pthread_mutex_unlock(&p->guard);
}

// To give a lock up for a while is no oddity.
void yields(struct page *p) /* expect mutex quiet */ {
  p->busy = 0;
  pthread_mutex_unlock(&p->guard);
  pthread_mutex_lock(&p->guard);
}
