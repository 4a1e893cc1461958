// Constructors run before `main`. Exit handlers run in reverse, and then destructors.
#include <pathverify.h>
#include <stdlib.h>
PV_RULES(property order { event a: a(); event b: b(); event c: c(); event d: d(); event e: e(); all a b c d e; });
void a(void), b(void), c(void), d(void), e(void);

__attribute__((constructor(102))) static void second(void) { b(); }
__attribute__((constructor(101))) static void first(void) { a(); }
static void third(void) { c(); }
static void fourth(void) { d(); }
__attribute__((destructor)) static void last(void) { e(); }

int main(int count, char **arguments) /* expect order verified */ {
  atexit(fourth);
  atexit(third);
  if (count > 1) exit(1);
}
