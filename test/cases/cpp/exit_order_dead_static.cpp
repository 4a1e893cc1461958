// A static local is not made again once it has been destroyed.
#include <cstdio>

struct Log { FILE *file = tmpfile(); ~Log() { if (file) fclose(file); } };
static Log &logger() { static Log log; return log; }
static struct Application { ~Application() { if (FILE *file = logger().file) fputs("bye", file); } } application;

int main() /* expect stdio violated */ { logger(); }
