// A flag that a function keeps may say which state it finds.
#include <pathverify.h>
PV_RULES(property library { event start: library_start(); event use: library_use(); all (start use*)?; });
void library_start(void), library_use(void);

static int ready;
void starts_once(void) /* expect library inconclusive */ { if (!ready) { library_start(); ready = 1; } library_use(); }
void starts_twice(void) /* expect library violated */ { if (!ready) { library_start(); ready = 1; library_start(); } library_use(); }
