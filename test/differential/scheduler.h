/* Stands between a recorded program and libc's threads, those of `std::thread`
 * included. A thread runs whole, either when it is started or when it is
 * joined, and the recorder tries both. Each is a schedule that can really
 * happen, as long as no lock is held across a start or a join. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

struct postponed {
  void *(*task)(void *);
  void *argument, *result;
};

static void run_whole(struct postponed *thread) {
  static __typeof__(&pthread_create) create;
  static __typeof__(&pthread_join) join;
  create = create ?: (__typeof__(create))dlsym(RTLD_NEXT, "pthread_create");
  join = join ?: (__typeof__(join))dlsym(RTLD_NEXT, "pthread_join");
  pthread_t real;
  /* The recorder has taken `if` for the program's own branches. */
  create(&real, 0, thread->task, thread->argument) ? abort() : (void)0;
  join(real, &thread->result);
  thread->task = 0;
}

int pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                   void *(*task)(void *), void *argument) NOTHROW {
  struct postponed *thread = (struct postponed *)malloc(sizeof *thread);
  thread->task = task;
  thread->argument = argument;
  *id = (pthread_t)thread;
  choose() ? run_whole(thread) : (void)0;
  return 0;
}

int pthread_join(pthread_t id, void **result) {
  struct postponed *thread = (struct postponed *)id;
  thread->task ? run_whole(thread) : (void)0;
  result ? (void)(*result = thread->result) : (void)0;
  free(thread);
  return 0;
}
