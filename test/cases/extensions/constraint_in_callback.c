// A constraint whose events are not all seen must drop no path.
#include <pathverify.h>
#include <pthread.h>

PV_RULES(
  entry directly, by_callback, by_thread;
  property safe { event fire: fire(); none .* fire .*; }
  constraint armed { event yes: ready() when result != 0; event arm: arm(); all (arm yes?)*; }
);

int ready(void);
void arm(void), fire(void), run(void *(*)(void *));

static void *prepare(void *unused) {
  arm();
  return unused;
}

void directly(void) { /* expect safe verified */
  if (ready())
    fire();
}

void by_callback(void) { /* expect safe unproved */
  run(prepare);
  if (ready())
    fire();
}

void by_thread(void) { /* expect safe unproved */
  pthread_t thread;
  pthread_create(&thread, 0, prepare, 0);
  pthread_join(thread, 0);
  if (ready())
    fire();
}
