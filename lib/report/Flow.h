// A violation's path as reports tell it: numbered steps, by thread, that end in
// the failure.
#pragma once

#include "report/Messages.h"

namespace pathverify {

struct Flow {
  struct Step {
    /// From 1, over all threads.
    unsigned number = 0;
    /// An index into `threads`.
    unsigned thread = 0;
    Position position;
    std::string text;
    /// For an event, where it leaves the automaton.
    std::string state;
    bool isEvent = false;
    bool isFailure = false;
  };

  /// In the order of their first steps; one empty name if there are none.
  std::vector<std::string> threads;
  std::vector<Step> steps;
  /// Notes that are no steps.
  std::vector<Note> asides;
};

Flow flowOf(const Violation &violation);

} // namespace pathverify
