// For one property: which functions are judged by themselves, and what their
// callers in other files make of them.
//
// Each is first taken to be self-contained, and so is passed over. Its ruling
// may show otherwise, and then its callers are judged again. When nothing
// changes any more, what is taken holds by induction on the depth of the calls.
// So summaries travel up the call graph with no order among the functions of a
// cycle, which in a large program are most of them.
#pragma once

#include "engine/Judge.h"
#include "whole/Callers.h"

namespace pathverify {

class CalleeTable {
public:
  /// About a callee: whether it may meet an `ObjectKind`, or one of these.
  using Question = std::pair<FunctionId, uint64_t>;
  static constexpr uint64_t PassedFromOwnFile = 0, PassedFromOtherFile = 1,
                            TooLargeToUnfold = 2;
  using Answer = std::pair<Question, bool>;

  /// `wholeSearchLimit` is as in `ProgramCheck`.
  CalleeTable(LinkedProgram &linked, const Callers &callers,
              ProtocolId property, unsigned wholeSearchLimit);

  /// The program's roots and the summarised callees, in source order.
  llvm::ArrayRef<Root> subjects() const { return judged; }
  bool hasEvents(FunctionId function) const { return relevant[function.index]; }
  bool isRoot(FunctionId function) const { return roots.contains(function); }
  /// If not, every root is searched whole, as if the program were one file.
  bool usesSummaries() const { return summarises; }
  /// False if all its events are in callees that it passes over.
  bool needsRuling(const Root &root) const;
  bool crossesFiles(FunctionId caller, FunctionId callee) const;
  bool answer(Question question) const;
  bool stillGives(llvm::ArrayRef<Answer> answers) const;

  /// The answers change only at the next `update`.
  void learn(FunctionId function, const Ruling &ruling);
  void update();

  /// Whether the function is judged as part of its callers.
  bool isSearchedByCallers(FunctionId function) const;
  /// By id: for each function that passes over it, directly or not, a callee
  /// that is not known to be self-contained.
  std::vector<FunctionId> openCallees() const;

  CallGraph graph;

private:
  /// A function only ever moves down this list.
  enum class Standing : uint8_t {
    SelfContained,
    /// It matters to its callers, and is cheap enough for them to search.
    Searched,
    /// It is violated by itself. Its own file may know how to call it.
    Faulty,
    /// It is too dear to search, and its callers have to assume the best.
    Open,
  };

  bool isRelevant(FunctionId function);
  bool isLarge(FunctionId root, unsigned limit, bool withMentions) const;
  void addCallees();
  void findSources();
  bool canStandAlone(FunctionId function) const;
  bool isPassed(FunctionId callee, bool fromOtherFile) const;
  bool leadsToEvents(const Callers::Use &use) const;

  LinkedProgram &linked;
  Program &program;
  const Callers &callers;
  const Protocol &property;
  bool summarises = false;
  std::vector<Root> judged;
  llvm::DenseMap<FunctionId, Root::Kind> roots;
  /// These by the ids of functions. `active` have events that they do not pass
  /// over.
  llvm::BitVector relevant, searched, startsThread, active;
  IdSet<FunctionId> calledFromOtherFiles;
  /// The functions with an event, or the start of a thread, of their own.
  std::vector<FunctionId> sources;
  llvm::DenseMap<FunctionId, Standing> standings;
  std::map<ObjectKind, llvm::SetVector<FunctionId>> owners;
  std::map<ObjectKind, llvm::BitVector> meeters;
  std::set<ObjectKind> changedKinds;
};

} // namespace pathverify
