// An Objective-C method is not modelled, but it gets a result. A mark needs its name as a call.
#include <stdio.h>

__attribute__((objc_root_class))
@interface Reader
- (void)leaks;
- (void)closes;
+ (void)finish:(FILE *)f;
@end

@implementation Reader
/* leaks() */ /* expect stdio inconclusive */
- (void)leaks { fopen("x", "r"); }

/* closes() */ /* expect stdio inconclusive */
- (void)closes {
  FILE *f = fopen("x", "r");
  if (f) fclose(f);
}

+ (void)finish:(FILE *)f { fclose(f); }
@end

void sends_and_closes(void) /* expect stdio unproved */ {
  FILE *f = fopen("x", "r");
  if (!f) return;
  [Reader finish:f];
  fclose(f);
}

void plain_closes(void) /* expect stdio verified */ {
  FILE *f = fopen("x", "r");
  if (f) fclose(f);
}

void plain_leaks(void) /* expect stdio violated */ {
  fopen("x", "r");
}
