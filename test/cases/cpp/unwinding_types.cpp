// The exception that is in flight keeps its type while destructors run.
#include <mutex>
struct First {}; struct Second {};
std::mutex guarded;
void type_survives_a_destructor() /* expect mutex verified */ {
  try { std::lock_guard<std::mutex> guard(guarded); throw First(); }
  catch (Second &) { guarded.unlock(); }
  catch (First &) {}
}
void only_the_real_handler_is_blamed() /* expect mutex violated */ {
  try { std::lock_guard<std::mutex> guard(guarded); throw First(); }
  catch (Second &) { guarded.unlock(); }
  catch (First &) { guarded.unlock(); /* here */ }
}
