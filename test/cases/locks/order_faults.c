// Cycles that no proof may hide.
#include <pthread.h>
#include <stdlib.h>
#define L pthread_mutex_lock
#define U pthread_mutex_unlock
typedef pthread_mutex_t M;
M a1, b1, a2, b2, a3, b3, a4, b4, a5, b5, a6, b6, g6, a7, b7, a8, b8, a9, b9, arr[4], a10, b10; pthread_cond_t cv; pthread_rwlock_t r, g11; M a11, b11;
int c(void);
static void pair(M *x, M *y) { L(x); L(y); U(y); U(x); }
void p1(void) /* expect lock_order unproved */ { pair(&a1, &b1); }
void q1(void) /* expect lock_order unproved */ { pair(&b1, &a1); }
static void t2(void) { L(&b2); U(&b2); } static void (*hook)(void) = t2;
void p2(void) /* expect lock_order unproved */ { L(&a2); hook(); U(&a2); }
void q2(void) /* expect lock_order unproved */ { L(&b2); L(&a2); U(&a2); U(&b2); }
void p3(void) /* expect lock_order unproved */ { L(&a3); L(&b3); pthread_cond_wait(&cv, &a3); U(&b3); U(&a3); }
void p5(void) /* expect lock_order unproved */ { M *x = c() ? &a5 : &b5, *y = x == &a5 ? &b5 : &a5; L(x); L(y); U(y); U(x); }
void p6(void) /* expect lock_order unproved */ { L(&g6); L(&a6); U(&g6); L(&b6); U(&b6); U(&a6); }
void q6(void) /* expect lock_order unproved */ { L(&g6); L(&b6); U(&g6); L(&a6); U(&a6); U(&b6); }
void p7(void) /* expect lock_order unproved */ { L(&a7); while (c()) { L(&b7); U(&a7); L(&a7); U(&b7); } U(&a7); }
struct h { M *m; };
void p8(struct h *h) /* expect lock_order unproved */ { h->m = &b8; L(&a8); L(h->m); U(h->m); U(&a8); }
void q8(void) /* expect lock_order unproved */ { L(&b8); L(&a8); U(&a8); U(&b8); }
void p9(int i, int j) /* expect lock_order unproved */ { L(&arr[i]); L(&arr[j]); U(&arr[j]); U(&arr[i]); }
static void rec(int n) { if (n) { rec(n - 1); return; } L(&b10); U(&b10); }
void p10(int n) /* expect lock_order unproved */ { L(&a10); rec(n); U(&a10); }
void q10(void) /* expect lock_order unproved */ { L(&b10); L(&a10); U(&a10); U(&b10); }
void p11(void) /* expect lock_order unproved */ { pthread_rwlock_rdlock(&g11); L(&a11); L(&b11); U(&b11); U(&a11); pthread_rwlock_unlock(&g11); }
void q11(void) /* expect lock_order unproved */ { pthread_rwlock_rdlock(&g11); L(&b11); L(&a11); U(&a11); U(&b11); pthread_rwlock_unlock(&g11); }
struct n { M m; struct n *next; };
void p12(struct n *x) /* expect lock_order unproved */ { L(&x->m); L(&x->next->m); U(&x->next->m); U(&x->m); }
