// The compiler declares the allocation functions itself.
#include <pathverify.h>
PV_RULES(use heap;);
struct alignas(64) Line { int first; };

void pairs() /* expect heap verified */ { delete new int; delete new Line; }
void twice() /* expect heap violated */ { int *p = new int; delete p; delete p; }
void leaks() /* expect heap violated */ { new int[4]; }
void leaks_aligned() /* expect heap violated */ { new Line; }
