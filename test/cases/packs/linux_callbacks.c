// A callback that sleeps may be handed to unseen code only where sleeping is allowed.
#include "linux.h"

void for_each_device(void (*visit)(struct device *));

static void counts_user(struct device *d) {
  mutex_lock_nested(&d->mutex, 0);
  d->users++;
  mutex_unlock(&d->mutex);
}
static void stays_in_section(struct device *d) { rcu_read_lock(); }

void counts_all(struct device *d) { /* expect linux_atomic verified */
  counts_user(d);
  for_each_device(counts_user);
}

void counts_all_in_section(void) { /* expect linux_atomic inconclusive */
  rcu_read_lock();
  for_each_device(counts_user);
  rcu_read_unlock();
}

static void visit_all(void) { for_each_device(counts_user); }
void counts_by_helper_in_section(void) { /* expect linux_atomic inconclusive */
  rcu_read_lock();
  visit_all();
  rcu_read_unlock();
}

void enters_by_callback(void) { /* expect linux_rcu inconclusive */
  for_each_device(stays_in_section);
}
