// Nothing shows whether the lookup gives its object locked.
#include <pthread.h>
struct room { pthread_mutex_t door; };
struct room *room_named(const char *name);

void leaves(const char *name) /* expect mutex inconclusive */ { pthread_mutex_unlock(&room_named(name)->door); }
