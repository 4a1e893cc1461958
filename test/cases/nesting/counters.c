// Depths that follow loop bounds and counters.
#include <pathverify.h>
#include <stddef.h>

PV_RULES(property stack { event put: put() | reserve(n) times n; event get: get() | drop(n) times n; local effects; balanced put/get; });
void put(void), get(void), reserve(int), drop(int), update(int *);
int more(void);
struct frame { int depth; };

PV_ENTRY void counts_down(size_t n) /* expect stack verified */ {
  for (size_t i = 0; i < n; i++) put();
  for (size_t i = n; i > 0; i--) get();
}

PV_ENTRY void counts_down_too_far(int n) /* expect stack violated */ {
  for (int i = 0; i < n; i++) put();
  for (int i = n; i >= 0; i--) get();
}

PV_ENTRY void one_counted_pop(int n) /* expect stack verified */ {
  if (n < 0) return;
  for (int i = 0; i < n; i++) { put(); put(); }
  drop(2 * n);
}

PV_ENTRY void strides_round_up(int n) /* expect stack violated */ {
  if (n < 0) return;
  for (int i = 0; i < n; i += 2) put();
  drop(n / 2);
}

PV_ENTRY void unwinds_on_failure(int n) /* expect stack verified */ {
  int i;
  for (i = 0; i < n; i++) { if (!more()) break; put(); }
  while (i-- > 0) get();
}

PV_ENTRY void unwinds_one_short(int n) /* expect stack violated */ {
  int i;
  for (i = 0; i < n; i++) { put(); if (!more()) break; }
  while (i-- > 0) get();
}

PV_ENTRY void skips_some(int n) /* expect stack violated */ {
  for (int i = 0; i < n; i++) { if (more()) continue; put(); }
  for (int i = 0; i < n; i++) get();
}

PV_ENTRY void up_and_down(void) /* expect stack verified */ {
  int depth = 0;
  while (more())
    if (more()) { put(); depth++; }
    else if (depth > 0) { get(); depth--; }
  drop(depth);
}

PV_ENTRY void dips_below_zero(void) /* expect stack violated */ {
  int depth = 0;
  while (more())
    if (more()) { put(); depth++; }
    else { get(); depth--; } /* here */
  drop(depth);
}

PV_ENTRY void counter_is_reset(void) /* expect stack violated */ {
  int n = 0;
  while (more()) { put(); if (++n == 10) n = 0; }
  drop(n);
}

PV_ENTRY void flushes_in_batches(void) /* expect stack verified */ {
  int n = 0;
  while (more()) { put(); if (++n == 100) { drop(n); n = 0; } }
  drop(n);
}

static void hold(int *n) { put(); ++*n; }
PV_ENTRY void counter_by_pointer(void) /* expect stack verified */ {
  int n = 0;
  while (more()) hold(&n);
  drop(n);
}

PV_ENTRY void counter_in_a_field(struct frame *f) /* expect stack verified */ {
  f->depth = 0;
  for (int i = 0; i < 50; i++) { put(); f->depth++; }
  drop(f->depth);
}

PV_ENTRY void counter_escapes(void) /* expect stack unproved */ {
  int n = 0;
  while (more()) { put(); n++; }
  update(&n);
  drop(n);
}

PV_ENTRY void counter_may_alias(struct frame *f, struct frame *g) /* expect stack unproved */ {
  f->depth = 1;
  put();
  g->depth = 0;
  drop(f->depth);
}

PV_ENTRY void unsigned_counter_wraps(void) /* expect stack unproved */ {
  unsigned n = 0;
  while (more()) { put(); n++; }
  while (n--) get();
}

PV_ENTRY void narrowed_bound(int n) /* expect stack unproved */ {
  short saved = n;
  for (int i = 0; i < n; i++) put();
  for (int i = 0; i < saved; i++) get();
}

PV_ENTRY void grid(int w, int h) /* expect stack quiet */ {
  for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) put();
  for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) get();
}

PV_ENTRY void twin_loops_in_a_loop(int n) /* expect stack verified */ {
  for (int k = 0; k < n; k++) {
    for (int i = 0; i < k; i++) put();
    for (int i = 0; i < k; i++) get();
  }
}

PV_ENTRY void do_while_runs_once(int n) /* expect stack violated */ {
  int i = 0;
  do put(); while (++i < n);
  for (i = 0; i < n; i++) get();
}

PV_ENTRY void reserves_and_pops(int n) /* expect stack verified */ {
  if (n < 0) return;
  reserve(n + 1);
  while (n--) get();
  get();
}

PV_ENTRY void drops_before_reserving(int n) /* expect stack violated */ {
  if (n < 0) return;
  drop(n); /* here */
  reserve(n);
}

PV_ENTRY void negative_amount(int n) /* expect stack unproved */ { reserve(n); reserve(-n); }

PV_ENTRY void boolean_amount(int a, int b) /* expect stack verified */ {
  if (a) put();
  if (b > 3) put();
  drop(!!a + (b > 3));
}

PV_ENTRY void leaks_forever(void) /* expect stack verified */ { for (;;) put(); }

PV_ENTRY void drains_a_deep_stack(void) /* expect stack unproved */ { reserve(5000); for (;;) get(); }

PV_ENTRY void amount_changes_sign(unsigned n) /* expect stack unproved */ { for (unsigned i = 0; i < n; i++) put(); drop(n); }

PV_ENTRY void bound_changes_inside(int n) /* expect stack violated */ {
  for (int i = 0; i < n; i++) { put(); if (more()) n--; }
  for (int i = 0; i < n; i++) get();
}

int limit;
PV_ENTRY void global_bound(void) /* expect stack quiet */ {
  for (int i = 0; i < limit; i++) put();
  for (int i = 0; i < limit; i++) get();
}

PV_ENTRY void field_bound_may_change(struct frame *f) /* expect stack unproved */ {
  for (int i = 0; i < f->depth; i++) put();
  update(&f->depth);
  for (int i = 0; i < f->depth; i++) get();
}

PV_ENTRY void bit_mask_overflows(void) /* expect stack unproved */ {
  unsigned long long open = 0;
  while (more()) { put(); open = open << 1 | 1; }
  for (; open; open >>= 1) get();
}

PV_ENTRY void saturates(void) /* expect stack unproved */ { int n = 0; while (more()) { put(); if (n < 1000) n++; } drop(n); }

PV_ENTRY void bit_field_counter(void) /* expect stack unproved */ { struct { unsigned n : 6; } s = {0}; while (more()) { put(); s.n++; } drop(s.n); }

PV_ENTRY void negative_bound(int n) /* expect stack violated */ { for (int i = 0; i < n; i++) put(); for (int i = 0; i != n; i++) get(); }

PV_ENTRY void deep_dip(int n) /* expect stack unproved */ {
  if (n < 100) return;
  reserve(n);
  drop(n + 1);
  put();
}

PV_ENTRY void even_turns_only(int n) /* expect stack unproved */ {
  for (int i = 0; i < n; i++) if (i % 2 == 0) put();
  for (int i = 0; i < n; i++) if (i % 2) get();
}
