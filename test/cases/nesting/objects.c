// One stack for each object, and roots that must leave it as they found it.
#include <pathverify.h>
#include <pthread.h>

PV_RULES(
  property canvas(c) { event save: save(c);  event restore: restore(c);  balanced save/restore; }
  property held { event hold: hold();  event drop: drop(n) times n;  neutral except "begin_*";  balanced hold/drop; });
struct canvas { int depth; struct canvas *parent; };
void save(struct canvas *), restore(struct canvas *), hold(void), drop(int);
int more(void);

void interleaves(struct canvas *a, struct canvas *b) /* expect canvas verified */ { save(a); save(b); restore(a); restore(b); }

void local_is_left_saved(void) /* expect canvas violated */ { struct canvas a, b; save(&a); save(&b); restore(&a); }

void local_is_restored_first(void) /* expect canvas violated */ { struct canvas a; restore(&a); save(&a); }

int error_skips_restore(struct canvas *c) /* expect canvas violated */ {
  save(c);
  if (more()) return -1; /* here */
  restore(c);
  return 0;
}

void twin_loops_on_one(struct canvas *c, int n) /* expect canvas verified */ {
  for (int i = 0; i < n; i++) save(c);
  for (int i = 0; i < n; i++) restore(c);
}

void twin_loops_on_two(int n) /* expect canvas violated */ {
  struct canvas a, b;
  for (int i = 0; i < n; i++) save(&a);
  for (int i = 0; i < n; i++) restore(&b);
}

void saves_ancestors(struct canvas *c) /* expect canvas verified */ { if (c) { save(c); saves_ancestors(c->parent); restore(c); } }

static void alternate(struct canvas *a, struct canvas *b) { save(a); if (more()) { alternate(b, a); restore(b); } else restore(a); }
void recursion_mixes_objects(void) /* expect canvas violated */ { struct canvas a, b; alternate(&a, &b); }

void saves_an_unknown_number(struct canvas *c) /* expect canvas unproved */ { while (more()) save(c); }

void continue_skips_restore(struct canvas *c, int n) /* expect canvas violated */ {
  for (int i = 0; i < n; i++) { save(c); if (more()) continue; restore(c); }
}

void neutral_counter(void) /* expect held verified */ { int n = 0; while (more()) { hold(); n++; } drop(n); }

void neutral_by_argument(int keep) /* expect held violated */ { hold(); if (!keep) drop(1); }

void pops_its_argument(int n) /* expect held violated */ { drop(n); }

void begin_scope(void) /* expect held verified */ { hold(); hold(); }

void begin_and_end(void) /* expect held verified */ { hold(); drop(1); }

void begin_inner(void) { hold(); }
void calls_an_excused_wrapper(void) /* expect held violated */ { begin_inner(); }

void begin_outer(void) { hold(); }
void ends_an_excused_wrapper(void) /* expect held verified */ { begin_outer(); drop(1); }

void neutral_recursion(int n) /* expect held verified */ { hold(); if (n) neutral_recursion(n - 1); drop(1); }

void neutral_recursion_slips(int n) /* expect held violated */ { if (!n) return; hold(); neutral_recursion_slips(n - 1); }

void read_locks_nest(pthread_rwlock_t *l, int n) /* expect mutex verified */ {
  pthread_rwlock_rdlock(l);
  if (n) read_locks_nest(l, n - 1);
  pthread_rwlock_unlock(l);
}

void upgrades_under_a_second_read(pthread_rwlock_t *l) /* expect mutex violated */ {
  pthread_rwlock_rdlock(l);
  pthread_rwlock_rdlock(l);
  pthread_rwlock_unlock(l);
  pthread_rwlock_wrlock(l); /* here */
  pthread_rwlock_unlock(l);
}

void loop_restores_too_often(struct canvas *c) /* expect canvas unproved */ { save(c); while (more()) restore(c); }

static void own_canvas(int n) { struct canvas c; save(&c); if (n > 0) own_canvas(n - 1); restore(&c); }
void one_object_a_level(int n) /* expect canvas verified */ { own_canvas(n); }

static void inner_leak(int n, int top) { struct canvas c; save(&c); if (n > 0) inner_leak(n - 1, 0); if (top) restore(&c); }
void inner_level_stays_saved(int n) /* expect canvas violated */ { inner_leak(n, 1); }

void array_of_canvases(int i, int j) /* expect canvas unproved */ { struct canvas c[4]; save(&c[i]); restore(&c[j]); }

void same_element(int i) /* expect canvas verified */ { struct canvas c[4]; save(&c[i]); restore(&c[i]); }

void fresh_each_turn(void) /* expect canvas violated */ { for (int i = 0; i < 2; i++) { struct canvas c; if (i == 0) save(&c); else restore(&c); } }

void neutral_dips(void) /* expect held quiet */ { drop(1); hold(); }

int neutral_error_path(void) /* expect held violated */ { hold(); hold(); if (more()) { drop(1); return -1; } drop(2); return 0; }

void neutral_pops_in_a_loop(void) /* expect held violated */ { hold(); while (more()) drop(1); }
