// A callee that is given one object twice may act on it once or twice.
#include <pathverify.h>
PV_RULES(
  property res(r) {
    event open: r = res_open();
    event use: compare(r, _) | compare(_, r);
    event close: close_both(r, _) | close_both(_, r);
    takes keep(r, _) | keep(_, r);
    all (open use* close)*;
  });

struct res *res_open(void);
void compare(struct res *, struct res *), close_both(struct res *, struct res *), keep(struct res *, struct res *);

void two(void) /* expect res verified */ { struct res *a = res_open(), *b = res_open(); compare(a, a); close_both(a, b); }
void closed_as_both(void) /* expect res inconclusive */ { struct res *a = res_open(); close_both(a, a); }
void kept_as_both(void) /* expect res inconclusive */ { struct res *a = res_open(); keep(a, a); }
