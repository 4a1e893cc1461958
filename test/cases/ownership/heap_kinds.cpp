#include <pathverify.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
PV_RULES(use heap; allocates grab; frees drop;);
void *grab(size_t) noexcept;
void drop(void *) noexcept, keep(void *) noexcept;
struct Point { int x, y; };
struct Named { char *name; };
static int first(const char *text) { return text[0]; }
static int first_of(Named *n) { return n->name[0]; }

void pairs() /* expect heap verified */ { delete new Point; delete[] new int[3]; free(calloc(1, 1)); free(nullptr); }
void frees_new() /* expect heap violated */ { free(new Point); }
void deletes_malloc() /* expect heap violated */ { delete static_cast<int *>(malloc(4)); }
void deletes_array() /* expect heap violated */ { int *p = new int[3]; delete p; }
void twice(char *p) /* expect heap violated */ { free(p); free(p); /* here */ }
void own_pair() /* expect heap verified */ { drop(grab(1)); }
void own_leak() /* expect heap violated */ { grab(1); }
void prints(const char *s) /* expect heap verified */ { if (char *p = strdup(s)) { puts(p); free(p); } }
void prints_and_leaks(const char *s) /* expect heap violated */ { if (char *p = strdup(s)) { strcpy(p, "a"); puts(p); } }
void prints_late(const char *s) /* expect heap violated */ { if (char *p = strdup(s)) { free(p); puts(p); /* here */ } }
int helper_late(char *p) /* expect heap violated */ { free(p); return first(p); }
int finds_freed(Named *n) /* expect heap unproved */ { free(n->name); return first_of(n); }
void writes_late() /* expect heap violated */ { auto *p = new Point; delete p; p->y = 1; }
void stale() /* expect heap violated */ { void *p = malloc(1); if (void *q = realloc(p, 2)) free(q); free(p); }
void given_away() /* expect heap inconclusive */ { keep(malloc(1)); }
void in_environment() /* expect heap quiet */ { putenv(strdup("a=b")); }
Named *makes(const char *s) /* expect heap quiet */ { auto *n = new Named; n->name = strdup(s); return n; }
void unmakes(Named *n) /* expect heap verified */ { free(n->name); delete n; }
int owned() /* expect heap verified */ { std::unique_ptr<Point> p(new Point{1, 2}); return p->x; }
void released() /* expect heap violated */ { std::unique_ptr<Point> p(new Point); p.release(); }
