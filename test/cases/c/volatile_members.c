// Each copy of a structure reads its volatile members anew.
#include <pathverify.h>
PV_RULES(property o { event a: ea(); event b: eb(); all (a b)*; });
void ea(void), eb(void);
struct regs { volatile char status; };
PV_ENTRY void twice(struct regs *r) { struct regs a = *r, b = *r; if (a.status != b.status) eb(); } /* expect o unproved */
