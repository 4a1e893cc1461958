// A callback that opens a handle into its argument may do so in a local variable.
#include <stdio.h>
void each(void (*)(void *), void *);
struct job { FILE *log; int count; };
static void opens(void *job) { ((struct job *)job)->log = tmpfile(); }
static void counts(void *job) { FILE *f = tmpfile(); if (f) fclose(f); ((struct job *)job)->count++; }
static void helps(void) { struct job job = {0}; each(opens, &job); }

void forgets(void) /* expect stdio unproved */ { struct job job = {0}; each(opens, &job); }
void overwrites(void) /* expect stdio unproved */ { struct job job = {0}; each(opens, &job); each(opens, &job); if (job.log) fclose(job.log); }
void in_a_helper(FILE *f) /* expect stdio unproved */ { helps(); fclose(f); }
void leaves_nothing(FILE *f) /* expect stdio verified */ { struct job job = {0}; each(counts, &job); fclose(f); }
