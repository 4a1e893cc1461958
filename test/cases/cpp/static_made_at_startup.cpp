// A static local that the start-up has made and changed is not made again.
#include <cstdio>

struct Settings { bool closesEarly; Settings() : closesEarly(false) {} };
static Settings &settings() { static Settings one; return one; }
static struct Registrar { Registrar() { settings().closesEarly = true; } } registrar;

int main() /* expect stdio violated */ {
  FILE *file = tmpfile();
  if (!file) return 0;
  if (settings().closesEarly) fclose(file);
  fclose(file);
}
