// The temporary that a static reference keeps is destroyed at exit.
#include <cstdio>
struct Owner { FILE *f; ~Owner() { if (f) fclose(f); } };

int main() /* expect stdio unproved */ {
  static const Owner &owner = Owner{fopen("a", "w")};
  if (owner.f) fclose(owner.f);
}
