// A state that only an `undecided` transition leaves is no violation in itself.
#include <pathverify.h>
void hand(void), back(void), enter(void), leave(void), jump(void), land(void);
PV_RULES(
  property loan {
    event hand: hand(); event back: back();
    automaton { start home; accept home; home -hand-> away; away -back-> undecided "it may not be back"; }
  }
  property flight {
    event enter: enter(); event leave: leave(); event jump: jump(); event land: land();
    automaton {
      start ground; accept ground;
      ground -enter-> ground push Room; ground -leave-> ground pop Room;
      ground -jump-> air; air -land-> undecided "it may land anywhere";
    }
  }
  entry "run_*";
);

void run_returns(void) /* expect loan inconclusive */ { hand(); back(); }
void run_stays(void) /* expect loan violated */ { hand(); }
void run_lands(void) /* expect flight inconclusive */ { enter(); jump(); land(); leave(); }
void run_flies(void) /* expect flight violated */ { enter(); jump(); leave(); }
