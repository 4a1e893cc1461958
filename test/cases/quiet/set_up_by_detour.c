// Correct code whose reasons lie in another function.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TWICE(lock) \
  pthread_mutex_lock(lock), pthread_mutex_lock(lock), pthread_mutex_unlock(lock), pthread_mutex_unlock(lock)

static pthread_mutex_t *new_recursive(void) {
  pthread_mutexattr_t attributes;
  pthread_mutex_t *made = malloc(sizeof *made);
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(made, &attributes);
  return made;
}

static void set_up(pthread_mutex_t *lock, int type) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, type);
  pthread_mutex_init(lock, &attributes);
}

static pthread_mutex_t *on_heap, typed, plain, *to_plain;

void start(void) {
  on_heap = new_recursive();
  set_up(&typed, PTHREAD_MUTEX_RECURSIVE);
  to_plain = &plain;
}

void behind_pointer(void) { TWICE(on_heap); } /* expect mutex quiet */
void type_in_argument(void) { TWICE(&typed); } /* expect mutex quiet */
void pointer_to_plain(void) { TWICE(to_plain); } /* expect mutex violated */

struct worker {
  FILE *log;
};
struct pool {
  struct worker *workers;
  int count;
};

void open_logs(struct pool *pool) {
  for (int i = 0; i < pool->count; i++)
    pool->workers[i].log = tmpfile();
}

void close_logs(struct pool *pool) { /* expect stdio quiet */
  for (int i = 0; i < pool->count; i++)
    fclose(pool->workers[i].log);
  free(pool->workers);
}

void consume(FILE *stream, int closes);

void lends(void) {
  FILE *stream = tmpfile();
  if (!stream)
    return;
  consume(stream, 0);
  fclose(stream);
}

void gives(void) { /* expect stdio quiet */
  FILE *stream = tmpfile();
  if (stream)
    consume(stream, 1);
}

void pages(void) { /* expect stdio quiet */
  FILE *out = isatty(1) ? popen("less", "w") : stdout;
  if (out && isatty(1))
    pclose(out);
}
