// Programs that look as if they were in order, and programs that only look wrong.
#include <errno.h>
#include <fcntl.h>
#include <pathverify.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PV_RULES(
  property section { event enter, leave; all (enter leave)*; }
  property setup { event init, use; none [^init]* use .*; }
  property channel(c) { event claim: claim(c); event drop: drop(c); all (claim drop)*; }
);
void claim(int channel), drop(int channel);
int more(void);
#define SECTION() do { PV_EMIT(enter); PV_EMIT(leave); } while (0)

static void both(void *(*first)(void *), void *a, void *(*second)(void *), void *b) {
  pthread_t one, two;
  pthread_create(&one, 0, first, a);
  pthread_create(&two, 0, second, b);
  pthread_join(one, 0);
  pthread_join(two, 0);
}
static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static void *under(void *lock) { pthread_mutex_lock(lock); SECTION(); pthread_mutex_unlock(lock); return 0; }

PV_ENTRY void locks_by_unknown_indices(int i, int j) /* expect section unproved */ { both(under, &locks[i], under, &locks[j]); }
PV_ENTRY void locks_from_outside(pthread_mutex_t *a) /* expect section verified */ { both(under, a, under, a); }

static void *has_its_own_lock(void *unused) { pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER; return under(&own); }
PV_ENTRY void a_local_lock_each(void) /* expect section violated */ { both(has_its_own_lock, 0, has_its_own_lock, 0); }
static _Thread_local pthread_mutex_t lock_of_thread = PTHREAD_MUTEX_INITIALIZER;
static void *has_a_thread_local_lock(void *unused) { return under(&lock_of_thread); }
PV_ENTRY void a_thread_local_lock(void) /* expect section violated */ { both(has_a_thread_local_lock, 0, has_a_thread_local_lock, 0); }

pthread_mutex_t *find_lock(void);
static void *asks_for_the_lock(void *unused) { return under(find_lock()); }
PV_ENTRY void locks_from_unseen_code(void) /* expect section inconclusive */ { both(asks_for_the_lock, 0, asks_for_the_lock, 0); }

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static void *waits_inside(void *lock) {
  pthread_mutex_lock(lock);
  PV_EMIT(enter);
  pthread_cond_wait(&changed, lock);
  PV_EMIT(leave);
  pthread_mutex_unlock(lock);
  return 0;
}
PV_ENTRY void a_wait_releases_the_lock(void) /* expect section violated */ { both(waits_inside, locks, under, locks); }

static void *reads_its_number(void *number) { const int own = *(int *)number; claim(own); drop(own); return 0; }
PV_ENTRY void shares_the_loop_counter(void) /* expect channel violated */ {
  pthread_t pool[2];
  int i;
  for (i = 0; i < 2; i++) pthread_create(&pool[i], 0, reads_its_number, &i);
  for (int k = 0; k < 2; k++) pthread_join(pool[k], 0);
}
PV_ENTRY void each_has_its_number(void) /* expect channel verified */ {
  int numbers[2] = {0, 1};
  both(reads_its_number, &numbers[0], reads_its_number, &numbers[1]);
}
PV_ENTRY void numbers_from_outside(int a, int b) /* expect channel quiet */ { both(reads_its_number, &a, reads_its_number, &b); }
static void *takes_its_number(void *number) { claim((intptr_t)number % 5); drop((intptr_t)number % 5); return 0; }
PV_ENTRY void numbers_wrap_round(int count) /* expect channel unproved */ {
  pthread_t t;
  for (intptr_t i = 0; i < count; i++) pthread_create(&t, 0, takes_its_number, (void *)i);
}

static void *uses(void *unused) { PV_EMIT(use); return 0; }
static void *inits(void *unused) { PV_EMIT(init); return 0; }
static void *idles(void *unused) { return 0; }
PV_ENTRY void joins_the_other_thread(void) /* expect setup violated */ {
  pthread_t t;
  pthread_create(&t, 0, inits, 0);
  pthread_create(&t, 0, idles, 0);
  pthread_join(t, 0);
  PV_EMIT(use);
}
PV_ENTRY void the_start_may_fail(void) /* expect setup violated */ {
  pthread_t t;
  if (pthread_create(&t, 0, inits, 0) == 0) pthread_join(t, 0);
  PV_EMIT(use);
}
static void *exits_early(void *unused) { if (more()) pthread_exit(0); PV_EMIT(init); return 0; }
PV_ENTRY void a_thread_exits_early(void) /* expect setup violated */ { both(exits_early, 0, idles, 0); PV_EMIT(use); }
static void *naps_then_inits(void *unused) { sleep(1); PV_EMIT(init); return 0; }
PV_ENTRY void a_thread_is_cancelled(void) /* expect setup unproved */ {
  pthread_t t;
  pthread_create(&t, 0, naps_then_inits, 0);
  pthread_cancel(t);
  pthread_join(t, 0);
  PV_EMIT(use);
}
static void *reports(void *unused) { if (more()) return 0; PV_EMIT(init); return (void *)1; }
PV_ENTRY void tests_the_threads_result(void) /* expect setup quiet */ {
  pthread_t t;
  void *succeeded = 0;
  pthread_create(&t, 0, reports, 0);
  pthread_join(t, &succeeded);
  if (succeeded) PV_EMIT(use);
}
PV_ENTRY void misreads_the_threads_result(void) /* expect setup unproved */ {
  pthread_t t;
  void *failed = 0;
  pthread_create(&t, 0, idles, 0);
  pthread_join(t, &failed);
  pthread_create(&t, 0, reports, 0);
  failed = (void *)1;
  pthread_join(t, &failed);
  if (!failed) PV_EMIT(use);
}

static struct { int ready, other; } state;
static void *uses_if_ready(void *unused) { if (state.ready) PV_EMIT(use); return 0; }
static void *fills(void *unused) { memset(&state, 1, sizeof state); PV_EMIT(init); return 0; }
PV_ENTRY void set_by_memset(void) /* expect setup unproved */ { state.ready = 0; both(fills, 0, uses_if_ready, 0); }
static void *scans(void *unused) { scanf("%d", &state.ready); PV_EMIT(init); return 0; }
PV_ENTRY void set_by_the_library(void) /* expect setup unproved */ { state.ready = 0; both(scans, 0, uses_if_ready, 0); }
static void *writes_through(void *pointer) { *(int *)pointer = 1; PV_EMIT(init); return 0; }
PV_ENTRY void set_through_a_pointer(void) /* expect setup violated */ { state.ready = 0; both(writes_through, &state.ready, uses_if_ready, 0); }
PV_ENTRY void set_through_any_pointer(int *pointer) /* expect setup unproved */ { state.ready = 0; both(writes_through, pointer, uses_if_ready, 0); }
static void *copies(void *source) { memcpy(&state, source, sizeof state); PV_EMIT(init); return 0; }
PV_ENTRY void set_by_a_copy(void *source) /* expect setup unproved */ { state.ready = 0; both(copies, source, uses_if_ready, 0); }

static void on_signal(int number) { state.ready = 1; }
PV_ENTRY void set_by_a_signal_handler(void) /* expect setup unproved */ {
  struct sigaction action = {.sa_handler = on_signal};
  state.ready = 0;
  sigaction(SIGINT, &action, 0);
  both(idles, 0, uses_if_ready, 0);
}

static atomic_int count;
static void *counts(void *unused) { if (++count == 20) PV_EMIT(use); return 0; }
PV_ENTRY void the_twentieth_goes_wrong(void) /* expect setup unproved */ {
  count = 0;
  for (pthread_t t; more();) pthread_create(&t, 0, counts, 0);
}
static void *goes_wrong_late(void *unused) { for (int i = 0; i < 100000; i++) if (i == 70000) PV_EMIT(use); return 0; }
PV_ENTRY void a_late_turn_goes_wrong(void) /* expect setup unproved */ { both(goes_wrong_late, 0, idles, 0); }
static void *second_time(void *unused) { if (state.other) PV_EMIT(use); state.other = 1; return 0; }
PV_ENTRY void the_second_start_goes_wrong(void) /* expect setup violated */ {
  state.other = 0;
  for (pthread_t t; more(); pthread_join(t, 0)) pthread_create(&t, 0, second_time, 0);
}

static sem_t ready;
static void *retries(void *unused) { while (sem_wait(&ready) != 0 && errno == EINTR) {} PV_EMIT(use); return 0; }
static void *posts(void *unused) { PV_EMIT(init); sem_post(&ready); return 0; }
static void *times_out(void *deadline) { sem_timedwait(&ready, deadline); PV_EMIT(use); return 0; }
static void *waits(void *unused) { while (sem_wait(&ready)) {} PV_EMIT(use); return 0; }
PV_ENTRY void a_wait_is_retried(void) /* expect setup quiet */ { sem_init(&ready, 0, 0); both(retries, 0, posts, 0); }
PV_ENTRY void a_wait_is_retried_until_it_works(void) /* expect setup verified */ { sem_init(&ready, 0, 0); both(waits, 0, posts, 0); }
PV_ENTRY void a_wait_times_out(void *deadline) /* expect setup violated */ { sem_init(&ready, 0, 0); both(times_out, deadline, posts, 0); }
PV_ENTRY void the_count_is_unknown(int start) /* expect setup unproved */ { sem_init(&ready, 0, start); both(waits, 0, posts, 0); }
PV_ENTRY void the_count_is_never_set(void) /* expect setup unproved */ { both(waits, 0, posts, 0); }

static void *reads_a_pipe(void *end) { char byte; read(*(int *)end, &byte, 1); PV_EMIT(use); return 0; }
static void *writes_a_pipe(void *end) { PV_EMIT(init); write(*(int *)end, "", 1); return 0; }
PV_ENTRY void ordered_by_a_pipe(void) /* expect setup quiet */ {
  int ends[2];
  if (pipe(ends) == 0) both(reads_a_pipe, &ends[0], writes_a_pipe, &ends[1]);
}
struct event { int unused[8]; };
void event_wait(struct event *), event_set(struct event *);
static void *waits_unseen(void *event) { event_wait(event); PV_EMIT(use); return 0; }
static void *sets_unseen(void *event) { PV_EMIT(init); event_set(event); return 0; }
PV_ENTRY void ordered_by_unseen_code(void) /* expect setup quiet */ { struct event event; both(waits_unseen, &event, sets_unseen, &event); }

static void *writes_a_descriptor(void *fd) { write((intptr_t)fd, "", 1); return 0; }
static void *closes_a_descriptor(void *fd) { close((intptr_t)fd); return 0; }
PV_ENTRY void a_descriptor_in_a_pointer(void) /* expect fd violated */ {
  const intptr_t fd = open("a", O_WRONLY);
  if (fd >= 0) both(writes_a_descriptor, (void *)fd, closes_a_descriptor, (void *)fd);
}
static void *opens(void *unused) { return fopen("a", "w"); }
PV_ENTRY void a_file_as_a_result(void) /* expect stdio quiet */ {
  pthread_t t;
  void *file;
  pthread_create(&t, 0, opens, 0);
  pthread_join(t, &file);
  if (file) fclose(file);
}
static void *closes(void *file) { fclose(file); return 0; }
PV_ENTRY void every_thread_closes_it(void) /* expect stdio violated */ {
  FILE *file = fopen("a", "w");
  if (!file) return;
  pthread_t t;
  do pthread_create(&t, 0, closes, file); while (more());
}

static void unlock(void *lock) { pthread_mutex_unlock(lock); }
static void *cleans_up(void *lock) {
  pthread_mutex_lock(lock);
  pthread_cleanup_push(unlock, lock);
  PV_EMIT(enter);
  if (more()) pthread_exit(0);
  PV_EMIT(leave);
  pthread_cleanup_pop(1);
  return 0;
}
PV_ENTRY void a_cleanup_handler_unlocks(void) /* expect section unproved */ { both(cleans_up, locks, under, locks); }

PV_RULES(
  sync start(t): os_spawn(*t, task, argument);
  sync join(t): os_join(t);
  sync lock(m): os_lock(m);
  sync unlock(m): os_unlock(m);
  sync count(s): s = os_semaphore(n) times n;
  sync post(s): os_signal(s);
  sync wait(s): os_wait(s);
);
void os_spawn(int *thread, void (*code)(void *), void *data), os_join(int thread), os_lock(int number), os_unlock(int number);
void *os_semaphore(int count), os_signal(void *), os_wait(void *);
static void own_task(void *semaphore) { os_wait(semaphore); PV_EMIT(use); os_lock(7); SECTION(); os_unlock(7); }
PV_ENTRY void declared_by_rules(void) /* expect setup verified */ /* expect section verified */ {
  int thread;
  void *semaphore = os_semaphore(0);
  os_spawn(&thread, own_task, semaphore);
  PV_EMIT(init);
  os_signal(semaphore);
  os_lock(7);
  SECTION();
  os_unlock(7);
  os_join(thread);
  SECTION();
}
