#include "linux.h"

struct mutex registry;

void undeclared(struct device *d) { /* expect linux_rwlock inconclusive */
  write_lock(&d->table);
  d->users++;
}

void begin(struct device *d) __acquires(&d->lock) { /* expect linux_spinlock verified */
  spin_lock(&d->lock);
  d->users++;
}

void on_the_prototype(struct device *other) __releases(other->lock);
void on_the_prototype(struct device *d) { /* expect linux_spinlock verified */
  d->users--;
  spin_unlock(&d->lock);
}

int breaks_its_word(struct device *d) __releases(registry) { /* expect linux_mutex violated */
  if (!d->ready)
    return -1;
  mutex_unlock(&registry);
  return 0;
}

int loses_the_lock(struct device *d) __must_hold(&d->lock) { /* expect linux_spinlock violated */
  spin_unlock(&d->lock);
  if (work())
    return -1;
  spin_lock(&d->lock);
  return 0;
}

void lends(struct device *d) __acquires(d->lock) __releases(d->lock) { /* expect linux_spinlock verified */
  d->users++;
  spin_unlock(&d->lock);
  work();
  spin_lock(&d->lock);
}

int only_on_success(struct device *d) __acquires(&d->mutex) { /* expect linux_mutex verified */
  if (mutex_lock_interruptible(&d->mutex))
    return -1;
  d->users++;
  return 0;
}

/* Arguments in doubt only say that a contract is meant. */
void bare_field(struct device *d) __releases(lock) { /* expect linux_spinlock verified */
  spin_lock(&d->lock);
  d->users++;
}

void names_the_holder(struct device *d) __acquires(d) { /* expect linux_rwsem verified */
  down_read(&d->map);
  d->users++;
}

void begins_reading(struct device *d) __acquires(RCU) { /* expect linux_rcu verified */
  rcu_read_lock();
  d->users++;
}

void names_another_kind(struct device *d) __must_hold(&d->lock) { /* expect linux_rwsem inconclusive */
  down_write(&d->map);
  d->users++;
}

/* Without a body, an annotation that is beyond doubt stands for the call. */
void unseen_release(struct device *d) __releases(&d->lock);
void unseen_plain(struct device *d);
void unseen_user(struct device *d) __must_hold(&d->lock);
void unseen_vague(struct device *d) __releases(lock);

void hands_over(struct device *d) { /* expect linux_spinlock verified */
  spin_lock(&d->lock);
  unseen_user(d);
  unseen_plain(d);
  unseen_release(d);
}

void too_late(struct device *d) { /* expect linux_spinlock violated */
  spin_lock(&d->lock);
  unseen_release(d);
  unseen_user(d); /* here */
}

void vague_is_no_event(struct device *d) { /* expect linux_spinlock verified */
  spin_lock(&d->lock);
  unseen_vague(d);
  spin_unlock(&d->lock);
}
