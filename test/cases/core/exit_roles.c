// `exits` runs what `defers` has put off, and `noreturn` does not.
#include <pathverify.h>
PV_RULES(
  exits quit;  noreturn crash;  defers on_quit;
  property log { event write: log_write(); event close: log_close(); all write* close?; }
  property trace { event write: trace_write(); event close: trace_close(); all write* close?; }
);
void quit(int status), crash(void), log_write(void), log_close(void), trace_write(void), trace_close(void);
int on_quit(void (*handler)(void));

static void goodbye(void) {
  log_write(); /* here */
  trace_write();
}

int main(int count, char **arguments) /* expect log violated */ /* expect trace verified */ {
  on_quit(goodbye);
  if (count == 1) { log_close(); quit(0); }
  if (count == 2) { trace_close(); crash(); }
}
