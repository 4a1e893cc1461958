// Rules from a string, and words tried on their acceptors.
#pragma once

#include "rules/LoadRules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>

namespace pathverify {

inline llvm::Expected<RuleSet> tryRules(llvm::StringRef text) {
  llvm::vfs::InMemoryFileSystem files;
  return loadRules({.inlineRules = {{text.str(), {"/src/a.c", 1, 1}}}}, files);
}

inline RuleSet rulesOf(llvm::StringRef text) {
  llvm::Expected<RuleSet> rules = tryRules(text);
  if (rules)
    return std::move(*rules);
  llvm::report_fatal_error(rules.takeError(), /*gen_crash_diag=*/false);
}

/// As in "1:5: unknown event", or empty.
inline std::string mistakeIn(llvm::StringRef text) {
  const std::string message = llvm::toString(tryRules(text).takeError());
  return llvm::StringRef(message).split(':').second.str();
}

inline Protocol protocolOf(const RuleSet &rules, llvm::StringRef name) {
  for (const Protocol &protocol : rules.protocols)
    if (protocol.name == name)
      return protocol;
  llvm::report_fatal_error("no protocol is called " + name, false);
}

/// A property with the events `a`, `b` and `c`.
inline Protocol withBody(const std::string &body) {
  return rulesOf("property p { event a, b, c; " + body + " }").protocols.back();
}

/// What comes of the events in `word`, and the rule's message if it has one.
inline std::string outcome(const Protocol &protocol, Acceptor &acceptor,
                           llvm::StringRef word) {
  const auto say = [](llvm::StringRef verdict, llvm::StringRef message) {
    return (verdict + (message.empty() ? "" : ": ") + message).str();
  };
  Configuration at = acceptor.start();
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(word, names);
  for (const llvm::StringRef name : names) {
    const auto event = llvm::find_if(
        protocol.events, [&](const Event &own) { return own.name == name; });
    if (event == protocol.events.end())
      return say("no event", name);
    const Transition move =
        acceptor.step(at, EventId(event - protocol.events.begin()));
    constexpr const char *Kinds[] = {"", "violates", "impossible", "limit"};
    if (move.kind != Transition::Moves)
      return say(Kinds[move.kind], move.message);
    at = move.next;
  }
  if (acceptor.acceptance(at) == Acceptance::Rejects)
    return say("unfinished", acceptor.unfinishedMessage(at));
  return acceptor.acceptance(at) == Acceptance::Accepts ? "accepts"
                                                        : "undecided";
}

inline std::string outcome(const Protocol &protocol, llvm::StringRef word) {
  return outcome(protocol, *protocol.acceptor, word);
}

inline std::string repeated(llvm::StringRef text, size_t count) {
  return llvm::join(std::vector(count, text), "");
}

} // namespace pathverify
