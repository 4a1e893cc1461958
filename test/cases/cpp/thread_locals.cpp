// A thread initialises the thread-local globals when it first uses one.
#include <mutex>

using Guard = std::lock_guard<std::mutex>;
std::mutex lock;
struct Registered { Registered() { Guard guard(lock); } int uses = 0; };
thread_local Registered own;

void first_use() { Guard guard(lock); own.uses++; } /* expect mutex violated */
void second_use() { own.uses++; Guard guard(lock); own.uses++; } /* expect mutex verified */
int main() { Guard guard(lock); return own.uses; } /* expect mutex violated */
