// What the engines found, in the user's own terms.
#pragma once

#include "report/Picture.h"
#include "support/Position.h"
#include <cstdint>
#include <string>
#include <vector>

namespace pathverify {

enum class Verdict : uint8_t { Verified, Tested, Inconclusive, Violated };

enum class Method : uint8_t {
  StatePropagation,
  FinitePaths,
  PathTesting,
  StackSummaries,
};

struct TraceStep {
  Position position;
  /// Empty for a branch or a call.
  std::string event;
  std::string note;
  /// The thread that takes the step; empty on a path of one thread.
  std::string thread;
  /// For an event, where it leaves the automaton.
  std::string state;
  /// Points back at the path, or at another, and is no step on it.
  bool isAside = false;
};

/// A part of a fix-it.
struct Insertion {
  Position position;
  /// In bytes.
  size_t offset = 0;
  std::string text;
  /// Of all the file, as it was checked.
  uint64_t fileHash = 0;

  auto operator<=>(const Insertion &) const = default;
};

/// What is still unfinished where a path goes wrong.
struct Forgotten {
  std::string object;
  /// The event that began it, and then the calls that led there.
  std::vector<Position> openers;
  /// The path does not end with it, but runs into an event.
  bool isInTheWay = false;
};

struct Violation {
  Position position;
  std::string message;
  std::vector<TraceStep> trace;
  /// Silenced by a comment, or in an excluded file.
  bool suppressed = false;
  /// With the failing step marked.
  Picture automaton;
  /// The function that `position` lies in, if known.
  std::string function;
  /// The thread that fails at `position`; if empty, that of the last step.
  std::string thread;
  Forgotten forgotten;
  /// For each place a statement, or that in an opening brace and then the
  /// closing one.
  std::vector<Insertion> fix;
};

/// A call that opens or locks, and the worst verdict on what begins there.
struct SiteVerdict {
  std::string event;
  Position position;
  Verdict verdict = Verdict::Verified;
};

/// The objects that keep a root from being verified.
struct Culprits {
  bool areAll = true;
  /// The calls that make them; the variables and fields that they are.
  std::vector<Position> births;
  std::vector<std::string> declarations;
};

/// The verdict on one property in one root.
struct Result {
  std::string property;
  std::string function;
  std::string signature;
  Position position;
  Verdict verdict = Verdict::Inconclusive;
  Method method = Method::StatePropagation;
  /// Why it is inconclusive, or how much was tested.
  std::string reason;
  /// The path that an inconclusive result is in doubt about, if one was found.
  std::vector<TraceStep> doubtfulPath;
  std::string contract;
  std::vector<std::string> assumptions;
  std::vector<Violation> violations;
  /// Every warning that it could give is silenced.
  bool suppressed = false;
  Culprits culprits;
  /// Some of those that the root reaches. Other results have the rest.
  std::vector<SiteVerdict> sites;
};

} // namespace pathverify
