// An interrupt may be enabled where no call in the root shows it.
#include <pathverify.h>

PV_RULES(
  entry by_callback, by_address, with_events_inside, several_threads;
  interrupt tick { enable: start_timer() | start_and_send() | [[writes timer::enabled]](_, 1); }
  sync start: spawn_many(count, task, argument) times count;
  property radio { event on: on(); event send: send(); event off: off(); all (on send* off)*; }
);

void on(void), send(void), off(void), start_timer(void), run(void (*)(void));
void spawn_many(int count, void (*task)(void *), void *argument);
struct timer {
  volatile unsigned enabled;
} timer;

void tick(void) { send(); }

__attribute__((constructor)) static void early(void) { start_timer(); }

int main(void) { /* expect radio violated */
  on();
  off();
}

static void hook(void) { start_timer(); }

void by_callback(void) { /* expect radio unproved */
  run(hook);
  on();
  off();
}

static void put(volatile unsigned *place, unsigned value) { *place = value; }

void by_address(void) { /* expect radio unproved */
  put(&timer.enabled, 1);
  on();
  off();
}

static void start_and_send(void) { off(); }

void with_events_inside(void) { /* expect radio unproved */
  on();
  start_and_send();
  for (;;) {
  }
}

static void work(void *unused) {
  on();
  off();
}

void several_threads(void) { /* expect radio unproved */
  spawn_many(2, work, 0);
  for (;;) {
  }
}
