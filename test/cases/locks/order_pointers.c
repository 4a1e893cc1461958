// A lock that is reached by a pointer may be one that has a name too.
#include <pthread.h>
#define L pthread_mutex_lock
#define U pthread_mutex_unlock
typedef pthread_mutex_t M;
M a, b; static M *pb = &b;
void p(void) /* expect lock_order unproved */ { L(&a); L(pb); U(pb); U(&a); }
void q(void) /* expect lock_order unproved */ { L(&b); L(&a); U(&a); U(&b); }
struct s { M m; }; struct t { M *lock; }; M c;
void link(struct t *t, struct s *s) { t->lock = &s->m; }
void r(struct t *t) /* expect lock_order unproved */ { L(&c); L(t->lock); U(t->lock); U(&c); }
void u(struct s *s) /* expect lock_order unproved */ { L(&s->m); L(&c); U(&c); U(&s->m); }
