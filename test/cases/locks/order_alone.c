// Code that cannot run side by side has no cycle.
#include <pthread.h>

static pthread_mutex_t a, b;
static void forwards(void) { pthread_mutex_lock(&a); pthread_mutex_lock(&b); pthread_mutex_unlock(&b); pthread_mutex_unlock(&a); }
static void backwards(void) { pthread_mutex_lock(&b); pthread_mutex_lock(&a); pthread_mutex_unlock(&a); pthread_mutex_unlock(&b); }

int main(void) /* expect lock_order verified */ { forwards(); backwards(); }
