// A property without objects has its odd one out too.
#include <pathverify.h>
PV_RULES(property section { per thread; event enter: enter(); event leave: leave(); balanced enter/leave; });
void enter(void), leave(void);
int total;

void adds(void) /* expect section verified */ { enter(); total++; leave(); }
void takes(void) /* expect section verified */ { enter(); total--; leave(); }
void clears(void) /* expect section violated */ { enter(); total = 0; }
