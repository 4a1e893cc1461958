// A library may run its callback under the lock.
#include <pthread.h>
#include <stdlib.h>
#define L pthread_mutex_lock
#define U pthread_mutex_unlock
pthread_mutex_t a4, b4;
static int cmp(const void *x, const void *y) { L(&b4); U(&b4); return 0; }
void p4(int *v) /* expect lock_order unproved */ { L(&a4); qsort(v, 4, 4, cmp); U(&a4); }
void q4(void) /* expect lock_order unproved */ { L(&b4); L(&a4); U(&a4); U(&b4); }
