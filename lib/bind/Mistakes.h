#pragma once

#include "rules/RuleError.h"
#include <set>
#include <string>
#include <utility>

namespace pathverify::binding {

/// Collects mistakes in rules and annotations. Many declarations may meet the
/// same one, so each position is reported once.
class Mistakes {
public:
  void add(const Position &position, std::string text) {
    if (seen.insert(position).second)
      pending.emplace_back(position, std::move(text));
  }

  llvm::Error take() {
    llvm::Error all = llvm::Error::success();
    for (auto &[position, text] : std::exchange(pending, {}))
      all = llvm::joinErrors(
          std::move(all),
          llvm::make_error<RuleError>(std::move(position), std::move(text)));
    return all;
  }

private:
  std::set<Position> seen;
  std::vector<std::pair<Position, std::string>> pending;
};

} // namespace pathverify::binding
