#include "linux.h"
/* False: fs/namespace.c m_start and m_stop. The two halves stand in one table of operations. */
static struct rw_semaphore sem;
void *first(void), forget(void *);
static void *start(long *pos) { /* expect linux_rwsem quiet */
  down_read(&sem);
  if (*pos)
    return 0;
  return first();
}
static void stop(void *v) { /* expect linux_rwsem quiet */
  forget(v);
  up_read(&sem);
}
const struct { void *(*start)(long *); void (*stop)(void *); } ops = {start, stop};
void a(void) { down_read(&sem); work(); up_read(&sem); }
void b(void) { down_write(&sem); work(); up_write(&sem); }
void c(void) { down_write(&sem); work(); up_write(&sem); }
void e(void) { down_write(&sem); work(); up_write(&sem); }
static void take(void) { down_write(&sem); }
static void give(void) { work(); up_write(&sem); }
void f(void) { take(); work(); give(); }
