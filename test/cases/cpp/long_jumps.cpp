// A long jump goes to the setjmp of its own buffer.
#include <pthread.h>
#include <setjmp.h>

bool more() noexcept;
void unseen() noexcept;
static pthread_mutex_t big = PTHREAD_MUTEX_INITIALIZER;
static jmp_buf outer, inner;
struct Parser { jmp_buf onError; };

static void fail(jmp_buf to) { if (more()) longjmp(to, 1); }
static void attempt(jmp_buf to) {
  pthread_mutex_lock(&big);
  if (setjmp(inner) == 0) fail(to);
  pthread_mutex_unlock(&big);
}

void lands_inside() /* expect mutex verified */ {
  if (setjmp(outer) == 0) attempt(inner);
  pthread_mutex_lock(&big);
  pthread_mutex_unlock(&big);
}

void passes_the_inner_buffer() /* expect mutex violated */ {
  if (setjmp(outer) == 0) attempt(outer);
  pthread_mutex_lock(&big);
  pthread_mutex_unlock(&big);
}

void buffer_in_a_field(Parser *parser) /* expect mutex verified */ /* when linked quiet */ {
  pthread_mutex_lock(&big);
  if (setjmp(parser->onError) == 0) {
    unseen();
    fail(parser->onError);
  }
  pthread_mutex_unlock(&big);
}
