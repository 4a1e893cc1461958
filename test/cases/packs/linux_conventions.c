// Ways in which the kernel leaves a lock or a context to other code.
#include "linux.h"
void down(struct semaphore *), sema_init(struct semaphore *, int);
void down_read_non_owner(struct rw_semaphore *);
int total;

static struct semaphore tokens, gate;
void sets_up(int n) { sema_init(&tokens, n); sema_init(&gate, 1); }

int takes_token(void) { /* expect linux_semaphore inconclusive */
  down(&tokens);
  if (work()) return 0;
  up(&tokens);
  return 0;
}

int passes_gate(void) { /* expect linux_semaphore violated */
  down(&gate);
  if (work()) return 0;
  up(&gate);
  return 0;
}

// The header's semaphore is set up in another file.
int takes_slot(struct device *d) { /* expect linux_semaphore inconclusive */ /* when linked violated */
  down(&d->slots);
  if (work()) return 0;
  up(&d->slots);
  return 0;
}

void counts(void) { local_irq_disable(); total++; local_irq_enable(); } /* expect linux_irq verified */
void halts(void) { local_irq_disable(); total = 0; } /* expect linux_irq inconclusive */
void makes_sure(void) { if (work()) local_irq_disable(); } /* expect linux_irq quiet */

void returns_early(void) { /* expect linux_irq violated */
  local_irq_disable();
  if (work()) return;
  local_irq_enable();
}

void lends(struct device *d) { /* expect linux_rwsem quiet */
  down_read(&d->map);
  up_read(&d->map);
  down_read_non_owner(&d->map);
}

// The two halves of an iterator take and release in a mode that its place says.
static struct rw_semaphore all;
struct place { int whole; };
void *starts(struct place *p) { /* expect linux_rwsem quiet */
  if (p->whole) down_write(&all); else down_read(&all);
  total++;
  return p;
}
void stops(struct place *p) { /* expect linux_rwsem quiet */
  if (p->whole) up_write(&all); else up_read(&all);
}

// Sparse has no way to say that a release depends on a flag.
static struct mutex links;
void ends_link(struct place *p) __releases(&links) { /* expect linux_mutex inconclusive */
  total++;
  if (p->whole) mutex_unlock(&links);
}
