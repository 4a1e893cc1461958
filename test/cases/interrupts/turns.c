// flags: -ffreestanding
// A handler runs to its end, any number of times, and is switched by a register.
#include <pathverify.h>
volatile unsigned enabled;
void begin(void), end(void), arm(void), fire(void), switch_on(int);
PV_RULES(
  property bus { event begin: begin(); event end: end(); all (begin end)*; }
  property shot { event arm: arm(); event fire: fire(); all (arm fire?)*; }
  interrupt on_frame {
    enable: [[writes enabled]](bits) when bits & 1 != 0;
    disable: [[writes enabled]](bits) when bits & 1 == 0;
  }
  interrupt on_trigger { enable: switch_on(2); }
  entry "run_*";
);

void on_frame(void) { begin(); end(); }
void on_trigger(void) { fire(); }

void run_between(void) /* expect bus verified */ { for (;;) { enabled = 1; enabled = 0; begin(); end(); } }
void run_across(void) /* expect bus violated */ { enabled = 1; begin(); end(); }
void run_never_enabled(void) /* expect shot verified */ { arm(); switch_on(3); fire(); }
void run_twice(void) /* expect shot violated */ { arm(); switch_on(2); }
