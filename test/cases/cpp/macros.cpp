// Macro events inside each other's arguments, and annotations of a disabled property.
#include <pathverify.h>

PV_RULES(
  property stack { event put: PROTECT(_) | protect(_); event get: release(); balanced put/get; }
  property unused { event fire; none fire; }
  disable unused;
);

int protect(int) noexcept;
void release() noexcept;
PV_EVENT(fire) void fire() noexcept;
PV_EVENT(unused.fire) void fireToo() noexcept;
#define PROTECT(value) protect(value)
static int made() { return PROTECT(1); }

PV_ENTRY void counts_once() /* expect stack verified */ { PROTECT(1); fire(); release(); }
PV_ENTRY void call_in_argument() /* expect stack verified */ { PROTECT(made()); release(); release(); }
PV_ENTRY void call_in_argument_kept() /* expect stack violated */ { PROTECT(made()); release(); }
PV_ENTRY void event_in_argument() /* expect stack verified */ { PROTECT(protect(1) + PROTECT(2)); release(); release(); release(); }
PV_ENTRY void event_in_argument_kept() /* expect stack violated */ { PROTECT(PROTECT(2)); release(); }
