// A static local that is made during the shut-down is destroyed before the next global.
#include <cstdio>

struct Log { FILE *file = tmpfile(); ~Log() { if (file) fclose(file); } };
static Log &logger() { static Log log; return log; }
static struct Part { ~Part() { if (FILE *file = logger().file) fputs("bye", file); } } first, second;

int main() /* expect stdio unproved */ {}
