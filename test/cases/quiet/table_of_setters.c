// Every target of the call sets the flag, so no path skips the release.
#include <stdio.h>

static int mode;
static void first(void) { mode = 1; }
static void second(void) { mode = 2; }
static void third(void) { mode = 3; }
static void fourth(void) { mode = 4; }
static void fifth(void) { mode = 5; }
static void (*const setters[])(void) = {first, second, third, fourth, fifth};

void closes_in_any_mode(unsigned which) /* expect stdio quiet */ {
  mode = 0;
  FILE *file = fopen("log", "r");
  if (!file) return;
  setters[which % 5]();
  if (mode) fclose(file);
}

void never_closes(unsigned which) /* expect stdio violated */ {
  FILE *file = fopen("log", "r");
  if (!file) return;
  setters[which % 5]();
}
