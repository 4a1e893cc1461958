#include "automata/TapeMachine.h"

#include <deque>

namespace pathverify {

Transition TapeMachine::step(Configuration from, EventId event) {
  if (words.length(from) == MaxEvents)
    return {.kind = Transition::ExceedsLimit,
            .message = "a path has more than 1024 events"};
  Configuration &next = longer[{from, event}];
  if (!next)
    next = words.add(from, event);
  return {.next = next};
}

Acceptance TapeMachine::run(llvm::ArrayRef<EventId> word) const {
  std::deque<TapeProgram::Symbol> tape = {program.blank()};
  for (const EventId event : word)
    tape.push_back(event.index);
  tape.push_back(program.blank());

  size_t head = 1;
  unsigned state = program.start;
  const unsigned limit =
      overruns < MaxOverruns ? MaxSteps : MaxStepsAfterOverruns;
  for (unsigned steps = 0; !program.accepts[state]; ++steps) {
    const auto found = program.moves.find({state, tape[head]});
    if (found == program.moves.end())
      return Acceptance::Rejects;
    if (steps == limit)
      return Acceptance::Undecided;

    const TapeProgram::Move &move = found->second;
    const bool isFirst = head == 0, isLast = head + 1 == tape.size();
    const bool passes =
        (isFirst && move.shift < 0) || (isLast && move.shift > 0);
    const bool writesEnd = (isFirst || isLast) && move.written != tape[head];
    if (program.isBounded && (passes || writesEnd))
      return Acceptance::Rejects;

    tape[head] = move.written;
    state = move.next;
    if (passes && isFirst) {
      tape.push_front(program.blank());
      continue;
    }
    if (passes)
      tape.push_back(program.blank());
    head += move.shift;
  }
  return Acceptance::Accepts;
}

Acceptance TapeMachine::acceptance(Configuration at) {
  const auto [entry, isNew] = verdicts.try_emplace(at);
  if (isNew) {
    entry->second = run(words.word(at));
    overruns += entry->second == Acceptance::Undecided ? 1 : 0;
  }
  return entry->second;
}

std::vector<Configuration> TapeMachine::entryCandidates() {
  return shallowConfigurations(*this, words.eventCount());
}

std::string TapeMachine::describe(Configuration at) {
  return words.describe(at);
}

} // namespace pathverify
