// A static local is destroyed only if its declaration has been reached.
#include <pathverify.h>
PV_RULES(property session { event begin: begin(); event end: end(); all begin end; });
void begin() noexcept, end() noexcept;
struct Ender { ~Ender() { end(); } };

int main(int count, char **) /* expect session violated */ {
  begin();
  if (count > 1) { static Ender ender; }
}
