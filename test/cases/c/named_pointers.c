// A function-pointer field that a pattern names, called through copies.
#include <pathverify.h>

struct ops { void (*begin)(void), (*end)(void); };
PV_RULES(property span { event begin: ops::begin(); event end: ops::end(); all (begin end)*; });

static void run(void (*step)(void)) { step(); }

PV_ENTRY void through_a_variable(const struct ops *ops) /* expect span verified */ {
  void (*end)(void) = ops->end;
  ops->begin();
  end();
}

PV_ENTRY void twice_through_a_parameter(const struct ops *ops) /* expect span violated */ {
  ops->begin();
  ops->end();
  run(ops->end);
}

PV_ENTRY void through_a_choice(const struct ops *ops, int again) /* expect span unproved */ {
  void (*step)(void) = again ? ops->begin : ops->end;
  ops->begin();
  step();
}
