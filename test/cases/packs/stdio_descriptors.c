/* fclose closes the descriptor of its stream. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

void two_streams(int listener) { /* expect fd violated */
  int client = accept(listener, 0, 0);
  if (client < 0) return;
  FILE *in = fdopen(client, "r"), *out = fdopen(client, "w");
  if (!in || !out) exit(1);
  fclose(in);
  fclose(out);
}

void closes_both(const char *name) { /* expect fd unproved */
  FILE *f = fopen(name, "r");
  if (!f) return;
  close(fileno(f));
  fclose(f);
}

void prints_after_closing(void) { /* expect stdio violated */
  fclose(stdout);
  printf("done\n");
}

void detaches(void) { /* expect fd quiet */
  close(fileno(stdin));
}

void prints_before_closing(void) { /* expect stdio verified */
  puts("done");
  fclose(stdout);
}

/* The result is never tested, so the call is taken to succeed. */
int untested_fdopen(char *pattern) { /* expect fd quiet */
  int fd = mkstemp(pattern);
  if (fd < 0) return -1;
  FILE *f = fdopen(fd, "w");
  fputs("x", f);
  return fclose(f);
}

static void close_each(FILE **streams, int count) {
  for (int i = 0; i < count; i++) fclose(streams[i]);
}

void writes_after_a_helpers_loop(FILE *first, int fd) /* expect fd unproved */ {
  FILE *streams[] = {first, fdopen(fd, "w")};
  close_each(streams, 2);
  write(fd, "x", 1);
}
