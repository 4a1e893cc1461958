#define UNIPROCESSOR
#include "linux.h"

int pairs(struct device *d) { /* expect linux verified */
  unsigned long flags;
  if (mutex_lock_interruptible(&d->mutex) < 0)
    return -1;
  spin_lock_irqsave(&d->lock, flags);
  spin_unlock_irqrestore(&d->lock, flags);
  mutex_unlock(&d->mutex);
  msleep(1);
  return 0;
}

void sleeps(struct device *d, raw_spinlock_t *l) { /* expect linux_atomic violated */ /* expect linux_mutex violated */
  mutex_lock(&d->mutex);
  raw_spin_lock(l);
  mutex_lock_nested(&d->mutex, 1); /* here */
  raw_spin_unlock(l);
}

void one_half_is_unseen(struct device *d) { /* expect linux verified */
  if (atomic_dec_and_lock(&d->users, &d->lock))
    spin_unlock(&d->lock);
}
