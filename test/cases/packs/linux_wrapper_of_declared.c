#include "linux.h"
/* False: io_uring.c io_cq_unlock_post. A callee with a checked promise has no claim, so its wrapper is not plain. */
static inline void finish(struct device *d) __releases(d->lock) { work(); spin_unlock(&d->lock); }
void wraps(struct device *d) { /* expect linux_spinlock verified */
  finish(d);
}
void a(struct device *d) { spin_lock(&d->lock); work(); spin_unlock(&d->lock); }
void b(struct device *d) { spin_lock(&d->lock); work(); spin_unlock(&d->lock); }
