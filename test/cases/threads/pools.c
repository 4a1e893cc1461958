// Many threads, known and unknown in number, and the objects that they are given.
#include <pathverify.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

PV_RULES(
  property section { event enter, leave; all (enter leave)*; }
  property device { event open, use, close; all (open use* close)*; }
  property queue { event put, get; balanced put/get; }
);
int more(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *careful(void *unused) {
  for (int i = 0; i < 1000; i++) {
    pthread_mutex_lock(&lock);
    PV_EMIT(enter);
    PV_EMIT(leave);
    pthread_mutex_unlock(&lock);
  }
  return 0;
}
static void *user(void *unused) { PV_EMIT(use); return 0; }

PV_ENTRY void any_number_share_a_lock(int count) /* expect section verified */ {
  for (pthread_t t; count > 0; count--) pthread_create(&t, 0, careful, 0);
  pthread_exit(0);
}

PV_ENTRY void pool_of_twenty(void) /* expect device verified */ {
  pthread_t pool[20];
  PV_EMIT(open);
  for (int i = 0; i < 20; i++) pthread_create(&pool[i], 0, user, 0);
  for (int i = 0; i < 20; i++) pthread_join(pool[i], 0);
  PV_EMIT(close);
}

PV_ENTRY void the_last_is_not_joined(void) /* expect device violated */ {
  pthread_t pool[20];
  PV_EMIT(open);
  for (int i = 0; i < 20; i++) pthread_create(&pool[i], 0, user, 0);
  for (int i = 0; i < 19; i++) pthread_join(pool[i], 0);
  PV_EMIT(close);
}

PV_ENTRY void joins_as_many_as_it_starts(int count) /* expect device quiet */ {
  pthread_t *pool = malloc(count * sizeof *pool);
  PV_EMIT(open);
  for (int i = 0; i < count; i++) pthread_create(&pool[i], 0, user, 0);
  for (int i = 0; i < count; i++) pthread_join(pool[i], 0);
  PV_EMIT(close);
}

PV_ENTRY void one_at_a_time(void) /* expect device verified */ {
  while (more()) {
    pthread_t t;
    PV_EMIT(open);
    pthread_create(&t, 0, user, 0);
    pthread_join(t, 0);
    PV_EMIT(close);
  }
}

static sem_t seats;
static void *takes_a_seat(void *unused) {
  sem_wait(&seats);
  PV_EMIT(enter);
  PV_EMIT(leave);
  sem_post(&seats);
  return 0;
}
PV_ENTRY void one_seat(void) /* expect section verified */ {
  sem_init(&seats, 0, 1);
  for (pthread_t t; more();) pthread_create(&t, 0, takes_a_seat, 0);
}
PV_ENTRY void two_seats(void) /* expect section violated */ {
  sem_init(&seats, 0, 2);
  for (pthread_t t; more();) pthread_create(&t, 0, takes_a_seat, 0);
}
static void *counts_itself(void *unused) {
  sem_post(&seats);
  return 0;
}
PV_ENTRY void takes_ten_to_go_wrong(void) /* expect section unproved */ {
  sem_init(&seats, 0, 0);
  for (pthread_t t; more();) pthread_create(&t, 0, counts_itself, 0);
  for (int i = 0; i < 10; i++) sem_wait(&seats);
  PV_EMIT(leave);
}

struct job { FILE *file; int closes; };
static void *work(void *given) {
  struct job *job = given;
  fputs("x", job->file);
  if (job->closes) fclose(job->file);
  return 0;
}
static void run_jobs(struct job *jobs, int count) {
  pthread_t pool[4];
  for (int i = 0; i < count; i++) pthread_create(&pool[i], 0, work, &jobs[i]);
  for (int i = 0; i < count; i++) pthread_join(pool[i], 0);
}
PV_ENTRY void each_has_its_own_file(void) /* expect stdio verified */ {
  struct job jobs[2] = {{fopen("a", "w"), 1}, {fopen("b", "w"), 1}};
  if (!jobs[0].file || !jobs[1].file) abort();
  run_jobs(jobs, 2);
}
PV_ENTRY void one_closes_the_shared_file(void) /* expect stdio violated */ {
  FILE *file = fopen("a", "w");
  if (!file) return;
  struct job jobs[2] = {{file, 0}, {file, 1}};
  run_jobs(jobs, 2);
}
PV_ENTRY void nobody_closes_it(void) /* expect stdio violated */ {
  struct job job = {fopen("a", "w"), 0};
  if (job.file) run_jobs(&job, 1);
}

static void *serve(void *given) {
  struct job *job = given;
  fputs("x", job->file);
  fclose(job->file);
  free(job);
  return 0;
}
PV_ENTRY void a_thread_for_each_client(void) /* expect stdio quiet */ {
  for (pthread_t t; more();) {
    struct job *job = malloc(sizeof *job);
    if (!job || !(job->file = fopen("a", "w"))) abort();
    pthread_create(&t, 0, serve, job);
  }
}
static void *serve_file(void *file) { fputs("x", file); fclose(file); return 0; }
PV_ENTRY void a_file_for_each_client(void) /* expect stdio verified */ {
  for (pthread_t t; more();) {
    FILE *file = fopen("a", "w");
    if (file && pthread_create(&t, 0, serve_file, file) != 0) fclose(file);
  }
}

static FILE *log_file;
static void *logs(void *unused) {
  pthread_mutex_lock(&lock);
  if (log_file) fputs("x", log_file);
  pthread_mutex_unlock(&lock);
  return 0;
}
static void close_log(int forgets) {
  pthread_t t;
  if (!(log_file = fopen("a", "w"))) return;
  pthread_create(&t, 0, logs, 0);
  pthread_mutex_lock(&lock);
  fclose(log_file);
  if (forgets) log_file = 0;
  pthread_mutex_unlock(&lock);
  pthread_join(t, 0);
}
PV_ENTRY void clears_the_pointer(void) /* expect stdio verified */ { close_log(1); }
PV_ENTRY void leaves_the_pointer(void) /* expect stdio violated */ { close_log(0); }

static sem_t items, space;
static void *produces(void *unused) { for (;;) { sem_wait(&space); PV_EMIT(put); sem_post(&items); } }
static void *consumes(void *unused) { for (;;) { sem_wait(&items); PV_EMIT(get); sem_post(&space); } }
PV_ENTRY void bounded_buffer(void) /* expect queue verified */ {
  pthread_t t;
  sem_init(&items, 0, 0);
  sem_init(&space, 0, 4);
  pthread_create(&t, 0, produces, 0);
  pthread_create(&t, 0, consumes, 0);
  pthread_join(t, 0);
}

static int c11_user(void *mutex) { mtx_lock(mutex); PV_EMIT(enter); PV_EMIT(leave); mtx_unlock(mutex); return 0; }
PV_ENTRY void c11(void) /* expect section verified */ {
  mtx_t mutex;
  thrd_t a, b;
  mtx_init(&mutex, mtx_plain);
  thrd_create(&a, c11_user, &mutex);
  thrd_create(&b, c11_user, &mutex);
  thrd_join(a, 0);
  thrd_join(b, 0);
}

static pthread_once_t once = PTHREAD_ONCE_INIT;
static void opens(void) { PV_EMIT(open); }
static void *opens_once(void *unused) { pthread_once(&once, opens); PV_EMIT(use); return 0; }
PV_ENTRY void opened_once(void) /* expect device verified */ {
  pthread_t a, b;
  pthread_create(&a, 0, opens_once, 0);
  pthread_create(&b, 0, opens_once, 0);
  pthread_join(a, 0);
  pthread_join(b, 0);
  PV_EMIT(close);
}

static pthread_rwlock_t shared_lock = PTHREAD_RWLOCK_INITIALIZER;
static void *reads(void *unused) { pthread_rwlock_rdlock(&shared_lock); PV_EMIT(enter); PV_EMIT(leave); pthread_rwlock_unlock(&shared_lock); return 0; }
static void *writes(void *unused) { pthread_rwlock_wrlock(&shared_lock); PV_EMIT(enter); PV_EMIT(leave); pthread_rwlock_unlock(&shared_lock); return 0; }
static void *tries(void *unused) {
  if (pthread_rwlock_trywrlock(&shared_lock) != 0) return 0;
  PV_EMIT(enter);
  PV_EMIT(leave);
  pthread_rwlock_unlock(&shared_lock);
  return 0;
}
static void beside(void *(*first)(void *), void *(*second)(void *)) {
  pthread_t t;
  pthread_create(&t, 0, first, 0);
  second(0);
  pthread_join(t, 0);
}
PV_ENTRY void reader_and_writer(void) /* expect section verified */ { beside(reads, writes); }
PV_ENTRY void reader_and_attempt(void) /* expect section verified */ { beside(reads, tries); }
PV_ENTRY void two_readers(void) /* expect section violated */ { beside(reads, reads); }

static void *starts_another(void *unused) { pthread_t t; pthread_create(&t, 0, user, 0); return 0; }
PV_ENTRY void a_grandchild_lives_on(void) /* expect device violated */ {
  pthread_t t;
  PV_EMIT(open);
  pthread_create(&t, 0, starts_another, 0);
  pthread_join(t, 0);
  PV_EMIT(close);
}

void needs_it_open(void) /* expect device verified */ { beside(user, user); }
void closes_too_soon(void) /* expect device violated */ {
  pthread_t t;
  pthread_create(&t, 0, user, 0);
  PV_EMIT(close);
  pthread_join(t, 0);
}

static void *opener(void *unused) { PV_EMIT(open); return 0; }
PV_ENTRY void another_thread_opens(void) /* expect device verified */ {
  pthread_t t;
  pthread_create(&t, 0, opener, 0);
  pthread_join(t, 0);
  PV_EMIT(use);
  PV_EMIT(close);
}
