typedef struct SEXPREC *SEXP;
SEXP Rf_protect(SEXP), Rf_allocVector(unsigned, long);
void Rf_unprotect(int);
int Rf_isInteger(SEXP), LENGTH(SEXP);

SEXP asks_type_twice(SEXP x) { /* expect r quiet */
  if (Rf_isInteger(x)) Rf_protect(x);
  SEXP result = Rf_allocVector(13, 1);
  if (Rf_isInteger(x)) Rf_unprotect(1);
  return result;
}

SEXP asks_length_twice(SEXP x) { /* expect r quiet */
  if (LENGTH(x) > 0) Rf_protect(x);
  SEXP result = Rf_allocVector(13, 1);
  if (LENGTH(x) > 0) Rf_unprotect(1);
  return result;
}
