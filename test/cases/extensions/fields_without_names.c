// A named field may be reached without its name.
#include <pathverify.h>
#include <unistd.h>

PV_RULES(property device { event touch: [[reads port::data]](_) | [[writes port::data]](_, _); none .* touch .*; });

struct port {
  union {
    unsigned data;
    unsigned char low;
  };
  int other;
} port;

int by_union(void) { return port.low; } /* expect device inconclusive */
int by_cast(void) { return *(unsigned *)&port; } /* expect device inconclusive */
void by_bytes(void) { read(0, &port, sizeof port); } /* expect device inconclusive */
