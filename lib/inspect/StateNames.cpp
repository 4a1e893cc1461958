#include "inspect/StateNames.h"

#include "report/AutomatonPicture.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

namespace pathverify {

constexpr size_t MaxNames = 4;

StateNames::StateNames(const Protocol &property, Acceptor &acceptor)
    : acceptor(acceptor) {
  if (acceptor.power() == Acceptor::Power::Finite)
    numbered = numberedStates(property, acceptor);
}

size_t StateNames::rankOf(Configuration state) const {
  return numbered.empty() ? state.index
                          : llvm::find(numbered, state) - numbered.begin();
}

std::string StateNames::describe(std::vector<Configuration> states) const {
  llvm::sort(states, [&](Configuration a, Configuration b) {
    return rankOf(a) < rankOf(b);
  });
  states.erase(llvm::unique(states), states.end());
  std::vector<size_t> numbers;
  std::vector<std::string> names;
  for (const Configuration state : states) {
    numbers.push_back(rankOf(state) + 1);
    names.push_back(state ? acceptor.describe(state) : ErrorStateName.str());
  }
  if (names.size() > MaxNames) {
    // The last stays, since that is where an error is.
    names.erase(names.begin() + MaxNames - 1, names.end() - 1);
    names[MaxNames - 2] = "...";
  }
  if (numbered.empty())
    return fmt::format("{{{}}}", fmt::join(names, " | "));
  return fmt::format("{{{}}} {}", fmt::join(numbers, ","),
                     fmt::join(names, " | "));
}

} // namespace pathverify
