// The user's constraints rule out interleavings, and exported functions get contracts.
#include <pathverify.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

PV_RULES(
  property setup { event init, use; none [^init]* use .*; }
  property door { event open, close; all (open close)*; }
  constraint answers_follow_requests { event request, answer; all (request answer)*; }
);

static void beside(void *(*task)(void *), void *argument, void (*own)(void *)) {
  pthread_t t;
  pthread_create(&t, 0, task, argument);
  own(argument);
  pthread_join(t, 0);
}

static void *listens(void *unused) { PV_EMIT(answer); PV_EMIT(use); return 0; }
static void asks_after(void *unused) { PV_EMIT(init); PV_EMIT(request); }
static void asks_before(void *unused) { PV_EMIT(request); PV_EMIT(init); }
PV_ENTRY void ordered_by_the_world(void) /* expect setup verified */ { beside(listens, 0, asks_after); }
PV_ENTRY void not_ordered_by_it(void) /* expect setup violated */ { beside(listens, 0, asks_before); }

static void *prints(void *file) { fputs("x", file); return 0; }
static void closes(void *file) { fclose(file); }
static void flushes(void *file) { fflush(file); }
void prints_beside(FILE *file) /* expect stdio verified */ { beside(prints, file, flushes); }
void closes_beside(FILE *file) /* expect stdio violated */ { beside(prints, file, closes); }
void closes_afterwards(FILE *file) /* expect stdio verified */ { beside(prints, file, flushes); fclose(file); }

static void *opens(void *unused) { PV_EMIT(open); return 0; }
void leaves_it_to_a_thread(void) /* expect door inconclusive */ { pthread_t t; pthread_create(&t, 0, opens, 0); }

static void *passes(void *unused) { for (;;) { PV_EMIT(open); PV_EMIT(close); } }
int main(void) /* expect door verified */ {
  pthread_t t;
  pthread_create(&t, 0, passes, 0);
  exit(0);
}
