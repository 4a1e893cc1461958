// The standard streams own the first three descriptors.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void reads_after_closing(char *letter) /* expect fd violated */ {
  fclose(stdin);
  read(STDIN_FILENO, letter, 1); /* here */
}

void closes_both(void) /* expect fd violated */ {
  fclose(stdout);
  close(STDOUT_FILENO); /* here */
}

void closes_another(void) /* expect fd verified */ {
  fclose(stdout);
  write(STDERR_FILENO, "x", 1);
}

void closes_a_namesake(FILE *stderr) /* expect fd verified */ {
  fclose(stderr);
  write(STDERR_FILENO, "x", 1);
}

void refills(void) /* expect fd quiet */ {
  fclose(stdin);
  open("/dev/null", O_RDONLY);
}
