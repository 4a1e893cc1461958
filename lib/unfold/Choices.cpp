#include "unfold/Choices.h"

#include <algorithm>
#include <utility>

namespace pathverify::threads {

unsigned Choices::choose(unsigned count) {
  if (next == choices.size())
    choices.push_back({0, count});
  // A shared variable may have gained values since the last try.
  choices[next].count = count;
  return std::min(choices[next++].taken, count - 1);
}

bool Choices::advance() {
  choices.truncate(std::exchange(next, 0));
  while (!choices.empty() && ++choices.back().taken >= choices.back().count)
    choices.pop_back();
  return !choices.empty();
}

} // namespace pathverify::threads
