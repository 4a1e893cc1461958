// A function that the user's pattern names must do what the pattern says.
#include <pathverify.h>
#include <pthread.h>
PV_RULES(extend mutex(m) { event lock: enter(m) | enter_sometimes(m); });
int crowded(void);

void enter(pthread_mutex_t *m) /* expect mutex verified */ { pthread_mutex_lock(m); }
void enter_sometimes(pthread_mutex_t *m) /* expect mutex violated */ { if (!crowded()) pthread_mutex_lock(m); }

void trusts(pthread_mutex_t *m) /* expect mutex verified */ { enter(m); pthread_mutex_unlock(m); }
void is_misled(pthread_mutex_t *m) /* expect mutex unproved */ { enter_sometimes(m); pthread_mutex_unlock(m); }
