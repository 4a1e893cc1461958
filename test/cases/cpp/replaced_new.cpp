// The program's own `operator new` has events.
#include <cstdlib>
#include <mutex>
static std::mutex m;
void *operator new(std::size_t n) { std::lock_guard g(m); return malloc(n); }
int main() { std::lock_guard g(m); int *volatile p = new int; } /* expect mutex unproved */
