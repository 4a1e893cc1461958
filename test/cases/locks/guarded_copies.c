// A copy or a fill of a structure is an access to its guarded fields.
#include <string.h>
struct __attribute__((capability("mutex"))) lock { int word; } big;
void take(struct lock *l) __attribute__((acquire_capability(*l)));
void give(struct lock *l) __attribute__((release_capability(*l)));
struct counts { int hits __attribute__((guarded_by(big))); };

void counts(struct counts *a) /* expect guarded verified */ { take(&big); a->hits++; give(&big); }
void copies(struct counts *a, struct counts *b) /* expect guarded unproved */ { counts(a); *a = *b; }
void clears(struct counts *a) /* expect guarded unproved */ { counts(a); memset(a, 0, sizeof *a); }
