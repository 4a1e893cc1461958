// A release after the setter has been given null does not show that the setter only borrows.
#include <stdio.h>
struct reader;
void reader_set(struct reader *, FILE *), reader_run(struct reader *), reader_close(struct reader *);

void takes_back(struct reader *r) {
  FILE *f = fopen("a", "r");
  if (!f) return;
  reader_set(r, f);
  reader_run(r);
  reader_set(r, NULL);
  fclose(f);
}

void leaves_it(struct reader *r) /* expect stdio quiet */ {
  FILE *f = fopen("a", "r");
  if (!f) return;
  reader_set(r, f);
  reader_close(r);
}
