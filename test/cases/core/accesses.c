// Reads and writes as events, and a variable or a text as an argument.
#include <pathverify.h>
#include <string.h>
struct port { unsigned mode; unsigned buffer[4]; };
int phase;
struct lock { int word; } bus_lock, other_lock;
void take(struct lock *), give(struct lock *), send(void), tell(unsigned *), say(const char *);
PV_RULES(
  property port(p) {
    event on: [[writes port::mode]](p, value) when value != 0;
    event off: [[writes port::mode]](p, 0);
    event use: [[writes port::buffer]](p, _) | [[reads port::buffer]](p);
    all (on use* off)*;
  }
  property phase { event set: [[writes phase]](_); event get: [[reads phase]](); all (set get*)*; }
  property bus { event take: take(&bus_lock); event give: give(&bus_lock); event send: send(); all (take send* give)*; }
  property talk { event hello: say("hello*"); event bye: say("bye"); all (hello bye)*; }
  entry "run_*";
);

void fills(struct port *p) /* expect port verified */ { p->mode = 1; p->buffer[0] = 1; p->buffer[1]++; p->mode = 0; }
unsigned reads_late(struct port *p) /* expect port violated */ { p->mode = 1; p->mode = 0; return p->buffer[2]; /* here */ }
void by_address(struct port *p) /* expect port inconclusive */ { p->mode = 1; tell(&p->mode); p->mode = 0; }
void as_a_whole(struct port *p, struct port *q) /* expect port inconclusive */ { p->mode = 1; *p = *q; p->mode = 0; }
void wiped(struct port *p) /* expect port inconclusive */ { p->mode = 1; memset(p, 0, sizeof *p); p->mode = 0; }

int run_sets(void) /* expect phase verified */ { phase = 1; return phase + sizeof phase; }
void run_counts(void) /* expect phase violated */ { phase++; }

static void takes(struct lock *lock) { take(lock); }
void run_locked(void) /* expect bus verified */ { takes(&bus_lock); send(); give(&bus_lock); }
void run_wrong_lock(void) /* expect bus violated */ { takes(&other_lock); send(); give(&other_lock); }

static void says(const char *text) { say(text); }
void run_polite(void) /* expect talk verified */ { says("  Hello, you"); say("weather"); says("BYE"); }
void run_curt(void) /* expect talk violated */ { says("hello"); says("bye now"); }
void run_either(int ok) /* expect talk violated */ { say("hello"); say(ok ? "bye" : "hello"); }
