// The handler is enlisted after the object, and so runs before its destructor.
#include <cstdio>
#include <cstdlib>

static FILE *journal;
struct Closer { ~Closer() { fclose(journal); } };
static void close_later() { static Closer closer; }
static void last_word() { fputc('.', journal); }

int main() /* expect stdio verified */ {
  if (!(journal = fopen("a", "w"))) abort();
  close_later();
  atexit(last_word);
}
