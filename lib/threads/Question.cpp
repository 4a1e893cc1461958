#include "threads/Question.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

bool Question::concerns(const Edge &edge) const {
  const Action &action = edge.action;
  if (action.kind == Action::Event || action.kind == Action::Renew)
    return action.object == object;
  return action.kind != Action::Skip;
}

Monitor::Outcome Monitor::fail(Fault::Kind kind, llvm::StringRef message) {
  fault = {kind, current(), message};
  return Fails;
}

Monitor::Outcome Monitor::requireAcceptance() {
  switch (question.acceptor->acceptance(current())) {
  case Acceptance::Accepts:
    return GoesOn;
  case Acceptance::Rejects:
    return fail(Fault::Unfinished,
                question.acceptor->unfinishedMessage(current()));
  case Acceptance::Undecided:
    break;
  }
  return fail(Fault::TooDeep, "the property's machine does not stop");
}

Monitor::Outcome Monitor::followEnvironment(const Action &action) {
  for (auto [environment, state] :
       llvm::zip(question.environments, states.drop_front())) {
    if (environment.protocol != action.constraint)
      continue;
    const Transition move =
        environment.acceptor->step(Configuration(state), action.event);
    if (move.kind == Transition::ExceedsLimit)
      return fail(Fault::TooDeep, move.message);
    if (move.kind != Transition::Moves)
      return Dropped;
    state = move.next.index;
  }
  return GoesOn;
}

Monitor::Outcome Monitor::follow(const Action &action) {
  switch (action.kind) {
  case Action::Lost:
    return fail(Fault::Lost);
  case Action::EndProcess:
    return finish();
  case Action::Constrained:
    return followEnvironment(action);
  case Action::Renew:
    if (current() != question.start && requireAcceptance() == Fails)
      return Fails;
    states.front() = question.start.index;
    return GoesOn;
  case Action::Event:
    break;
  default:
    return GoesOn;
  }
  const Transition move = question.acceptor->step(current(), action.event);
  switch (move.kind) {
  case Transition::Moves:
    states.front() = move.next.index;
    return GoesOn;
  case Transition::Impossible:
    return Dropped;
  case Transition::Violates:
    return fail(Fault::BadEvent, move.message);
  case Transition::ExceedsLimit:
    break;
  }
  return fail(Fault::TooDeep, move.message);
}

} // namespace pathverify::threads
