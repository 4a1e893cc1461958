// What the program's own use of a function shows of it. Only a search asks, so
// this may support a warning and never a proof.
#pragma once

#include "constraints/ValueSet.h"
#include "graph/LoopNest.h"
#include "model/Program.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace pathverify {

struct Analysis;

/// Whether the event leaves some object unfinished that was not; the reverse.
bool begins(Acceptor &acceptor, EventId event);
bool finishes(Acceptor &acceptor, EventId event);
/// Whether it can reach an event that begins the protocol; one that ends it.
bool mayBegin(Analysis &analysis, FunctionId function);
bool mayFinish(Analysis &analysis, FunctionId function);

struct Habit {
  /// The results with which it holds; all if `isCertain`.
  ValueSet results;
  bool isCertain = false;
  /// The release that shows it.
  Span evidence;
  /// For an opener: the argument that it writes through, unless it returns the
  /// object; the object's type; and its event, as if it did return it.
  std::optional<size_t> output;
  ScalarType type;
  Binding opens;
  /// Where the output may have objects, in bytes.
  llvm::SmallSetVector<int64_t, 2> offsets;
  /// Few callers release what it gives, it only passes that on from unseen
  /// code, or it fills an array. This supports no warning.
  bool isRare = false;
};

class Habits {
public:
  explicit Habits(Analysis &analysis) : analysis(analysis) {}

  /// Whether it leaves to its caller what that argument is or holds.
  const Habit *borrowing(FunctionId function, size_t argument);
  /// The unseen functions whose output the program releases.
  const std::map<FunctionId, Habit> &openers();
  /// The fields and globals that are set one way by functions that only take a
  /// lock, and another way by those that only release one.
  const llvm::DenseSet<CellId> &mirrors();
  /// Whether it leads to unseen code that the file leaves a lock to: most of
  /// its callers, and more than one, take one lock first, and none releases one
  /// after it.
  bool releases(FunctionId function);
  /// Whether it is unseen code that the file treats as the end: it has several
  /// calls, and each is the last thing in its branch.
  bool endsBranches(FunctionId function);

private:
  struct CallSite {
    const Body &body;
    const LoopNest &loops;
    NodeId node;

    const Call &call() const { return *body[node].as<Call>(); }
  };
  struct Release {
    ValueSet results;
    Span place;
    EventId event;
    /// The caller takes a negative result for a failure.
    bool failsBelowZero = false;
  };

  std::vector<CallSite> callsOf(FunctionId function);
  /// The event by which `call` finishes an object that `isMeant`, if it does.
  EventId releaseBy(const Call &call, llvm::function_ref<bool(ExprId)> isMeant);
  /// Of what `passed` is or leads to; with none, of the call's result. An
  /// output may be released by way of a variable that it is copied to.
  Release releaseAfter(const CallSite &site, ExprId passed,
                       bool isOutput = false);
  std::optional<Habit> learnBorrowing(FunctionId function, size_t argument);
  void learnOpening(FunctionId function);
  bool learnReleasing(FunctionId function);
  bool learnEnding(FunctionId function);
  /// A call with such an event that comes next on some way from the call, or
  /// last on one to it; null if there is none.
  const Call *eventNextTo(const CallSite &site, bool isForward,
                          bool (*turn)(Acceptor &, EventId));

  Analysis &analysis;
  std::map<std::pair<FunctionId, size_t>, std::optional<Habit>> borrowers;
  std::map<FunctionId, bool> releasers, enders;
  std::optional<std::map<FunctionId, Habit>> knownOpeners;
  std::optional<llvm::DenseSet<CellId>> knownMirrors;
};

} // namespace pathverify
