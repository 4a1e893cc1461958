// A constraint rules a call out wherever it is declared.
#include <pathverify.h>

void open_door(void), move(void);
PV_RULES(
  property door { event open: open_door(); event move: move(); none .* open move .*; }
  constraint still { event o: open_door(); event m: move(); none .* o m .*; }
);

PV_ENTRY void ride(int open) /* expect door verified */ {
  if (open) open_door();
  move();
}
