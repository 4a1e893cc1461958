// A function that is listed in `.init_array` runs before `main`.
#include <pthread.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static void shuts(void) { pthread_mutex_lock(&gate); }
__attribute__((section(".init_array"), used)) static void (*listed)(void) = shuts;

int main(void) /* expect mutex violated */ {
  pthread_mutex_lock(&gate);
  pthread_mutex_unlock(&gate);
}
