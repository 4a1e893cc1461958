// The steps of an iterator share a lock, and its place says who holds it.
#include <pthread.h>
struct row { struct row *next; };
struct walk { int stage, whole; struct row *at; };
static pthread_mutex_t rows;
static struct row *first;
int cells;
void note(struct walk *);

struct row *advances(struct walk *w) /* expect mutex quiet */ {
  if (w->stage == 0) {
    pthread_mutex_lock(&rows);
    w->stage = 1;
    return w->at = first;
  }
  if (w->at->next) return w->at = w->at->next;
  pthread_mutex_unlock(&rows);
  w->stage = 2;
  return 0;
}

// Nothing tells a later call what this one has done.
int tests_two_flags(struct walk *w) /* expect mutex violated */ {
  if (w->stage) pthread_mutex_lock(&rows);
  cells++;
  if (w->whole) pthread_mutex_unlock(&rows);
  return 0;
}

// The last step looks its lock up anew.
struct shelf { pthread_mutex_t guard; int items; };
struct shelf *shelf_of(struct walk *);
static int opens(struct shelf *s) /* expect mutex quiet */ {
  pthread_mutex_lock(&s->guard);
  return s->items++;
}
static void closes(struct walk *w) /* expect mutex quiet */ {
  note(w);
  pthread_mutex_unlock(&shelf_of(w)->guard);
}
const struct { int (*open)(struct shelf *); void (*close)(struct walk *); } steps = {opens, closes};
void adds(struct shelf *s) { pthread_mutex_lock(&s->guard); s->items++; pthread_mutex_unlock(&s->guard); }
void takes(struct shelf *s) { pthread_mutex_lock(&s->guard); s->items--; pthread_mutex_unlock(&s->guard); }
void clears(struct shelf *s) { pthread_mutex_lock(&s->guard); s->items = 0; pthread_mutex_unlock(&s->guard); }
