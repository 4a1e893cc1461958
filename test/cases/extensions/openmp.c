// flags: -fopenmp
#include <stdio.h>

void leaks(int n) /* expect stdio unproved */ {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    FILE *f = fopen("/dev/null", "r");
    if (f) fgetc(f);
  }
}

void closes_twice(void) /* expect stdio violated */ {
#pragma omp parallel
  {
    FILE *f = fopen("/dev/null", "r");
    if (f) { fclose(f); fclose(f); }
  }
}

void closes(int n) /* expect stdio inconclusive */ {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    FILE *f = fopen("/dev/null", "r");
    if (f) fclose(f);
  }
}
