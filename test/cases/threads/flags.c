// Mutual exclusion and hand-over by shared variables alone.
#include <pathverify.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

PV_RULES(
  property section { event enter, leave; all (enter leave)*; }
  property setup { event init, use; none [^init]* use .*; }
);
#define SECTION() do { PV_EMIT(enter); PV_EMIT(leave); } while (0)

static void run_two(void *(*task)(void *)) {
  pthread_t a, b;
  pthread_create(&a, 0, task, (void *)0);
  pthread_create(&b, 0, task, (void *)1);
  pthread_join(a, 0);
  pthread_join(b, 0);
}

static atomic_int wants[2], turn;
static void reset(void) { wants[0] = wants[1] = turn = 0; }

static void *peterson_task(void *id) {
  const int me = (intptr_t)id, other = 1 - me;
  for (;;) {
    wants[me] = 1;
    turn = other;
    while (wants[other] && turn == other) {}
    SECTION();
    wants[me] = 0;
  }
}
PV_ENTRY void peterson(void) /* expect section verified */ { reset(); run_two(peterson_task); }

static void *swapped_task(void *id) {
  const int me = (intptr_t)id, other = 1 - me;
  turn = other;
  wants[me] = 1;
  while (wants[other] && turn == other) {}
  SECTION();
  wants[me] = 0;
  return 0;
}
PV_ENTRY void peterson_swapped(void) /* expect section violated */ { reset(); run_two(swapped_task); }

static void *relaxed_task(void *id) {
  const int me = (intptr_t)id, other = 1 - me;
  atomic_store_explicit(&wants[me], 1, memory_order_release);
  atomic_store_explicit(&turn, other, memory_order_release);
  while (atomic_load_explicit(&wants[other], memory_order_acquire) &&
         atomic_load_explicit(&turn, memory_order_acquire) == other) {}
  SECTION();
  wants[me] = 0;
  return 0;
}
PV_ENTRY void peterson_weak(void) /* expect section inconclusive */ { reset(); run_two(relaxed_task); }

static void *dekker_task(void *id) {
  const int me = (intptr_t)id, other = 1 - me;
  for (;;) {
    wants[me] = 1;
    while (wants[other])
      if (turn != me) {
        wants[me] = 0;
        while (turn != me) {}
        wants[me] = 1;
      }
    SECTION();
    turn = other;
    wants[me] = 0;
  }
}
PV_ENTRY void dekker(void) /* expect section verified */ { reset(); run_two(dekker_task); }

static void *tests_then_sets(void *unused) {
  while (turn) {}
  turn = 1;
  SECTION();
  turn = 0;
  return 0;
}
PV_ENTRY void test_then_set(void) /* expect section violated */ { reset(); run_two(tests_then_sets); }

static void *exchanges(void *unused) {
  while (atomic_exchange(&turn, 1)) {}
  SECTION();
  turn = 0;
  return 0;
}
PV_ENTRY void exchange(void) /* expect section verified */ { reset(); run_two(exchanges); }

static void *swaps(void *unused) {
  for (int open = 0; !atomic_compare_exchange_weak(&turn, &open, 1);) open = 0;
  SECTION();
  turn = 0;
  return 0;
}
PV_ENTRY void compare_and_swap(void) /* expect section verified */ { reset(); run_two(swaps); }

static void *draws_a_ticket(void *unused) {
  const int ticket = atomic_fetch_add(&wants[0], 1);
  while (turn != ticket) {}
  SECTION();
  turn++;
  return 0;
}
PV_ENTRY void tickets(void) /* expect section verified */ { reset(); run_two(draws_a_ticket); }

static volatile int ready;
static void *hands_over(void *id) {
  if (id) { PV_EMIT(init); ready = 1; } else { while (!ready) {} PV_EMIT(use); }
  return 0;
}
PV_ENTRY void volatile_flag(void) /* expect setup verified */ { ready = 0; run_two(hands_over); }
PV_ENTRY void flag_may_be_set_already(void) /* expect setup violated */ { run_two(hands_over); }

static int mode;
static void *obeys_the_mode(void *id) {
  if ((mode == 3) == (id != 0)) SECTION();
  return 0;
}
PV_ENTRY void threads_agree_on_an_unknown(void) /* expect section verified */ { run_two(obeys_the_mode); }

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int busy;
static pthread_cond_t idle = PTHREAD_COND_INITIALIZER;
static void *uses_a_monitor(void *unused) {
  pthread_mutex_lock(&lock);
  while (busy) pthread_cond_wait(&idle, &lock);
  busy = 1;
  pthread_mutex_unlock(&lock);
  SECTION();
  pthread_mutex_lock(&lock);
  busy = 0;
  pthread_cond_broadcast(&idle);
  pthread_mutex_unlock(&lock);
  return 0;
}
PV_ENTRY void monitor(void) /* expect section verified */ { busy = 0; run_two(uses_a_monitor); }

static _Thread_local int mine;
static void *sets_its_own(void *id) {
  if (id) { PV_EMIT(init); mine = 1; } else if (!mine) PV_EMIT(use);
  return 0;
}
PV_ENTRY void thread_local_flag(void) /* expect setup violated */ { run_two(sets_its_own); }

int exported;
void poll_devices(void);
static void *trusts_an_exported_flag(void *id) {
  poll_devices();
  if (exported) SECTION();
  return 0;
}
PV_ENTRY void unseen_code_may_set_it(void) /* expect section inconclusive */ { exported = 0; run_two(trusts_an_exported_flag); }
