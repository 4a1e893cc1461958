// A library that is given one element may write the next ones too.
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
struct rec { int a, b, c, d; };
void heap_records(FILE *f) { struct rec *r = calloc(2, sizeof *r); if (!r) abort(); fread(r, sizeof *r, 2, f); if (r[1].a) fclose(f); fclose(f); free(r); } /* expect stdio unproved */
void poll_first(FILE *f) { struct pollfd p[2] = {{-1}, {1, POLLOUT}}; poll(&p[0], 2, 0); if (p[1].revents) fclose(f); fclose(f); } /* expect stdio unproved */
void field_array(FILE *f) { struct { int b[2]; } s = {0}; fread(&s.b[0], 4, 2, f); if (s.b[1]) fclose(f); fclose(f); } /* expect stdio unproved */
void flexible(FILE *f) { struct { int n, d[]; } *m = calloc(1, 8); if (!m) abort(); fread(m, 8, 1, f); if (m->d[0]) fclose(f); fclose(f); free(m); } /* expect stdio unproved */
