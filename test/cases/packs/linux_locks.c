#include "linux.h"

int keeps_mutex_on_error(struct device *d) { /* expect linux_mutex violated */
  mutex_lock_nested(&d->mutex, 1);
  if (!d->ready)
    return -1; /* here */
  d->users++;
  mutex_unlock(&d->mutex);
  return 0;
}

int error_is_negative(struct device *d) { /* expect linux_mutex verified */
  int error = mutex_lock_interruptible(&d->mutex);
  if (error < 0)
    return error;
  mutex_unlock(&d->mutex);
  return 0;
}

void ignores_the_signal(struct device *d) { /* expect linux_mutex violated */
  mutex_lock_interruptible(&d->mutex);
  mutex_unlock(&d->mutex);
}

static struct device only;
static struct device *get_locked(void) {
  int error = mutex_lock_interruptible(&only.mutex);
  return error ? ERR_PTR(error) : &only;
}
void error_in_pointer(void) { /* expect linux_mutex verified */
  struct device *d = get_locked();
  if (!IS_ERR(d))
    mutex_unlock(&d->mutex);
}

void bug_ends_the_path(struct device *d) { /* expect linux_mutex verified */
  if (!mutex_trylock(&d->mutex))
    BUG();
  mutex_unlock(&d->mutex);
}

void locks_twice(struct device *d) { /* expect linux_spinlock violated */
  spin_lock(&d->lock);
  spin_lock_bh(&d->lock); /* here */
}

void last_user_locks(struct device *d) { /* expect linux verified */
  if (atomic_dec_and_lock(&d->users, &d->lock))
    spin_unlock(&d->lock);
  if (refcount_dec_and_lock(&d->users, &d->lock))
    spin_unlock(&d->lock);
  if (!lockref_put_or_lock(&d->name))
    spin_unlock(&d->name.lock);
}

void readers_nest(struct device *d) { /* expect linux_rwlock verified */
  read_lock(&d->table);
  read_lock(&d->table);
  read_unlock(&d->table);
  read_unlock(&d->table);
}

void wrong_mode(struct device *d) { /* expect linux_rwlock violated */
  write_lock(&d->table);
  read_unlock(&d->table); /* here */
}

void downgrades(struct device *d) { /* expect linux_rwsem verified */
  down_write(&d->map);
  downgrade_write(&d->map);
  up_read(&d->map);
}

void sleeping_readers_nest(struct device *d) { /* expect linux_rwsem violated */
  down_read(&d->map);
  down_read(&d->map); /* here */
  up_read(&d->map);
  up_read(&d->map);
}

void zero_is_success(struct device *d) { /* expect linux_semaphore verified */
  if (down_trylock(&d->slots) && down_interruptible(&d->slots) < 0)
    return;
  up(&d->slots);
}

void waits_for_itself(struct srcu_struct *s) { /* expect linux_srcu violated */
  int index = srcu_read_lock(s);
  synchronize_srcu(s); /* here */
  srcu_read_unlock(s, index);
}
