// Another file sets one of these mutexes up, and may make it recursive.
#include "set_up_elsewhere.h"
int count;

static void adds(Reentrant &m) { pthread_mutex_lock(&m.raw); count++; pthread_mutex_unlock(&m.raw); }
static void adds(Plain &m) { pthread_mutex_lock(&m.raw); count++; pthread_mutex_unlock(&m.raw); }

void nests(Reentrant &m) /* expect mutex inconclusive */ /* when linked violated */ {
  pthread_mutex_lock(&m.raw);
  adds(m);
  pthread_mutex_unlock(&m.raw);
}

void nests_plain(Plain &m) /* expect mutex violated */ {
  pthread_mutex_lock(&m.raw);
  adds(m);
  pthread_mutex_unlock(&m.raw);
}

void forgets(Reentrant &m) /* expect mutex violated */ {
  pthread_mutex_lock(&m.raw);
  count++;
  pthread_mutex_lock(&m.raw);
  count--;
  pthread_mutex_unlock(&m.raw);
}
