// What is enlisted last is finished first, whatever its kind.
#include <cstdio>
#include <cstdlib>

static FILE *journal;
struct Closer { ~Closer() { fclose(journal); } };
static void last_word() { fputc('.', journal); }
static void close_later() { static Closer closer; }
int chosen();

int main() /* expect stdio unproved */ {
  if (!(journal = fopen("a", "w"))) abort();
  atexit(last_word);
  close_later();
}
