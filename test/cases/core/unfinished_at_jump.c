// Only a property that says so may be left unfinished by a jump out of the root.
#include <pathverify.h>
PV_RULES(
  jumps raise_error;
  property reset { event push: reset_push(); event pop: reset_pop(); neutral; unfinished at jump; balanced push/pop; }
  property kept { event push: kept_push(); event pop: kept_pop(); neutral; balanced push/pop; }
);
void reset_push(void), reset_pop(void), kept_push(void), kept_pop(void);
_Noreturn void raise_error(void);

void jumps(int fails) /* expect reset verified */ /* expect kept inconclusive */ {
  reset_push();
  kept_push();
  if (fails) raise_error();
  kept_pop();
  reset_pop();
}

void returns(int fails) /* expect reset violated */ {
  reset_push();
  if (fails) return;
  reset_pop();
}
