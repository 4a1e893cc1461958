// Unguarded accesses that no proof may hide.
#include <functional>
#include <vector>
#include <cstring>
#define G(x) __attribute__((guarded_by(x)))
struct __attribute__((capability("m"))) M { void lock() __attribute__((acquire_capability())); void unlock() __attribute__((release_capability()));
 void lock_shared() __attribute__((acquire_shared_capability())); void unlock_shared() __attribute__((release_shared_capability())); bool try_lock() __attribute__((try_acquire_capability(true))); };
struct P { int x; void set(int v) { x = v; } };
struct C { M m; int n G(m); int a[4] G(m); std::vector<int> v G(m); P p G(m); int *q __attribute__((pt_guarded_by(m))); unsigned bit : 1 G(m); C *next; void need() __attribute__((requires_capability(m))); };
void take(int &); void run(std::function<void()>); bool c();
void g1(C &a, C &b) /* expect guarded unproved */ { a.m.lock(); b.n = 1; a.m.unlock(); }
void g2(C &a) /* expect guarded unproved */ { a.m.lock(); int &r = a.n; a.m.unlock(); r = 1; }
void g3(C &a) /* expect guarded unproved */ { a.m.lock(); auto f = [&] { a.n = 1; }; a.m.unlock(); f(); }
void g4(C &a) /* expect guarded unproved */ { a.m.lock_shared(); a.a[1] = 1; a.m.unlock_shared(); }
void g5(C *a) /* expect guarded unproved */ { a->m.lock(); a = a->next; a->n = 1; }
void g6(C *a, int i, int j) /* expect guarded unproved */ { a[i].m.lock(); a[j].n = 1; a[i].m.unlock(); }
void g7(C &a) /* expect guarded unproved */ { for (int x : a.v) c(); }
void g8(C &a) /* expect guarded unproved */ { a.m.try_lock(); a.n = 1; }
void g9(C &a) /* expect guarded unproved */ { a.bit = 1; }
void g10(C &a) /* expect guarded unproved */ { a.q[2] = 1; }
void g11(C &a) /* expect guarded unproved */ { int *q = a.q; *q = 1; }
void g12(C &a) /* expect guarded unproved */ { std::memset(a.a, 0, sizeof a.a); }
void g13(C &a) /* expect guarded unproved */ { auto f = &C::need; (a.*f)(); }
void g14(C &a) /* expect guarded unproved */ { int C::*f = &C::n; a.*f = 1; }
void g16(C &a) /* expect guarded unproved */ { a.m.lock_shared(); a.p.set(1); a.m.unlock_shared(); }
void g17(C *a) /* expect guarded unproved */ { for (; a; a = a->next) a->n++; }
C *find(int);
void g18() /* expect guarded unproved */ { find(1)->m.lock(); find(2)->n = 1; }
void g19(C &a) /* expect guarded unproved */ { a.m.lock(); while (c()) { a.n++; a.m.unlock(); if (c()) a.m.lock(); } }
void g20(C &a) /* expect guarded unproved */ { a.m.lock(); int *p = a.a; a.m.unlock(); p[0] = 1; }
int g21(C &a) /* expect guarded unproved */ { auto [x] = a.p; return x; }
void g22(C &a) /* expect guarded unproved */ { a.m.lock_shared(); take(a.n); a.n += 1; a.m.unlock_shared(); }
