/* Valid as C and as C++. With PLAIN defined, every annotation is left out. */
#include <stdio.h>
#ifdef PLAIN
#define PV_RULES(...) struct unused
#define PV_EVENT(event)
#define PV_EVENT_ON(event, object)
#define PV_ENTRY
#define PV_EMIT(event)
#define PV_RENDEZVOUS(name)
#else
#include <pathverify.h>
#endif

PV_RULES(property stack "it's balanced" { event put, get; balanced put/get; });
PV_RULES(entry first, second;);

PV_EVENT(put) void push(int value);
PV_EVENT_ON(stdio.open, result) FILE *make(void);
PV_EVENT(get) static int pop(int value) { return value + 1; }

PV_ENTRY int task(void);
PV_ENTRY int task(void) {
  PV_RULES(entry third;);
  push(1);
  PV_EMIT(get);
  PV_RENDEZVOUS(synch);
  return make() ? pop(2) : 0;
}
