#include "linux.h"
/* Promises.cpp matches only a parameter or a global, so a promise on a field is held against whichever one
   lock is left moved, and against none if two are. */
void other_lock(struct device *a, struct device *b) __must_hold(&a->lock) { /* expect linux_spinlock quiet */
  a->users++;
  spin_unlock(&b->lock);
}
int two_locks(struct device *a, struct device *b) __releases(&a->lock) __releases(&b->lock) { /* expect linux_spinlock violated */
  spin_unlock(&a->lock);
  if (work())
    return -1;
  spin_unlock(&b->lock);
  return 0;
}
void never_releases(struct device *d) __releases(&d->lock) { /* expect linux_spinlock violated */
  spin_unlock(&d->lock);
  spin_lock(&d->lock);
}
