// A program's own `error` is not the library's, so its body counts.
#include <stdio.h>

FILE *log_file;

void error(int status, int number, const char *text) { fputs(text, log_file); }

void reports_after_close(void) { /* expect stdio violated */
  fclose(log_file);
  error(0, 0, "done");
}
