#include "driver/WatchedRoots.h"

namespace pathverify {

std::vector<Result> watchedRoots(Program &program, const RuleSet &rules,
                                 const llvm::BitVector &wanted,
                                 const WatchList &list) {
  std::vector<Result> blanks;
  if (list.empty())
    return blanks;
  for (const size_t index : wanted.set_bits()) {
    const FunctionId root = program.roots[index].function;
    const auto properties = list.propertiesOf(program[root].name);
    for (const Protocol &protocol : rules.protocols)
      if (!protocol.isConstraint &&
          llvm::is_contained(properties, protocol.name))
        blanks.push_back(
            {.property = protocol.name,
             .function = program[root].name,
             .signature = program.source().signature(root),
             .position = program.source().position(program[root].span)});
  }
  return blanks;
}

} // namespace pathverify
