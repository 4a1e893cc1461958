// Roots with unknown callers, and what unseen functions do with a handle.
#include <errno.h>
#include <fcntl.h>
#include <pathverify.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

PV_RULES(extend stdio(f) { borrows parse(f); takes attach(f) when result == 0; });
// No function releases `latch` for another, so an exit that keeps it has no excuse.
struct store { pthread_mutex_t lock, latch; int size, fd; FILE *log; };
int more(void), parse(FILE *), attach(FILE *);
void inspect(FILE *), report(int);

void borrowed_leaks(void) /* expect stdio violated */ { FILE *f = fopen("a", "r"); if (f) parse(f); }

void borrowed_after_close(FILE *f) /* expect stdio unproved */ { fclose(f); parse(f); fgetc(f); }

void taken_or_closed(void) /* expect stdio verified */ { FILE *f = fopen("a", "r"); if (f && attach(f)) fclose(f); }

void refused_leaks(void) /* expect stdio violated */ { FILE *f = fopen("a", "r"); if (f) attach(f); }

void unseen_use_then_two_closes(FILE *f) /* expect stdio violated */ { inspect(f); fclose(f); fclose(f); }

void leaks_before_handing_over(void) /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (!f || more()) return; /* here */
  inspect(f);
}

void printed_descriptor_leaks(void) /* expect fd violated */ { int fd = open("a", O_RDONLY); printf("%d\n", fd); }

void locks_by_argument(struct store *s, bool on) /* expect mutex verified */ { if (on) pthread_mutex_lock(&s->lock); else pthread_mutex_unlock(&s->lock); }

bool acquires_if_true(struct store *s) /* expect mutex inconclusive */ {
  pthread_mutex_lock(&s->lock);
  if (s->size) return true;
  pthread_mutex_unlock(&s->lock);
  return false;
}

int holds_it_on_failure(struct store *s) /* expect mutex violated */ {
  pthread_mutex_lock(&s->latch);
  if (!s->size) return -EINVAL; /* here */
  pthread_mutex_unlock(&s->latch);
  return 0;
}

int one_success_keeps_it(struct store *s) /* expect mutex violated */ {
  pthread_mutex_lock(&s->lock);
  if (!s->size) return 0; /* here */
  pthread_mutex_unlock(&s->lock);
  return 0;
}

int argument_check_keeps_it(struct store *s, int n) /* expect mutex violated */ {
  pthread_mutex_lock(&s->latch);
  if (n < 0) return -EINVAL; /* here */
  s->size = n;
  pthread_mutex_unlock(&s->latch);
  return 0;
}

void void_argument_check_keeps_it(struct store *s, const char *name) /* expect mutex unproved */ {
  pthread_mutex_lock(&s->lock);
  if (!name) return;
  s->size = *name;
  pthread_mutex_unlock(&s->lock);
}

int unlocks_before_locking(struct store *s) /* expect mutex violated */ {
  int status = -1;
  if (more()) goto out;
  pthread_mutex_lock(&s->lock);
  status = 0;
out:
  pthread_mutex_unlock(&s->lock);
  return status;
}

int forgets_to_retake(struct store *s) /* expect mutex unproved */ {
  pthread_mutex_unlock(&s->lock);
  if (more()) return -1;
  pthread_mutex_lock(&s->lock);
  return 0;
}

void unlocks_the_wrong_one(struct store *a, struct store *b) /* expect mutex quiet */ { pthread_mutex_lock(&a->lock); pthread_mutex_unlock(&b->lock); }

void *cache_hit_keeps_it(struct store *s) /* expect mutex unproved */ {
  pthread_mutex_lock(&s->lock);
  if (s->log) return s->log;
  pthread_mutex_unlock(&s->lock);
  return malloc(1);
}

void closes_if_open(struct store *s) /* expect fd verified */ { if (s->fd != -1) { close(s->fd); s->fd = -1; } }

int closes_on_failure(int fd) /* expect fd quiet */ { if (fsync(fd)) { close(fd); return -1; } return 0; }

int reopens(struct store *s) /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (!f) return -1;
  if (s->log) fclose(s->log);
  s->log = f;
  return 0;
}

void local_mutex_stays_locked(void) /* expect mutex violated */ { pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; pthread_mutex_lock(&m); }

void local_mutex_is_not_held(void) /* expect mutex violated */ { pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; pthread_mutex_unlock(&m); }

int returns_only_the_test(void) /* expect fd violated */ { return open("a", O_RDONLY) >= 0; }

PV_ENTRY void entry_closes_a_parameter(FILE *f) /* expect stdio verified */ { fclose(f); }

static pthread_mutex_t boot_lock = PTHREAD_MUTEX_INITIALIZER;
PV_ENTRY void entry_ends_locked(void) /* expect mutex violated */ { pthread_mutex_lock(&boot_lock); }

int verbose;
PV_ENTRY void entry_ignores_initial_values(FILE *f) /* expect stdio violated */ { if (verbose) fclose(f); fclose(f); }

static int debugging;
void debug(void) { debugging = 1; }
int main(void) /* expect stdio verified */ { FILE *f = fopen("a", "r"); if (!f) return 1; if (debugging) fclose(f); return fgetc(f); }

int some_failure_keeps_it(struct store *s) /* expect mutex unproved */ {
  pthread_mutex_lock(&s->lock);
  if (more()) { pthread_mutex_unlock(&s->lock); return -1; }
  if (more()) return -2;
  return 0;
}

int status_variable_keeps_it(struct store *s) /* expect mutex unproved */ {
  pthread_mutex_lock(&s->lock);
  int status = more();
  if (status == 0) return status;
  s->size++;
  pthread_mutex_unlock(&s->lock);
  return more();
}

int early_success_keeps_it(struct store *s) /* expect mutex unproved */ {
  pthread_mutex_lock(&s->lock);
  if (!s->size) return 0;
  int status = more();
  pthread_mutex_unlock(&s->lock);
  return status;
}

int passes_on_the_status(struct store *s) /* expect mutex inconclusive */ { pthread_mutex_lock(&s->lock); int status = more(); if (status) pthread_mutex_unlock(&s->lock); return status; }

int reports_through_an_output(struct store *s, bool *locked) /* expect mutex quiet */ {
  *locked = pthread_mutex_trylock(&s->lock) == 0;
  return 0;
}

struct store *returns_it_locked(struct store *s) /* expect mutex verified */ { pthread_mutex_lock(&s->lock); if (s->size) return s; pthread_mutex_unlock(&s->lock); return NULL; }

int stores_a_closed_descriptor(struct store *s) /* expect fd quiet */ { s->fd = open("a", O_RDONLY); if (more()) { close(s->fd); return -1; } return 0; }
