// Unseen code may fill an array with handles. That costs a proof, and supports no warning.
#include <unistd.h>

int make_channel(int ends[2]);
int fails(void);

int both_closed(void) { /* expect fd verified */
  int ends[2];
  if (make_channel(ends) != 0) return -1;
  int reading = ends[0];
  close(reading);
  close(ends[1]);
  return 0;
}
int one_forgotten(void) { /* expect fd inconclusive */
  int ends[2];
  if (make_channel(ends) != 0) return -1;
  int reading = ends[0];
  close(ends[1]);
  if (fails()) return -1;
  close(reading);
  return 0;
}
