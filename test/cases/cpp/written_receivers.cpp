// A function that a rule names may write the object that it is given.
#include <pathverify.h>
PV_RULES(
  property port(p) { event open: p.Port::open(); event close: p.Port::close(); all (open close)*; }
  property line(b) { event fill: fill(b); event flush: flush(b); all (fill flush)*; }
);
struct Port { bool failed; void open() noexcept; void close() noexcept; };
void fill(char *) noexcept;
void flush(char *) noexcept;

void tests_a_field() /* expect port unproved */ { Port port{false}; port.open(); if (!port.failed) port.close(); }
void tests_a_byte() /* expect line unproved */ { char bytes[8] = ""; fill(bytes); if (!bytes[0]) flush(bytes); }
