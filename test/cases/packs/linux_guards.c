/* A scope guard is a variable with a cleanup function, so it needs no rule. */
#include "linux.h"

static inline struct mutex *mutex_enter(struct mutex *m) { mutex_lock(m); return m; }
static inline struct mutex *mutex_try(struct mutex *m) { return m && !mutex_trylock(m) ? 0 : m; }
static inline void mutex_leave(struct mutex **m) { if (*m) mutex_unlock(*m); }

struct saved { spinlock_t *lock; unsigned long flags; };
static inline struct saved spin_enter(spinlock_t *l) {
  struct saved made = {l}, *self = &made;
  spin_lock_irqsave(self->lock, self->flags);
  return made;
}
static inline void spin_leave(struct saved *s) { if (s->lock) spin_unlock_irqrestore(s->lock, s->flags); }

#define ON_EXIT(f) __attribute__((cleanup(f)))
#define WITH_MUTEX(enter, m) \
  for (struct mutex *held ON_EXIT(mutex_leave) = enter(m), *over = 0; held && !over; over = (void *)1)

int returns_early(struct device *d) { /* expect linux verified */
  struct saved guard ON_EXIT(spin_leave) = spin_enter(&d->lock);
  if (!d->ready)
    return -1;
  return d->users++;
}

int in_a_block(struct device *d) { /* expect linux verified */
  WITH_MUTEX(mutex_enter, &d->mutex)
    if (!d->ready)
      return -1;
  WITH_MUTEX(mutex_try, &d->mutex)
    d->users++;
  return 0;
}

void unlocks_as_well(struct device *d) { /* expect linux_mutex violated */
  WITH_MUTEX(mutex_enter, &d->mutex)
    mutex_unlock(&d->mutex);
}

void sleeps_under_guard(struct device *d) { /* expect linux_atomic violated */
  struct saved guard ON_EXIT(spin_leave) = spin_enter(&d->lock);
  msleep(1); /* here */
}

void sleeps_after_guard(spinlock_t *l) { /* expect linux verified */
  {
    struct saved guard ON_EXIT(spin_leave) = spin_enter(l);
    work();
  }
  msleep(1);
}
