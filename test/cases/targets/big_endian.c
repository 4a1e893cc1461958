// The first byte of a number is its highest.
// flags: --target=powerpc64-linux-gnu -ffreestanding
#include <pathverify.h>
PV_RULES(property o { event a: ea(); event b: eb(); all (a b)*; });
void ea(void), eb(void);
PV_ENTRY void is_big(void) { union { int i; char c; } u = {1}; if (u.c == 0) eb(); } /* expect o unproved */
