// Nesting through recursion, jumps and indirect calls.
#include <pathverify.h>
#include <setjmp.h>
#include <stdlib.h>

PV_RULES(property stack { event put: put(); event get: get() | drop(n) times n; balanced put/get; });
void put(void), get(void), drop(int);
int more(void);

static void fill(int n) { if (n > 0) { put(); fill(n - 1); } }
PV_ENTRY void fills_recursively(int n) /* expect stack quiet */ { fill(n); while (n-- > 0) get(); }

static void overfill(int n) { put(); if (n > 0) overfill(n - 1); }
PV_ENTRY void fills_one_too_many(int n) /* expect stack violated */ { overfill(n); while (n-- > 0) get(); }

static int miscount(void) { put(); return more() ? 1 + miscount() : 0; }
PV_ENTRY void returns_a_wrong_count(void) /* expect stack violated */ { drop(miscount()); }

static void borrow(void) { get(); if (more()) borrow(); put(); }
PV_ENTRY void borrows_too_deep(void) /* expect stack violated */ { put(); put(); put(); borrow(); drop(3); }

static void replace(void) { get(); put(); if (more()) replace(); }
PV_ENTRY void replaces_the_top(void) /* expect stack verified */ { put(); replace(); get(); }

static int term(void) {
  if (more()) return -1;
  put();
  if (more()) return 0;
  if (term() < 0) { get(); return -1; }
  get();
  return 0;
}
PV_ENTRY void pushes_on_success(void) /* expect stack verified */ { if (term() == 0) get(); }

static int factor(void) {
  if (more()) return -1;
  put();
  if (more()) return 0;
  if (factor() < 0) return -1;
  get();
  return 0;
}
PV_ENTRY void inner_failure_leaks(void) /* expect stack violated */ { if (factor() == 0) get(); }

static void group(int framed) { if (framed) put(); while (more()) group(!framed); if (framed) get(); }
PV_ENTRY void alternates(int framed) /* expect stack verified */ { group(framed); }

static int style;
static void styled(void) { if (style) put(); if (more()) { style = !style; styled(); } if (style) get(); }
PV_ENTRY void callee_changes_the_flag(void) /* expect stack violated */ { styled(); }

static void limited(int depth) { put(); if (depth > 64) return; if (more()) limited(depth + 1); get(); }
PV_ENTRY void depth_limit_leaks(void) /* expect stack unproved */ { limited(0); }

static void bounded(int depth) { if (depth > 64) return; put(); if (more()) bounded(depth + 1); get(); }
PV_ENTRY void depth_limit(void) /* expect stack verified */ { bounded(0); }

static jmp_buf failed;
static void throwing(void) { put(); if (more()) longjmp(failed, 1); if (more()) throwing(); get(); }
PV_ENTRY void jump_skips_the_pops(void) /* expect stack violated */ { if (!setjmp(failed)) throwing(); }

static void exiting(void) { put(); if (more()) exit(1); if (more()) exiting(); get(); }
PV_ENTRY void exit_skips_the_pops(void) /* expect stack verified */ { exiting(); }

static void leave(int *unused) { (void)unused; get(); }
static void scoped(void) { __attribute__((cleanup(leave))) int scope = (put(), 0); if (more()) return; scoped(); }
PV_ENTRY void cleanup_pops(void) /* expect stack verified */ { scoped(); }

static void dispatch(void);
static void leaf(void) {}
static void branch(void) { put(); dispatch(); get(); }
static void dispatch(void) { static void (*const kinds[])(void) = {leaf, branch}; kinds[more() & 1](); }
PV_ENTRY void recurses_through_a_table(void) /* expect stack verified */ { dispatch(); }

static void endless(void) { get(); endless(); }
PV_ENTRY void never_returns(void) /* expect stack violated */ { put(); put(); endless(); }

PV_ENTRY void jumps_into_a_loop(void) /* expect stack violated */ {
  if (more()) goto inside;
  while (more()) { put(); inside: get(); }
}

PV_ENTRY void irreducible_loop(void) /* expect stack verified */ {
  if (more()) { put(); goto inside; }
  while (more()) { put(); inside: get(); }
}
