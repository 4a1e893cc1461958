// A property that is not regular, proved by running it on every path.
#include <pathverify.h>
#include <stdbool.h>

PV_RULES(
  property stack "never get from an empty stack, and end empty" {
    event put, get, rest;
    balanced put/get;
  }
);

PV_EVENT(put) void put(void);
PV_EVENT(get) void get(void);
PV_EVENT(rest) void rest(void);

// Two of the four paths are unbalanced, but neither can run.
PV_ENTRY void shuffle(bool stopped) {
  put();
  if (stopped) put();
  if (stopped) get();
  get();
}

// Each turn of the loop inserts one small loop into the path.
bool is_done(void);
PV_ENTRY void cycle(void) {
  put();
  for (;;) {
    get();
    if (is_done()) break;
    put();
  }
  rest();
}
