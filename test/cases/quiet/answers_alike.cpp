// A method with a body is asked the same question twice.
#include <mutex>
long running_thread();
struct Worker {
  bool isCurrent() const { return id == running_thread(); }
  long id;
};
static std::mutex big;
void resolve();

void lets_others_in(const Worker &main) /* expect mutex quiet */ {
  if (main.isCurrent()) big.unlock();
  resolve();
  if (main.isCurrent()) big.lock();
}
