// The verdict on one object: each method propagates, examines what it found and
// adds constraints until it is done, and hands on what it cannot decide.
#pragma once

#include "engine/Cases.h"

namespace pathverify {

struct Decision : Judgement {
  Method method = Method::StatePropagation;
  /// How much was tested, if nothing was proved and nothing found.
  std::string tested;
};

/// What the runs on one object have learnt. It still holds when the alphabet
/// grows and the root starts again.
struct Lessons {
  VariableConstraints constraints;
  unsigned prunings = 0;
};

/// What is to be decided.
struct Question {
  const Root &root;
  TermId subject;
  Sighting sighting;
  Lessons &lessons;
  /// Is shown each run that counts.
  llvm::function_ref<void(const Run &)> observe;
};

/// None if the alphabet grew, so that it has to be asked again. `visitsLeft` is
/// the root's budget.
std::optional<Decision> decide(Analysis &analysis, const Question &question,
                               size_t &visitsLeft);

} // namespace pathverify
