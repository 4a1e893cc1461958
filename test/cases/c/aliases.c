// Handles that move through copies, pointers, arrays, structs and unions.
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

struct pair { FILE *in, *out; };
union slot { FILE *file; void *any; };
int more(void);

void swaps(void) /* expect stdio verified */ {
  FILE *a = fopen("a", "r"), *b = fopen("a", "r");
  while (more()) { FILE *t = a; a = b; b = t; }
  if (a) fclose(a);
  if (b) fclose(b);
}

void swaps_badly(void) /* expect stdio violated */ {
  FILE *a = fopen("a", "r"), *b = fopen("a", "r");
  if (more()) { a = b; b = a; }
  if (a) fclose(a);
  if (b) fclose(b);
}

void picks_a_slot(int which) /* expect stdio verified */ {
  FILE *a = NULL, *b = NULL, **slot = which ? &a : &b;
  *slot = fopen("a", "r");
  if (a) fclose(a);
  if (b) fclose(b);
}

void picks_a_slot_closes_one(int which) /* expect stdio violated */ {
  FILE *a = NULL, *b = NULL, **slot = which ? &a : &b;
  *slot = fopen("a", "r");
  if (a) fclose(a);
}

void copies_a_struct(void) /* expect stdio verified */ {
  struct pair p = {fopen("a", "r"), NULL}, q;
  q = p;
  p = (struct pair){0};
  if (q.in) fclose(q.in);
}

void closes_both_copies(struct pair *p) /* expect stdio violated */ {
  struct pair q = *p;
  fclose(q.in);
  fclose(p->in); /* here */
}

void memcpy_moves(void) /* expect stdio verified */ {
  struct pair p = {fopen("a", "r"), NULL}, q;
  memcpy(&q, &p, sizeof p);
  if (q.in) fclose(q.in);
}

void memcpy_closes_both(struct pair *p) /* expect stdio unproved */ {
  struct pair q;
  memcpy(&q, p, sizeof q);
  fclose(q.in);
  fclose(p->in);
}

void memset_loses(struct pair *p) /* expect stdio violated */ {
  p->in = fopen("a", "r");
  memset(p, 0, sizeof *p);
}

void union_members(void) /* expect stdio verified */ {
  union slot s;
  s.file = fopen("a", "r");
  if (s.any) fclose(s.any);
}

void union_closed_twice(union slot *s) /* expect stdio violated */ {
  fclose(s->file);
  fclose(s->any); /* here */
}

static void finish(void *cookie) { close((int)(intptr_t)cookie); }
void descriptor_as_cookie(void) /* expect fd verified */ {
  int fd = open("a", O_RDONLY);
  if (fd >= 0) finish((void *)(intptr_t)fd);
}

static void drop(void *cookie) { close((int)(intptr_t)cookie); }
void cookie_closed_twice(int fd) /* expect fd violated */ {
  drop((void *)(intptr_t)fd);
  close(fd); /* here */
}

void array_skips_the_first(void) /* expect fd violated */ {
  int fds[3];
  for (int i = 0; i < 3; i++) fds[i] = open("a", O_RDONLY);
  for (int i = 1; i < 3; i++) if (fds[i] >= 0) close(fds[i]);
}

int unwinds_an_array(int *fds, int n) /* expect fd quiet */ {
  for (int i = 0; i < n; i++)
    if ((fds[i] = open("a", O_RDONLY)) < 0) {
      while (i--) close(fds[i]);
      return -1;
    }
  return 0;
}

void large_array_skips_the_last(int n) /* expect fd unproved */ {
  int fds[100];
  if (n > 100) return;
  for (int i = 0; i < n; i++) fds[i] = open("a", O_RDONLY);
  for (int i = 0; i < n - 1; i++) close(fds[i]);
}

void closes_each(int *fds, int n) /* expect fd verified */ {
  for (int i = 0; i < n; i++) close(fds[i]);
}

void closes_each_and_the_first(int *fds, int n) /* expect fd violated */ {
  for (int i = 0; i < n; i++) close(fds[i]);
  close(fds[0]);
}

void closes_each_twice(int *fds, int n) /* expect fd violated */ {
  for (int i = 0; i < n; i++) close(fds[i]);
  for (int i = 0; i < n; i++) close(fds[i]);
}

void reads_the_previous(int *fds, int n, char *c) /* expect fd violated */ {
  for (int i = 0; i < n; i++) {
    if (i > 0) read(fds[i - 1], c, 1);
    close(fds[i]);
  }
}

static struct pair open_pair(void) { return (struct pair){fopen("a", "r"), fopen("a", "r")}; }
void returned_struct(void) /* expect stdio verified */ {
  struct pair p = open_pair();
  if (p.in) fclose(p.in);
  if (p.out) fclose(p.out);
}

static struct pair open_input(void) { return (struct pair){.in = fopen("a", "r")}; }
int returned_struct_dropped(void) /* expect stdio violated */ { return open_input().in != NULL; }

int output_overwritten(FILE **out) /* expect stdio violated */ {
  if (!(*out = fopen("a", "r"))) return -1;
  if (more()) *out = NULL; /* here */
  return 0;
}

void optional_output(FILE **out) /* expect stdio verified */ {
  FILE *f = fopen("a", "r");
  if (out) *out = f; else if (f) fclose(f);
}

void optional_output_leaks(FILE **out) /* expect stdio violated */ {
  FILE *f = fopen("a", "r");
  if (out) *out = f;
}

static FILE *journal;
void global_replaced(void) /* expect stdio violated */ {
  journal = fopen("a", "r");
  if (more()) journal = fopen("a", "r"); /* here */
}

static FILE *cache;
int opens_lazily(void) /* expect stdio verified */ {
  if (!cache && !(cache = fopen("a", "r"))) return -1;
  return fgetc(cache);
}

void closes_unless_equal(FILE *a, FILE *b) /* expect stdio verified */ {
  fclose(a);
  if (a != b) fclose(b);
}

void copied_index(int *fds, int i) /* expect fd violated */ { int j = i; close(fds[i]); close(fds[j]); }

void index_moves_and_returns(int *fds, int i) /* expect fd violated */ { close(fds[i++]); close(fds[i - 1]); }

void pointer_and_index(int *fds, int i) /* expect fd violated */ { int *p = fds + i; close(*p); close(fds[i]); }

void cursor_steps_back(int *p) /* expect fd violated */ { close(*p++); close(p[-1]); }

void appends_without_counting(int *fds, int *count) /* expect fd violated */ { fds[*count] = open("a", O_RDONLY); fds[*count] = open("a", O_RDONLY); }

void always_the_same_slot(int *fds, int n) /* expect fd violated */ { for (int i = 0; i < n; i++) fds[n] = open("a", O_RDONLY); }

void local_array_is_forgotten(int n) /* expect fd unproved */ { int fds[8]; for (int i = 0; i < n && i < 8; i++) fds[i] = open("a", O_RDONLY); }

void variable_array_is_forgotten(int n) /* expect fd unproved */ { int fds[n]; fds[n - 1] = open("a", O_RDONLY); }

void unknown_slot_gets_a_copy(int *fds, int i, int fd) /* expect fd violated */ { fds[i] = fd; close(fd); close(fds[i]); }

void descriptor_in_a_short(void) /* expect fd quiet */ { short fd = open("a", O_RDONLY); close(fd); }

void descriptor_in_an_unsigned(void) /* expect fd verified */ { unsigned fd = open("a", O_RDONLY); if (fd != (unsigned)-1) close(fd); }

void descriptor_in_a_long(void) /* expect fd violated */ { long fd = open("a", O_RDONLY); close(fd); close(fd); }

void descriptor_plus_one(void) /* expect fd quiet */ { int stored = open("a", O_RDONLY) + 1; if (stored) close(stored - 1); }

int highest_descriptor_leaks(void) /* expect fd unproved */ { int fd = open("a", O_RDONLY); fd_set set; FD_ZERO(&set); if (fd >= 0) FD_SET(fd, &set); return 0; }

int too_high_leaks(void) /* expect fd violated */ { int fd = open("a", O_RDONLY); if (fd >= 1024) return -1; return fd; }

void exchanges_atomically(int *slot) /* expect fd verified */ { close(__atomic_exchange_n(slot, open("a", O_RDONLY), __ATOMIC_SEQ_CST)); }

void loses_the_race(int *slot) /* expect fd violated */ { __sync_bool_compare_and_swap(slot, -1, open("a", O_RDONLY)); }

void union_is_overwritten(void) /* expect stdio violated */ { union slot s = {fopen("a", "r")}; s.any = NULL; }

void first_member_cast(struct pair *p) /* expect stdio violated */ { fclose(*(FILE **)p); fclose(p->in); }

void struct_assignment_loses(struct pair *p, struct pair *q) /* expect stdio violated */ { p->in = fopen("a", "r"); *p = *q; }

void elvis(FILE *given) /* expect stdio verified */ { FILE *f = given ?: fopen("a", "r"); if (f && !given) fclose(f); }

void closes_standard_output(void) /* expect stdio violated */ { fclose(stdout); fputs("x", stdout); }

void closes_a_constant_twice(void) /* expect fd violated */ { close(3); close(3); }

void closes_a_range(void) /* expect fd verified */ { for (int fd = 3; fd < 256; fd++) close(fd); }
