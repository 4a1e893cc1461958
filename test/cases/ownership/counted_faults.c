// Faults with counts that no proof may hide.
#include <pathverify.h>
#include <string.h>
#include <stdlib.h>
#include <setjmp.h>
PV_RULES(property refs(o) { ignore o == 0; event get: o = make() | ref(o); event put: unref(o); event use: use(o); takes adopt(o); counted get/put; });
typedef struct o o; o *make(void); void ref(o*), unref(o*), use(o*), adopt(o*); int c(void);
struct s { o *a, *b; struct s *n; o *v[4]; }; o *G;
void a1(struct s *s) /* expect refs unproved */ { struct s t = {make()}; (void)t; }
void a2(struct s *s) /* expect refs unproved */ { o *x = make(); s->a = x; s->b = x; }
void a3(struct s *s) /* expect refs unproved */ { s->a = make(); struct s t = *s; s->b = t.a; }
void a4(struct s *s) /* expect refs unproved */ { s->a = make(); memset(s, 0, sizeof *s); }
void a5(struct s *s) /* expect refs unproved */ { s->a = make(); free(s); }
void a6(void) /* expect refs unproved */ { struct s *s = malloc(sizeof *s); if (!s) return; s->a = make(); }
void a7(struct s *s, int n) /* expect refs unproved */ { for (int i = 0; i < n; i++) s->a = make(); }
void a8(struct s *s, int n) /* expect refs unproved */ { o *x = make(); for (int i = 0; i < n; i++) s->v[i] = x; }
void a9(struct s *s) /* expect refs unproved */ { for (; s; s = s->n) ref(s->a); }
void a10(struct s *s) /* expect refs unproved */ { for (; s; s = s->n) unref(s->a); }
void a11(o **v, int n) /* expect refs unproved */ { for (int i = 0; i < n; i++) { ref(v[i]); use(v[i]); } }
void a12(o **v, int n) /* expect refs unproved */ { for (int i = 0; i < n; i++) { unref(v[i]); use(v[i]); } }
long a13(void) /* expect refs unproved */ { return (long)make() & 1; }
void a14(void) /* expect refs unproved */ { G = make(); G = make(); }
void a15(struct s *s) /* expect refs unproved */ { o *x = s->a; unref(x); s->a = 0; use(x); }
void a16(struct s *s) /* expect refs unproved */ { o *x = make(); adopt(x); s->a = x; }
void a17(struct s *s) /* expect refs unproved */ { ref(s->a); unref(s->a); s->a = make(); }
void a18(struct s *s) /* expect refs unproved */ { use(s->a); s->a = 0; }
void a19(struct s *s) /* expect refs unproved */ { use(s->a); s->a = make(); }
void a20(struct s *s) /* expect refs unproved */ { unref(s->a); unref(s->b); free(s); unref(G); }
void a21(struct s *s) /* expect refs unproved */ { use(s->b); unref(s->a); free(s); }
o *a22(int k) /* expect refs unproved */ { o *x = make(), *y = make(); return k ? x : y; }
o *a23(o *p, int k) /* expect refs unproved */ { if (k) { use(p); return p; } return make(); }
static void cb(o *x) { unref(x); } void each(void (*)(o *), o *);
void a24(o *p) /* expect refs unproved */ { ref(p); each(cb, p); unref(p); use(p); }
void a25(void) /* expect refs unproved */ { o *x = make(); each(cb, x); unref(x); }
static jmp_buf j;
void a26(void) /* expect refs unproved */ { o *x = make(); if (c()) longjmp(j, 1); unref(x); }
void a27(struct s *s, struct s *t) /* expect refs unproved */ { s->a = make(); *t = *s; }
void a28(o *p, int n) /* expect refs unproved */ { for (int i = 0; i < n; i++) ref(p); for (int i = 1; i < n; i++) unref(p); }
void a29(struct s *s) /* expect refs unproved */ { o *x = make(); s->a = x; s->a = 0; }
void a30(struct s *s) /* expect refs unproved */ { o *x = make(); s->n->a = x; s->n = 0; ref(x); }
void releases_holders(struct s *s) /* expect refs violated */ { o *x = s->a; ref(x); use(x); unref(x); unref(x); }
void pins_and_clears(struct s *s) /* expect refs verified */ { o *x = s->a; ref(x); unref(s->a); s->a = 0; use(x); unref(x); }
