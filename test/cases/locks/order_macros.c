// Locks whose macros lead through a table of functions to those of the library.
#include <pathverify.h>
#include <pthread.h>
PV_RULES(extend mutex_recursive(m) { event lock: LOCK(m); event unlock: UNLOCK(m); });
struct table { int (*lock)(void *), (*unlock)(void *); } table;
static int take(void *lock) { return pthread_mutex_lock(lock); }
static int give(void *lock) { return pthread_mutex_unlock(lock); }
void install(struct table *chosen) { table = *chosen; }
void use_threads(void) { struct table own = {take, give}; install(&own); }
#define LOCK(m) do { if (m) table.lock(m); } while (0)
#define UNLOCK(m) do { if (m) table.unlock(m); } while (0)
void *first, *second, *third, *fourth;

void forwards(void) /* expect lock_order violated */ { LOCK(first); LOCK(second); UNLOCK(second); UNLOCK(first); }
void backwards(void) /* expect lock_order violated */ { LOCK(second); LOCK(first); UNLOCK(first); UNLOCK(second); }
void nests(void) { LOCK(third); LOCK(fourth); UNLOCK(fourth); UNLOCK(third); }
void takes_in_turn(void) /* expect lock_order quiet */ { LOCK(fourth); UNLOCK(fourth); LOCK(third); UNLOCK(third); }
