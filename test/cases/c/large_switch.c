// A switch with many cases, in no order and of both signs, is halved by value.
#include <stdio.h>

static int is_listed(int code) {
  switch (code) {
  case -50: case -13: case 24: case -40: case -3: case 34: case -30: case 7: case 44: case -20:
  case 17: case -47: case -10: case 27: case -37: case 0: case 37: case -27: case 10: case 47:
  case -17: case 20: case -44: case -7: case 30: case -34: case 3: case 40: case -24: case 13:
  case 50: case -14: case 23: case -41: case -4: case 33: case -31: case 6: case 43: case -21:
  case 100 ... 200:
    return 1;
  default:
    return 0;
  }
}

void closes_for_listed_codes(void) /* expect stdio verified */ {
  FILE *file = fopen("a", "r");
  if (file && is_listed(-50) && is_listed(24) && is_listed(150) && !is_listed(201) && !is_listed(-51)) fclose(file);
}

void leaks_for_another_code(void) /* expect stdio violated */ {
  FILE *file = fopen("a", "r");
  if (file && is_listed(99)) fclose(file);
}
