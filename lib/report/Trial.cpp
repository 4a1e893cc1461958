#include "report/Trial.h"
#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

using Outcome = Trial::Outcome;

template <class Range>
llvm::Expected<size_t> indexOf(const Range &names, llvm::StringRef name,
                               llvm::StringRef what, llvm::StringRef owner) {
  const auto found = llvm::find(names, name);
  if (found != names.end())
    return std::distance(names.begin(), found);
  return llvm::createStringError(
      "unknown " + what + " '" + name + "'; " + owner + " " +
      (names.empty() ? "none" : llvm::join(names, ", ")));
}

template <class Named> auto namesOf(const std::vector<Named> &all) {
  return llvm::map_range(
      all, [](const Named &one) { return llvm::StringRef(one.name); });
}

llvm::Expected<Acceptor &>
bodyOf(const RuleSet &rules, const Protocol &protocol, llvm::StringRef trait) {
  if (trait.empty())
    return *protocol.acceptor;
  std::vector<std::string> traits;
  for (const Protocol::Variant &variant : protocol.variants)
    traits.push_back(rules.traits[variant.trait.index].name);
  llvm::Expected<size_t> index =
      indexOf(traits, trait, "trait", "'" + protocol.name + "' has");
  if (!index)
    return index.takeError();
  return *protocol.variants[*index].acceptor;
}

void stopAt(const std::string &event, const Transition &transition,
            Trial &trial) {
  trial.stoppedAt = event;
  trial.why = transition.message;
  if (transition.kind == Transition::ExceedsLimit) {
    trial.outcome = Outcome::Undecided;
  } else if (transition.kind == Transition::Impossible) {
    trial.outcome = Outcome::Impossible;
  } else {
    trial.outcome = Outcome::Rejected;
    if (trial.why.empty())
      trial.why = "'" + event + "' is not allowed here";
  }
}

void finishAt(Acceptor &acceptor, Configuration last, Trial &trial) {
  const Acceptance acceptance = acceptor.acceptance(last);
  if (acceptance == Acceptance::Undecided) {
    trial.outcome = Outcome::Undecided;
    trial.why = "the machine did not stop within its limit";
  } else if (acceptance == Acceptance::Rejects) {
    trial.outcome = Outcome::Rejected;
    trial.why = acceptor.unfinishedMessage(last);
    if (trial.why.empty())
      trial.why = "the sequence is left unfinished";
  }
}

Trial run(const Protocol &protocol, Acceptor &acceptor,
          llvm::ArrayRef<EventId> word) {
  Configuration at = acceptor.start();
  Trial trial{.start = acceptor.describe(at)};
  for (const EventId event : word) {
    const std::string &name = protocol.events[event.index].name;
    const Transition transition = acceptor.step(at, event);
    if (transition.kind != Transition::Moves) {
      stopAt(name, transition, trial);
      return trial;
    }
    at = transition.next;
    trial.steps.push_back({name, acceptor.describe(at)});
  }
  finishAt(acceptor, at, trial);
  return trial;
}

llvm::StringRef nameOfOutcome(Outcome outcome) {
  switch (outcome) {
  case Outcome::Accepted:
    return "accepted";
  case Outcome::Rejected:
    return "rejected";
  case Outcome::Impossible:
    return "impossible";
  case Outcome::Undecided:
    return "undecided";
  }
  llvm_unreachable("unknown outcome");
}

} // namespace

llvm::Expected<Trial> tryEvents(const RuleSet &rules, llvm::StringRef property,
                                llvm::StringRef trait,
                                llvm::ArrayRef<std::string> events) {
  llvm::Expected<size_t> index = indexOf(namesOf(rules.protocols), property,
                                         "property", "the rules in force have");
  if (!index)
    return index.takeError();
  const Protocol &protocol = rules.protocols[*index];
  llvm::Expected<Acceptor &> acceptor = bodyOf(rules, protocol, trait);
  if (!acceptor)
    return acceptor.takeError();

  std::vector<EventId> word;
  for (const std::string &name : events) {
    llvm::Expected<size_t> event = indexOf(
        namesOf(protocol.events), name, "event", "'" + protocol.name + "' has");
    if (!event)
      return event.takeError();
    word.emplace_back(*event);
  }
  Trial trial = run(protocol, *acceptor, word);
  trial.why = fillIn(
      trial.why,
      "'" + (protocol.hasObject() ? protocol.objectName : protocol.name) + "'");
  return trial;
}

void printTrial(const Trial &trial, llvm::raw_ostream &out) {
  const std::string start = "(start)";
  size_t width = start.size();
  for (const Trial::Step &step : trial.steps)
    width = std::max(width, step.event.size());
  out << fmt::format("     {:<{}}  {}\n", start, width, trial.start);
  for (const auto [index, step] : llvm::enumerate(trial.steps))
    out << fmt::format("{:>3}  {:<{}}  {}\n", index + 1, step.event, width,
                       step.state);

  out << nameOfOutcome(trial.outcome);
  if (!trial.stoppedAt.empty())
    out << " at event " << trial.steps.size() + 1 << ", '" << trial.stoppedAt
        << "'";
  else if (trial.outcome != Outcome::Accepted)
    out << " at the end";
  out << (trial.why.empty() ? "" : ": ") << trial.why << '\n';
}

} // namespace pathverify
