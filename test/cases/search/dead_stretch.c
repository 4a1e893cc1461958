// With little budget the count is not worked out, and that must not become a warning.
// options: budget=300
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void behind_a_count(unsigned char start) { /* expect mutex quiet */
  unsigned long count = start;
  for (unsigned char i = 254; i != 1; i++) count++;
  if (count > 1000) {
    pthread_mutex_lock(&lock);
    pthread_mutex_lock(&lock);
  }
}
