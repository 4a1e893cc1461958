// flags: --target=i386-linux-gnu -ffreestanding
// With 32 bits, a pointer takes four bytes and `unsigned long` wraps sooner.
#include <pathverify.h>
PV_RULES(property gate { event in: gate_in(); event out: gate_out(); all (in out)*; });
void gate_in(void), gate_out(void);
struct pair { char *pointer; int flag; };

void keeps_neighbour(char *p) /* expect gate verified */ {
  struct pair both;
  both.flag = 1;
  both.pointer = p;
  gate_in();
  if (both.flag) gate_out();
}

void clears_neighbour(char *p) /* expect gate unproved */ {
  struct pair both = {p, 1};
  gate_in();
  gate_out();
  __builtin_memset(&both, 0, 8);
  if (!both.flag) gate_out();
}

void wraps(void) /* expect gate violated */ {
  unsigned long top = 0xffffffff;
  gate_in();
  gate_out();
  if (top + 1 == 0) gate_out();
}

void does_not_wrap(void) /* expect gate verified */ {
  unsigned long long top = 0xffffffff;
  gate_in();
  gate_out();
  if (top + 1 == 0) gate_out();
}
