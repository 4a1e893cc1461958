// Locks, handles and flags that a whole run reaches through its own pointers.
#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>

#define LOCK pthread_mutex_lock
#define UNLOCK pthread_mutex_unlock
typedef pthread_mutex_t Mutex;

struct node { Mutex *lock; FILE *file; struct node *next; };
static Mutex first, second, *current, *table[2];
static Mutex *const fixed[2] = {&first, &second};
static struct node head, tail, *context;
static FILE *files[2];

static void choose_second(Mutex **lock) { *lock = &second; }
static void look(int *value) {}

PV_ENTRY void setter_changes_a_global(void) /* expect mutex violated */ {
  current = &first;
  LOCK(current);
  choose_second(&current);
  UNLOCK(current);
}

PV_ENTRY void setter_fills_a_local(void) /* expect mutex violated */ {
  Mutex *lock;
  choose_second(&lock);
  UNLOCK(lock);
}

PV_ENTRY void two_links_away(void) /* expect mutex violated */ {
  tail.lock = &first;
  head.next = &tail;
  LOCK(head.next->lock);
}

PV_ENTRY void two_links_away_and_back(void) /* expect mutex verified */ {
  tail.lock = &first;
  head.next = &tail;
  LOCK(head.next->lock);
  UNLOCK(&first);
}

PV_ENTRY void copied_structure(void) /* expect mutex violated */ {
  head.lock = &first;
  tail = head;
  LOCK(tail.lock);
}

PV_ENTRY void table_is_overwritten(int i) /* expect mutex unproved */ {
  table[0] = table[1] = &first;
  LOCK(table[0]);
  table[i & 1] = &second;
  UNLOCK(table[0]);
}

PV_ENTRY void picked_from_a_table(int i) /* expect mutex unproved */ { UNLOCK(fixed[i & 1]); }

PV_ENTRY void context_is_set_first(void) /* expect stdio violated */ {
  context = &head;
  if (!(head.file = fopen("a", "r"))) return;
  fclose(context->file);
  fclose(head.file);
}

PV_ENTRY void stored_two_stars_away(void) /* expect stdio violated */ {
  FILE *file = NULL, **one = &file, ***two = &one;
  **two = fopen("a", "r");
}

PV_ENTRY void global_element_is_dropped(int i) /* expect stdio unproved */ {
  files[i & 1] = fopen("a", "r");
  files[0] = files[1] = NULL;
}

PV_ENTRY void flag_behind_a_table(int i) /* expect mutex unproved */ {
  int x = 0, y = 0, *flags[2] = {&x, &y};
  *flags[i & 1] = 1;
  if (x) UNLOCK(&first);
}

PV_ENTRY void element_may_change(int n, int i) /* expect mutex unproved */ {
  int values[2] = {n, n};
  values[i & 1] = 0;
  if (values[0] != n) UNLOCK(&first);
}

PV_ENTRY void all_elements_agree(unsigned i) /* expect mutex quiet */ {
  int values[2] = {0, 0};
  if (values[i & 1]) UNLOCK(&first);
}

PV_ENTRY void callee_only_looks(void) /* expect mutex verified */ {
  int x = 1;
  look(&x);
  if (x != 1) UNLOCK(&first);
}

PV_ENTRY void step_grows(void) /* expect mutex quiet */ {
  int sum = 0;
  for (int i = 0; i < 4; i++) sum += i;
  if (sum != 6) UNLOCK(&first);
}

static void closes_stream(FILE *stream) { fclose(stream); }
static void writes_to_stream(FILE *stream) { fputs("x", stream); }
void runs_on_stream(void (*callback)(FILE *), FILE *stream);

void closes_after_a_closing_callback(void) /* expect stdio unproved */ {
  FILE *stream = fopen("a", "w");
  if (!stream) return;
  runs_on_stream(closes_stream, stream);
  fclose(stream);
}

void closes_after_a_writing_callback(void) /* expect stdio verified */ {
  FILE *stream = fopen("a", "w");
  if (!stream) return;
  runs_on_stream(writes_to_stream, stream);
  fclose(stream);
}

struct channel { int threads; pthread_mutex_t cache, bounce; };
static pthread_mutex_t *mutex_of(struct channel *c, int kind) {
  if (c->threads) switch (kind) { case 0: return &c->cache; case 1: return &c->bounce; }
  return NULL;
}
static void lock_kind(struct channel *c, int kind) { pthread_mutex_t *m = mutex_of(c, kind); if (m) pthread_mutex_lock(m); }
static void unlock_kind(struct channel *c, int kind) { pthread_mutex_t *m = mutex_of(c, kind); if (m) pthread_mutex_unlock(m); }
static void bounces(struct channel *c) { lock_kind(c, 1); unlock_kind(c, 1); }

void accessor_gives_another_member(struct channel *c) /* expect mutex verified */ { lock_kind(c, 0); bounces(c); unlock_kind(c, 0); }
void accessor_gives_the_same_member(struct channel *c) /* expect mutex violated */ { lock_kind(c, 1); bounces(c); unlock_kind(c, 1); }

typedef void (*any_function)(void);
static int lock_with(pthread_mutex_t *m) { return pthread_mutex_lock(m); }
static long measure(const char *name, int limit) { return name ? limit : 0; }
static any_function services[] = {(any_function)lock_with, (any_function)measure};

void cast_picks_the_quiet_type(pthread_mutex_t *m, int which) /* expect mutex verified */ {
  pthread_mutex_lock(m);
  ((long (*)(const char *, int))services[which])((const char *)m, 1);
  pthread_mutex_unlock(m);
}

void cast_picks_the_locking_type(pthread_mutex_t *m, int which) /* expect mutex unproved */ {
  pthread_mutex_lock(m);
  ((int (*)(pthread_mutex_t *))services[which])(m);
  pthread_mutex_unlock(m);
}

static void unlocks(pthread_mutex_t *m) { pthread_mutex_unlock(m); }
static void idles(pthread_mutex_t *m) { (void)m; }
static void (*hook)(pthread_mutex_t *) = idles;
static inline void installs_hook(void) { hook = unlocks; }
static inline void prepares(void) { installs_hook(); }
void prepares_through_inline_functions(void) { prepares(); }

void calls_the_installed_hook(pthread_mutex_t *m) /* expect mutex unproved */ {
  pthread_mutex_lock(m);
  hook(m);
  pthread_mutex_unlock(m);
}
