typedef struct value *SEXP;
SEXP Rf_protect(SEXP), make(int size);
void Rf_unprotect(int), Rf_unprotect_ptr(SEXP), R_ProtectWithIndex(SEXP, int *), R_Reprotect(SEXP, int);
__attribute__((noreturn)) void Rf_error(const char *, ...);
int is_list(SEXP);
#define PROTECT(value) Rf_protect(value)
#define UNPROTECT(count) Rf_unprotect(count)
#define UNPROTECT_PTR(value) Rf_unprotect_ptr(value)
#define PROTECT_WITH_INDEX(value, index) R_ProtectWithIndex(value, index)
#define REPROTECT(value, index) R_Reprotect(value, index)
#define unprotect Rf_unprotect

SEXP mixes_spellings(void) /* expect r verified */ {
  SEXP first = PROTECT(make(1));
  Rf_protect(make(2));
  PROTECT(make(3));
  UNPROTECT_PTR(first);
  unprotect(2);
  return first;
}

SEXP replaces_in_place(int turns) /* expect r verified */ {
  int index;
  SEXP value;
  PROTECT_WITH_INDEX(value = make(0), &index);
  for (int turn = 0; turn < turns; turn++) REPROTECT(value = make(turn), index);
  UNPROTECT(1);
  return value;
}

SEXP counts(SEXP input) /* expect r verified */ {
  int count = 0;
  if (!is_list(input)) { input = PROTECT(make(1)); count++; }
  UNPROTECT(count);
  return input;
}

SEXP counts_in_a_loop(SEXP input) /* expect r verified */ {
  int count = 0;
  while (is_list(input)) { input = PROTECT(make(1)); count++; }
  UNPROTECT(count);
  return input;
}

SEXP an_error_unwinds(void) /* expect r verified */ {
  SEXP value = PROTECT(make(1));
  if (!is_list(value)) { Rf_error("not a list"); return 0; }
  UNPROTECT(1);
  return value;
}

SEXP returns_early(void) /* expect r violated */ {
  SEXP value = PROTECT(make(1));
  if (!is_list(value))
    return 0; /* here */
  UNPROTECT(1);
  return value;
}

SEXP never_unprotects(void) /* expect r violated */ { return PROTECT(make(1)); }

void unprotects_too_many(void) /* expect r violated */ {
  PROTECT(make(1));
  UNPROTECT(2);
}
