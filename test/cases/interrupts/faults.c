// flags: -ffreestanding
// Races that no proof may hide.
#include <pathverify.h>
struct d { volatile unsigned control, data; union { volatile unsigned all; struct { volatile unsigned char lo, hi; }; }; };
#define D ((struct d *)0x4000)
void en(void), dis(void), mask(void), unmask(void); int c(void);
PV_RULES(property dev(x) { event on: [[writes d::control]](x, v) when v & 1; event off: [[writes d::control]](x, v) when v & 1 == 0; event use: [[writes d::data]](x, _);
 automaton { start idle; accept idle, busy; idle, busy -on-> busy; busy -use-> busy; idle, busy -off-> idle; } }
 interrupt h { enable: en(); disable: dis(); } sync mask: mask(); sync unmask: unmask(); entry "i*";);
void h(void) { D->data = 1; }
void i1(void) /* expect dev unproved */ { D->control = 1; en(); D->control &= ~1u; }
void i2(void) /* expect dev unproved */ { D->control = 1; en(); D->control++; }
void i5(void) /* expect dev unproved */ { D->control = 1; en(); *D = (struct d){0}; }
static void crit(void) { mask(); unmask(); }
void i6(void) /* expect dev unproved */ { D->control = 1; en(); mask(); D->control = 0; crit(); D->control = 1; unmask(); }
void i7(void) /* expect dev unproved */ { void (*f)(void) = en; f(); }
void i8(void) /* expect dev unproved */ { D->control = 1; en(); if (c()) dis(); D->control = 0; }
void i9(void) /* expect dev unproved */ { D->control = 1; en(); D->control = c(); }
void i10(void) /* expect dev unproved */ { D->control = 1; en(); __atomic_store_n(&D->control, 0, 5); }
