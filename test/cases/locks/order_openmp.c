// The turns of a parallel loop are threads that are not followed.
// flags: -fopenmp
#include <pthread.h>

#define NEST(a, b) { pthread_mutex_lock(&a); pthread_mutex_lock(&b); pthread_mutex_unlock(&b); pthread_mutex_unlock(&a); }
static pthread_mutex_t a, b;

int main(void) /* expect lock_order inconclusive */ {
#pragma omp parallel for
  for (int i = 0; i < 2; i++)
    if (i) NEST(a, b) else NEST(b, a)
}
