// flags: --target=i386-linux-gnu -ffreestanding
// A conversion to a pointer of 32 bits cuts a number of 64.
#include <pathverify.h>
PV_RULES(property once { event go: go(); all go; });
void go(void);

PV_ENTRY void cuts_address(unsigned long long number) /* expect once violated */ {
  if (number != 0 && !(void *)number) go();
  go();
}
