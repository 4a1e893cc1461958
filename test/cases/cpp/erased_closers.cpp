// The closer hides behind an erased type.
#include <cstdio>
#include <functional>
#include <memory>
#define OPEN FILE *f = fopen("/dev/null", "r"); if (!f) return
void function_deleter(FILE *) { OPEN; { std::unique_ptr<FILE, std::function<int(FILE *)>> p(f, fclose); } fclose(f); } /* expect stdio unproved */
static std::shared_ptr<FILE> global;
void global_shared(FILE *) { OPEN; global.reset(f, fclose); fclose(f); global.reset(); } /* expect stdio unproved */
