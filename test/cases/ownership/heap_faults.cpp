// Faults with blocks that no proof may hide.
#include <pathverify.h>
#include <cstdlib>
#include <cstring>
#include <cstdio>
#include <memory>
PV_RULES(use heap;);
struct S { int x; char *p; int get() { return x; } virtual ~S(); }; struct T { int x, y[4]; }; bool c();
int h1() /* expect heap unproved */ { T *t = (T *)malloc(sizeof *t); if (!t) return 0; int *q = &t->y[1]; free(t); return *q; }
void h2() /* expect heap unproved */ { char *p = (char *)malloc(8); if (!p) return; free(p); strcpy(p, "a"); }
void h3() /* expect heap unproved */ { char *p = (char *)malloc(8); if (!p) return; free(p); printf("%s", p); }
void h4() /* expect heap unproved */ { char *p = (char *)malloc(8); if (!p) return; free(p + 1); }
void h5() /* expect heap unproved */ { char *p = (char *)malloc(8); p = (char *)realloc(p, 16); free(p); }
void h6() /* expect heap unproved */ { T *t = new T; { std::unique_ptr<T> u(t); } t->x = 1; }
void h7() /* expect heap unproved */ { char b[4]; char *p = b; free(p); }
T h8() /* expect heap unproved */ { T *t = new T; delete t; return *t; }
void h9() /* expect heap unproved */ { char *p = (char *)malloc(8); if (!p) return; free(p); memset(p, 0, 8); }
char *h10() /* expect heap unproved */ { char *p = (char *)malloc(8); free(p); return p; }
void h11() /* expect heap unproved */ { char *p = (char *)malloc(8); if (!p) return; char *q = (char *)realloc(p, 16); if (q) { p[0] = 1; free(q); } else free(p); }
void h12() /* expect heap unproved */ { char *p = strdup("a b"); if (!p) return; char *q = strchr(p, ' '); free(p); if (q) *q = 0; }
void h13() /* expect heap unproved */ { T *t = new T; T &r = *t; delete t; r.x = 1; }
void h14(int i) /* expect heap unproved */ { int *v = new int[4]; delete[] v; v[i] = 1; }
void h15() /* expect heap unproved */ { char *l = 0; size_t n = 0; getline(&l, &n, stdin); char *p = (char *)malloc(1); free(p); }
void h16() /* expect heap unproved */ { T *t = new T; auto u = std::unique_ptr<T>(t); u.release(); }
void h17() /* expect heap unproved */ { char *p = (char *)malloc(8); if (!p) return; free(p); fread(p, 1, 1, stdin); }
void use(char *);
void h18() /* expect heap unproved */ { char *p = (char *)malloc(8); if (!p) return; free(p); use(p); }
