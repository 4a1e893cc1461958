// A rule, tried on a sequence of events that the user names.
#pragma once

#include "rules/RuleSet.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace pathverify {

struct Trial {
  enum class Outcome : uint8_t {
    Accepted,
    Rejected,
    /// The rule says that the sequence cannot happen.
    Impossible,
    /// A limit of the automaton was met.
    Undecided,
  };
  struct Step {
    std::string event;
    std::string state;
  };

  std::string start;
  /// The events that the automaton took, each with the state after it.
  std::vector<Step> steps;
  Outcome outcome = Outcome::Accepted;
  /// The event that it did not take, if any.
  std::string stoppedAt;
  std::string why;
};

/// `trait` chooses another body of the property, unless it is empty. A name
/// that the rules lack is an error that lists the known ones.
llvm::Expected<Trial> tryEvents(const RuleSet &rules, llvm::StringRef property,
                                llvm::StringRef trait,
                                llvm::ArrayRef<std::string> events);

void printTrial(const Trial &trial, llvm::raw_ostream &out);

} // namespace pathverify
