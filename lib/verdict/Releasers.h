// The calls and functions that a forgotten release could be written with.
#pragma once

#include "transfer/Analysis.h"

namespace pathverify {

class Releasers {
public:
  /// Of what the event named `opener` begins; of anything, if there is none.
  /// Only a function in a header needs the headers searched.
  Releasers(Analysis &analysis, llvm::StringRef opener, bool searchesHeaders);

  /// The calls that may release, in the functions whose positions are wanted.
  /// Those that `doNoMore` are events and plain wrappers.
  std::vector<Position>
  callsIn(llvm::function_ref<bool(const Position &)> isWanted,
          bool doNoMore) const;

  /// By their qualified names: the events and plain wrappers that the program
  /// calls, and then the other events of the rules.
  std::vector<std::string> names() const;

private:
  bool mayRelease(FunctionId function, bool doesNoMore) const;

  Analysis &analysis;
  Users &users;
  llvm::SmallBitVector closers;
};

} // namespace pathverify
