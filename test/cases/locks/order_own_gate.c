// An outer lock that each thread has for itself keeps no other out.
#include <pthread.h>

#define NEST(a, b) pthread_mutex_lock(&a); pthread_mutex_lock(&b); pthread_mutex_unlock(&b); pthread_mutex_unlock(&a)
static pthread_mutex_t a, b;
static _Thread_local pthread_mutex_t own;

void forwards(void) /* expect lock_order violated */ { pthread_mutex_lock(&own); NEST(a, b); pthread_mutex_unlock(&own); }
void backwards(void) /* expect lock_order violated */ { pthread_mutex_lock(&own); NEST(b, a); pthread_mutex_unlock(&own); }
