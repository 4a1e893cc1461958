#include "rules/Locks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

/// Whether one of the words in `name` begins with `word`.
static bool hasWord(llvm::StringRef name, llvm::StringRef word) {
  for (size_t at = name.find_insensitive(word); at != llvm::StringRef::npos;
       at = name.find_insensitive(word, at + 1))
    if (at == 0 || !llvm::isAlpha(name[at - 1]) ||
        (llvm::isUpper(name[at]) && llvm::isLower(name[at - 1])))
      return true;
  return false;
}

static bool isAboutLocks(const Protocol &protocol) {
  const auto makesObject = [](const CallPattern &pattern) {
    return pattern.object == CallPattern::ObjectPlace::Result;
  };
  return protocol.hasObject() && !protocol.isConstraint &&
         protocol.acceptor->power() != Acceptor::Power::General &&
         (protocol.perThread || llvm::any_of(protocol.events,
                                             [](const Event &event) {
                                               return event.name == "lock";
                                             })) &&
         llvm::none_of(protocol.events, [&](const Event &event) {
           return llvm::any_of(event.patterns, makesObject);
         });
}

LockEvent withTry(LockEvent event, llvm::StringRef function) {
  if (!mayWait(event) || !hasWord(function, "try"))
    return event;
  return isShared(event) ? LockEvent::TryLockShared : LockEvent::TryLock;
}

void classifyLockEvents(Protocol &protocol) {
  if (!isAboutLocks(protocol))
    return;
  Acceptor &acceptor = *protocol.acceptor;
  const auto after = [&](Configuration state, size_t event) {
    const Transition move = acceptor.step(state, EventId(event));
    return move.kind == Transition::Moves ? move.next : Configuration();
  };
  const Configuration free = acceptor.start();
  std::vector<LockEvent> kinds(protocol.events.size());
  llvm::SmallVector<Configuration> held;
  for (const auto [index, event] : llvm::enumerate(protocol.events)) {
    const Configuration next = after(free, index);
    if (!next || acceptor.acceptance(next) == Acceptance::Accepts ||
        after(next, index) == next)
      continue;
    held.push_back(next);
    const bool shares = hasWord(event.name, "shared") ||
                        hasWord(event.name, "read") ||
                        hasWord(event.name, "rd");
    kinds[index] =
        withTry(shares ? LockEvent::LockShared : LockEvent::Lock, event.name);
  }
  for (const auto [index, kind] : llvm::enumerate(kinds))
    for (const Configuration state : held) {
      if (kind != LockEvent::None ||
          (after(free, index) && !protocol.observesLocks))
        continue;
      if (after(state, index) == free)
        kind = LockEvent::Unlock;
      else if (acceptor.step(state, EventId(index)).kind ==
               Transition::Impossible)
        kind = LockEvent::Refusal;
    }
  if (llvm::is_contained(kinds, LockEvent::Unlock))
    protocol.lockEvents = std::move(kinds);
}

llvm::StringRef attributeFor(LockEvent event) {
  constexpr llvm::StringLiteral Names[] = {
      "", "lock", "lock_shared", "try_lock", "try_lock_shared", "unlock", ""};
  return Names[static_cast<size_t>(event)];
}

} // namespace pathverify
