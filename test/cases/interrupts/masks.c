// flags: -ffreestanding
// Masks, flags that a handler tests, and a handler that only a vector table names.
#include <pathverify.h>
void mask_all(void), unmask_all(void), door_open(void), door_close(void), move(void);
PV_RULES(
  property lift { event open: door_open(); event close: door_close(); event move: move(); all (open close | move)*; }
  interrupt on_tick {}
  sync mask: mask_all();
  sync unmask: unmask_all();
  entry "run_*";
);

static volatile int busy;
static void on_tick(void) { if (!busy) move(); }
__attribute__((used)) static void (*const vectors[])(void) = {0, on_tick};

void run_masked(void) /* expect lift verified */ { for (;;) { mask_all(); door_open(); door_close(); unmask_all(); } }
void run_flagged(void) /* expect lift verified */ { for (;;) { busy = 1; door_open(); door_close(); busy = 0; } }
void run_flagged_late(void) /* expect lift violated */ { busy = 0; for (;;) { door_open(); busy = 1; door_close(); busy = 0; } }
void run_unmasked_early(void) /* expect lift violated */ { busy = 0; mask_all(); door_open(); unmask_all(); door_close(); }
