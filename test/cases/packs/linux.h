/* Stand-ins for the kernel's interface. With LOCKDEP or UNIPROCESSOR, other
 * names are macros. */
#define __acquires(x)
#define __releases(x)
#define __must_hold(x)
#define __cond_acquires(x)

#define ___GFP_DIRECT_RECLAIM 0x400u
#define GFP_KERNEL (___GFP_DIRECT_RECLAIM | 0xc0u)
#define GFP_ATOMIC 0x20u
#define BUG()                                                                  \
  do {                                                                         \
    __asm__ volatile("");                                                      \
    __builtin_unreachable();                                                   \
  } while (0)
static inline void *ERR_PTR(long error) { return (void *)error; }
static inline int IS_ERR(const void *p) {
  return (unsigned long)p >= (unsigned long)-4095;
}

typedef struct {
  int word;
} raw_spinlock_t;
typedef struct {
  raw_spinlock_t raw;
} spinlock_t;
typedef struct {
  int word;
} rwlock_t;
struct mutex {
  long owner;
};
struct rw_semaphore {
  long count;
};
struct semaphore {
  int count;
};
struct srcu_struct {
  int index;
};
struct lockref {
  spinlock_t lock;
  int count;
};

unsigned long mask_interrupts(void);
void set_interrupts(unsigned long);
#define local_irq_disable()                                                    \
  do {                                                                         \
    mask_interrupts();                                                         \
  } while (0)
#define local_irq_enable()                                                     \
  do {                                                                         \
    set_interrupts(1);                                                         \
  } while (0)
#define local_irq_save(flags)                                                  \
  do {                                                                         \
    flags = mask_interrupts();                                                 \
  } while (0)
#define local_irq_restore(flags)                                               \
  do {                                                                         \
    set_interrupts(flags);                                                     \
  } while (0)
#define preempt_disable() __asm__ volatile("" ::: "memory")
#define preempt_enable() __asm__ volatile("" ::: "memory")
#define might_sleep()                                                          \
  do {                                                                         \
  } while (0)
void local_bh_disable(void), local_bh_enable(void);
static inline void rcu_read_lock(void) { preempt_disable(); }
static inline void rcu_read_unlock(void) { preempt_enable(); }

#ifdef UNIPROCESSOR
#define __LOCK(l)                                                              \
  do {                                                                         \
    (void)(l);                                                                 \
    preempt_disable();                                                         \
  } while (0)
#define __UNLOCK(l)                                                            \
  do {                                                                         \
    (void)(l);                                                                 \
    preempt_enable();                                                          \
  } while (0)
#define raw_spin_lock(l) __LOCK(l)
#define raw_spin_unlock(l) __UNLOCK(l)
#define raw_spin_lock_irqsave(l, f)                                            \
  do {                                                                         \
    local_irq_save(f);                                                         \
    raw_spin_lock(l);                                                          \
  } while (0)
#else
void _raw_spin_lock(raw_spinlock_t *), _raw_spin_unlock(raw_spinlock_t *);
unsigned long _raw_spin_lock_irqsave(raw_spinlock_t *);
#define raw_spin_lock(l) _raw_spin_lock(l)
#define raw_spin_unlock(l) _raw_spin_unlock(l)
#define raw_spin_lock_irqsave(l, f)                                            \
  do {                                                                         \
    f = _raw_spin_lock_irqsave(l);                                             \
  } while (0)
#endif
static inline raw_spinlock_t *raw_part(spinlock_t *l) { return &l->raw; }
static inline void spin_lock(spinlock_t *l) { raw_spin_lock(&l->raw); }
static inline void spin_unlock(spinlock_t *l) { raw_spin_unlock(&l->raw); }
#define spin_lock_irqsave(l, f)                                                \
  do {                                                                         \
    raw_spin_lock_irqsave(raw_part(l), f);                                     \
  } while (0)
static inline void spin_unlock_irqrestore(spinlock_t *l, unsigned long f) {
  raw_spin_unlock(&l->raw);
  local_irq_restore(f);
}
void spin_lock_irq(spinlock_t *), spin_unlock_irq(spinlock_t *);
void spin_lock_bh(spinlock_t *), spin_unlock_bh(spinlock_t *);
int spin_trylock(spinlock_t *);
int count_down_and_lock(int *, spinlock_t *);
#define atomic_dec_and_lock(count, l) (count_down_and_lock(count, l))
_Bool refcount_dec_and_lock(int *, spinlock_t *lock) __cond_acquires(lock);
int lockref_put_or_lock(struct lockref *);

#ifdef LOCKDEP
void mutex_lock_nested(struct mutex *, unsigned);
int mutex_lock_interruptible_nested(struct mutex *, unsigned);
#define mutex_lock(m) mutex_lock_nested(m, 0)
#define mutex_lock_interruptible(m) mutex_lock_interruptible_nested(m, 0)
#else
void mutex_lock(struct mutex *);
int mutex_lock_interruptible(struct mutex *);
#define mutex_lock_nested(m, subclass) mutex_lock(m)
#endif
int mutex_trylock(struct mutex *);
void mutex_unlock(struct mutex *);

void read_lock(rwlock_t *), read_unlock(rwlock_t *), write_lock(rwlock_t *),
    write_unlock(rwlock_t *);
void down_read(struct rw_semaphore *), up_read(struct rw_semaphore *);
void down_write(struct rw_semaphore *), up_write(struct rw_semaphore *);
void downgrade_write(struct rw_semaphore *);
int down_trylock(struct semaphore *), down_interruptible(struct semaphore *);
void up(struct semaphore *);
int srcu_read_lock(struct srcu_struct *);
void srcu_read_unlock(struct srcu_struct *, int),
    synchronize_srcu(struct srcu_struct *);
void msleep(unsigned), *kmalloc(unsigned long, unsigned);

struct device {
  int ready, users;
  struct mutex mutex;
  spinlock_t lock;
  rwlock_t table;
  struct rw_semaphore map;
  struct semaphore slots;
  struct lockref name;
};
int work(void);
