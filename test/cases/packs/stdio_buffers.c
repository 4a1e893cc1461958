// What a call gives back may point into its argument.
#include <stdio.h>

// Leaks on an empty line.
void chomp(void) { /* expect stdio unproved */
  char buffer[80];
  FILE *f = fopen("a", "r");
  if (!f) return;
  char *line = fgets(buffer, sizeof buffer, f);
  if (line && buffer[0] == '\n') {
    *line = 0;
    if (!buffer[0]) return;
  }
  fclose(f);
}

// Leaks if only the first line is a comment.
void skip_comment(void) { /* expect stdio unproved */
  char buffer[80];
  FILE *f = fopen("a", "r");
  if (!f) return;
  char *line = fgets(buffer, sizeof buffer, f);
  if (line && *line == '#') {
    fgets(buffer, sizeof buffer, f);
    if (*line != '#') return;
  }
  fclose(f);
}

// Closes twice on any line.
void twice(void) { /* expect stdio unproved */
  char buffer[80];
  FILE *f = fopen("a", "r");
  if (!f) return;
  char *line = fgets(buffer, sizeof buffer, f);
  if (line) {
    buffer[0] = 0;
    line[0] = 'x';
    if (buffer[0]) fclose(f);
  }
  fclose(f);
}

// The same through an output: readdir_r makes 'result' point to 'entry'.
#include <dirent.h>
void entry_alias(void) { /* expect stdio unproved */
  DIR *d = opendir(".");
  if (!d) return;
  struct dirent entry, *result;
  if (readdir_r(d, &entry, &result) == 0 && result) {
    entry.d_type = 0;
    result->d_type = 1;
    if (entry.d_type) return;
  }
  closedir(d);
}
