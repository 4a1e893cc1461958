// flags: -fblocks
// A block is not modelled, so nothing that depends on one is proved.
#include <stdio.h>
void later(void (^work)(void));

void closes_in_block_too(void) /* expect stdio unproved */ {
  FILE *f = fopen("x", "r");
  if (!f) return;
  void (^finish)(void) = ^{ fclose(f); };
  finish();
  fclose(f);
}

void closes_in_block(void) /* expect stdio inconclusive */ {
  FILE *f = fopen("x", "r");
  if (!f) return;
  void (^finish)(void) = ^{ fclose(f); };
  finish();
}

void has_events_only_in_block(void) /* expect stdio inconclusive */ {
  later(^{ fopen("x", "r"); });
}

/* global_block() */ /* expect stdio inconclusive */
void (^global_block)(void) = ^{ fopen("x", "r"); };

void has_no_block(void) /* expect stdio verified */ {
  FILE *f = fopen("x", "r");
  if (f) fclose(f);
}
