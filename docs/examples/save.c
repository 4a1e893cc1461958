#include <stdio.h>

int main(int argc, char **argv) {
  FILE *log = fopen("log.txt", "a");
  if (!log)
    return 1;
  fclose(log);
  if (argc > 1)
    fputs(argv[1], log);
  return 0;
}
