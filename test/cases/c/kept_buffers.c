// A stream writes to the buffer that it was made with, and `getline` to one behind its argument.
#include <stdio.h>
#include <stdlib.h>
void memstream(FILE *f) { char *b; size_t n; FILE *m = open_memstream(&b, &n); if (!m) abort(); fflush(m); size_t was = n; fputs("x", m); fclose(m); if (n != was) fclose(f); fclose(f); } /* expect stdio unproved */
void memopen(FILE *f) { char b[8]; FILE *m = fmemopen(b, 8, "w"); if (!m) abort(); b[0] = 0; fputs("x", m); fclose(m); if (b[0]) fclose(f); fclose(f); } /* expect stdio unproved */
void line(FILE *f) { size_t n = 4096; char *b = calloc(1, n), *l = b; if (!b) abort(); getline(&l, &n, f); if (l == b && b[0]) fclose(f); fclose(f); } /* expect stdio unproved */
