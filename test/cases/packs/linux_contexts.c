#include "linux.h"

int stays_in_rcu(struct device *d) { /* expect linux_rcu violated */
  rcu_read_lock();
  if (!d->ready)
    return -1; /* here */
  d->users++;
  rcu_read_unlock();
  return 0;
}

void stays_unpreemptible(struct device *d) { /* expect linux_preempt violated */
  preempt_disable();
  if (!d->ready)
    return;
  d->users++;
  preempt_enable();
}

void forgets_the_flags(struct device *d) { /* expect linux_irq violated */ /* expect linux_spinlock verified */
  unsigned long flags;
  spin_lock_irqsave(&d->lock, flags);
  if (!d->ready) {
    spin_unlock(&d->lock);
    return;
  }
  d->users++;
  spin_unlock_irqrestore(&d->lock, flags);
}

void halves_apart(struct device *d) { /* expect linux verified */
  local_irq_disable();
  spin_lock(&d->lock);
  spin_unlock_irq(&d->lock);
  spin_lock_bh(&d->lock);
  spin_unlock(&d->lock);
  local_bh_enable();
  msleep(1);
}

void sleeps_between_halves(struct device *d) { /* expect linux_atomic violated */ /* expect linux_bh verified */
  spin_lock_bh(&d->lock);
  spin_unlock(&d->lock);
  msleep(1); /* here */
  local_bh_enable();
}

static void waits(void) { might_sleep(); }
void sleeps_in_callee(void) { /* expect linux_atomic violated */
  rcu_read_lock();
  waits();
  rcu_read_unlock();
}

void mutex_in_spin_lock(struct device *d) { /* expect linux_atomic violated */
  spin_lock(&d->lock);
  mutex_lock(&d->mutex); /* here */
  mutex_unlock(&d->mutex);
  spin_unlock(&d->lock);
}

void *may_reclaim(struct device *d) { /* expect linux_atomic violated */
  spin_lock(&d->lock);
  void *block = kmalloc(8, GFP_KERNEL); /* here */
  spin_unlock(&d->lock);
  return block;
}

void *caller_chooses(struct device *d, unsigned gfp) { /* expect linux_atomic verified */
  spin_lock(&d->lock);
  void *block = kmalloc(8, GFP_ATOMIC);
  if (!block)
    block = kmalloc(4, gfp);
  spin_unlock(&d->lock);
  return block;
}

void drops_to_sleep(struct device *d) { /* expect linux_atomic verified */
  spin_unlock(&d->lock);
  msleep(1);
  spin_lock(&d->lock);
}
