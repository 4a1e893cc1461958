// Every function that takes the lock ends in one call of another file, and none releases it after that.
#include <pthread.h>
pthread_mutex_t routes;
int count;
void flush_and_leave(void), log_count(void);

void adds(void) /* expect mutex quiet */ { pthread_mutex_lock(&routes); count++; flush_and_leave(); }
void takes(void) /* expect mutex quiet */ { pthread_mutex_lock(&routes); count--; flush_and_leave(); }
void moves(void) /* expect mutex quiet */ { adds(); takes(); }

void shows(void) /* expect mutex verified */ { pthread_mutex_lock(&routes); log_count(); pthread_mutex_unlock(&routes); }
void shows_twice(void) /* expect mutex violated */ {
  pthread_mutex_lock(&routes);
  log_count();
  pthread_mutex_lock(&routes);
  log_count();
  pthread_mutex_unlock(&routes);
}
