// Only unseen code calls these. One stop has no plain start, so the start that works may be its other half.
#include <pthread.h>
static pthread_mutex_t events;
static int position, count;

void counts(void) /* expect mutex verified */ { pthread_mutex_lock(&events); count++; pthread_mutex_unlock(&events); }
void clears(void) /* expect mutex verified */ { pthread_mutex_lock(&events); count = 0; pthread_mutex_unlock(&events); }
void names_start(void) /* expect mutex verified */ { pthread_mutex_lock(&events); }
void names_stop(void) /* expect mutex verified */ { pthread_mutex_unlock(&events); }
void formats_start(int at) /* expect mutex quiet */ { pthread_mutex_lock(&events); position = at; }
void formats_stop(void) /* expect mutex verified */ { pthread_mutex_unlock(&events); }
