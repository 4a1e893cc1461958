// Function pointers, tables, callbacks and recursion.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct tree { struct tree *left, *right; pthread_mutex_t lock; int fd; };
struct ops { int (*finish)(int); };
int more(void);
static inline int keep(int fd) { return fd < 0; }

void matching_closer(int piped) /* expect stdio verified */ {
  FILE *(*start)(const char *, const char *) = piped ? popen : fopen;
  int (*finish)(FILE *) = piped ? pclose : fclose;
  FILE *f = start("a", "r");
  if (f) finish(f);
}

void mismatched_closer(int piped) /* expect stdio violated */ {
  FILE *f = (piped ? popen : fopen)("a", "r");
  if (f) fclose(f); /* here */
}

static const struct ops closing = {close};
void constant_table(void) /* expect fd verified */ { closing.finish(open("a", O_RDONLY)); }

int (*finish_hook)(int) = close;
void replaceable_hook(void) /* expect fd unproved */ { finish_hook(open("a", O_RDONLY)); }

void unknown_callback(void (*visit)(int)) /* expect fd inconclusive */ {
  int fd = open("a", O_RDONLY);
  if (fd >= 0) visit(fd);
}

static void with_file(int (*visit)(int)) { int fd = open("a", O_RDONLY); if (fd >= 0) { visit(fd); close(fd); } }
void callback_borrows(void) /* expect fd verified */ { with_file(fsync); }

static void with_descriptor(int (*visit)(int)) { int fd = open("a", O_RDONLY); if (fd >= 0) { visit(fd); close(fd); } }
void callback_closes(void) /* expect fd violated */ { with_descriptor(close); }

void locks_down_a_tree(struct tree *t) /* expect mutex verified */ {
  if (!t) return;
  pthread_mutex_lock(&t->lock);
  locks_down_a_tree(t->left);
  locks_down_a_tree(t->right);
  pthread_mutex_unlock(&t->lock);
}

void recurses_while_locked(struct tree *t, int n) /* expect mutex violated */ {
  pthread_mutex_lock(&t->lock);
  if (n) recurses_while_locked(t, n - 1);
  pthread_mutex_unlock(&t->lock);
}

void includes_files(int depth) /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  while (fgetc(f) == '#') includes_files(depth + 1);
  fclose(f);
}

static void parse(int depth) {
  FILE *f = fopen("a", "r");
  if (!f) return;
  if (depth > 8) return;
  if (fgetc(f) == '#') parse(depth + 1);
  fclose(f);
}
void leaks_when_deep(void) /* expect stdio unproved */ { parse(0); }

static void close_at_bottom(int fd, int n) { if (n > 0) close_at_bottom(fd, n - 1); else close(fd); }
void recursion_closes(int n) /* expect fd verified */ { close_at_bottom(open("a", O_RDONLY), n); }

static void close_each_level(int fd, int n) { if (n > 0) close_each_level(fd, n - 1); close(fd); }
void recursion_closes_often(int n) /* expect fd violated */ { close_each_level(open("a", O_RDONLY), n); }

static void rotate(int a, int b, int n) { if (n > 0) rotate(b, a, n - 1); else close(a); }
void recursion_swaps(int n) /* expect fd violated */ { int a = open("a", O_RDONLY), b = open("a", O_RDONLY); rotate(a, b, n); close(b); }

static void mark(int *flag, int n) { if (n > 0) mark(flag, n - 1); else *flag = 1; }
void recursion_sets_a_flag(int n) /* expect fd unproved */ {
  int failed = 0, fd = open("a", O_RDONLY);
  mark(&failed, n);
  if (!failed) close(fd);
}

static int open_retrying(int tries) { int fd = open("a", O_RDONLY); return fd < 0 && tries ? open_retrying(tries - 1) : fd; }
void recursion_opens(int n) /* expect fd verified */ { close(open_retrying(n)); }

static int open_late(int n) { return n > 0 ? open_late(n - 1) : open("a", O_RDONLY); }
void recursion_opens_and_leaks(int n) /* expect fd violated */ { if (n > 0) open_late(n); }

static void *worker(void *f) { fclose(f); return NULL; }
void thread_takes_it(void) /* expect stdio quiet */ {
  pthread_t thread;
  FILE *f = fopen("a", "r");
  if (f && pthread_create(&thread, NULL, worker, f)) fclose(f);
}

static int first_call(void) { static int calls; return calls++ == 0; }
void static_local_changes(void) /* expect fd unproved */ { int fd = open("a", O_RDONLY); if (first_call()) close(fd); }

static void clear(int *flag) { __builtin_memset(flag, 0, sizeof *flag); }
void callee_clears_by_memset(int *owned) /* expect fd unproved */ { int fd = open("a", O_RDONLY); *owned = 1; clear(owned); if (*owned) close(fd); }

static int cancelled;
static void cancel(void) { cancelled = 1; }
void run_later(void (*)(void));
void callback_sets_a_flag(void) /* expect fd unproved */ { int fd = open("a", O_RDONLY); cancelled = 0; run_later(cancel); if (!cancelled) close(fd); }

void getopt_changes_a_global(int argc, char **argv) /* expect fd unproved */ { int fd = open("a", O_RDONLY); optind = 1; getopt(argc, argv, "a"); if (optind == 1) close(fd); }

void reads_through_a_vector(struct tree *t) /* expect fd unproved */ { int fd = open("a", O_RDONLY); t->fd = 0; read(fd, (char *)t + 1, sizeof *t - 1); if (!t->fd) close(fd); }

static void reassign(struct ops *o) { o->finish = fsync; }
void table_is_changed(void) /* expect fd violated */ { struct ops o = {close}; reassign(&o); o.finish(open("a", O_RDONLY)); }
