// A new reference may be one to an object that is known already.
#include <pathverify.h>
PV_RULES(property refs(o) { ignore o == 0; event get: o = find() | ref(o); event put: unref(o); counted get/put; });
typedef struct o { int count; } o;
o *find(void), none;
void ref(o *), unref(o *);

int compares(o *a) /* expect refs verified */ { o *b = find(); int same = a == b; unref(b); return same; }
void puts_by_other_name(o *a) /* expect refs verified */ { o *b = find(); if (b == a) unref(a); else unref(b); }
o *returns_by_other_name(o *a) /* expect refs quiet */ { o *b = find(); if (b == a) return a; return b; }
o *returns_global(void) /* expect refs quiet */ { o *b = find(); if (b == &none) return &none; return b; }
void skips_given(o *a) /* expect refs unproved */ { o *b = find(); if (b == a) return; unref(b); }
void skips_global(void) /* expect refs unproved */ { o *b = find(); if (b == &none) return; unref(b); }
void skips_twin(void) /* expect refs unproved */ { o *a = find(), *b = find(); if (b != a) unref(b); unref(a); }

struct holder { o *held; };
void shares(struct holder *to, struct holder *from) /* expect refs unproved */ { unref(to->held); to->held = from->held; }
void moves(struct holder *to, struct holder *from) /* expect refs quiet */ { unref(to->held); to->held = from->held; from->held = 0; }
