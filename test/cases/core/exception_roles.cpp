// `throws` reaches a handler that is not in sight, `fails` only one that is, and `as` says which.
#include <cstdio>
struct Malformed {};
struct Exhausted {};
int parse(const char *), guess(const char *), reserve(int);
struct Closer {
  FILE *f;
  ~Closer() { if (f) fclose(f); }
};

void parses_bare(const char *text) /* expect stdio inconclusive */ {
  FILE *f = fopen("x", "r");
  parse(text);
  if (f) fclose(f);
}

void parses_guarded(const char *text) /* expect stdio verified */ {
  Closer closer{fopen("x", "r")};
  parse(text);
}

void catches_its_class(const char *text) /* expect stdio verified */ {
  FILE *f = fopen("x", "r");
  try { parse(text); } catch (Malformed &) {}
  if (f) fclose(f);
}

void catches_another_class(const char *text) /* expect stdio unproved */ {
  FILE *f = fopen("x", "r");
  try { parse(text); } catch (Exhausted &) {}
  if (f) fclose(f);
}

void leaks_in_handler(const char *text) /* expect stdio violated */ {
  FILE *f = fopen("x", "r");
  try { parse(text); } catch (Malformed &) { return; }
  if (f) fclose(f);
}

void may_throw_any_class(const char *text) /* expect stdio unproved */ {
  FILE *f = fopen("x", "r");
  try { guess(text); } catch (Malformed &) {}
  if (f) fclose(f);
}

void reserves_bare() /* expect stdio verified */ {
  FILE *f = fopen("x", "r");
  reserve(1);
  if (f) fclose(f);
}

void leaks_when_exhausted() /* expect stdio violated */ {
  FILE *f = fopen("x", "r");
  try { reserve(1); } catch (Exhausted &) { return; }
  if (f) fclose(f);
}

void never_enters_handler() /* expect stdio verified */ {
  FILE *f = fopen("x", "r");
  try { reserve(1); } catch (Malformed &) { return; }
  if (f) fclose(f);
}
