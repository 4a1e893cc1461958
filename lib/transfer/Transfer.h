// The transfer function: one tuple on its way through one node.
#pragma once

#include "constraints/Values.h"
#include "transfer/Path.h"
#include "transfer/Run.h"
#include <any>

namespace pathverify {

/// The values that `Op::Argument` and `Op::Result` stand for in a binding.
struct CallValues {
  llvm::SmallVector<TermId, 4> arguments;
  TermId result;
};

class Transfer {
public:
  enum class Flow : uint8_t {
    /// To the node's successors.
    GoesOn,
    /// To where the call's exception or jump leads.
    Unwinds,
    /// Out of the function; its variables are gone.
    Leaves,
    /// A search or a thread is to go through the body of `choices.callee`.
    Enters,
  };
  using Sink = llvm::function_ref<void(Transfer &&)>;

  /// New leaves are numbered from `ordinal`.
  Transfer(Run &run, const Frame &frame, NodeId node, Tuple tuple,
           uint32_t ordinal);

  /// Runs the node, and gives each tuple that comes of it to `sink`.
  void execute(Sink sink) &&;
  /// Where control goes on in the same function.
  llvm::ArrayRef<NodeId> successors() const;
  /// Gives the parameters of the frame's function their values.
  void bindParameters(llvm::ArrayRef<TermId> values);
  /// Ends the variables of the frame's function, but for its result.
  void leave(bool isAbrupt, Sink sink) &&;

  const Node &current() const { return program->body(frame->function)[node]; }
  Site site() const { return {frame->function, node}; }
  bool isSearch() const { return run->focus.has_value(); }
  /// Whether unseen code and other pointers leave the tuple's memory as it is.
  bool keepsMemory() const { return isSearch() || run->threads; }

  TermId addressOf(CellId variable);
  /// What `address` holds before the program starts, if it lies in a global.
  TermId staticValue(TermId address, ScalarType type);
  TermId evaluate(ExprId id, const CallValues *call = nullptr);
  /// A term too deep to be worth following is lost.
  TermId valueOf(ExprId expr, const CallValues *call = nullptr);
  TermId bounded(TermId value);
  TermId fresh(Term::Kind kind, ScalarType type, Loss loss = Loss::None);
  /// A value that may be any of `names`.
  TermId oneOf(const Names &names, ScalarType type, Loss loss);

  /// Records that `condition` equals `holds`. False if it cannot.
  [[nodiscard]] bool assume(TermId condition, bool holds);
  /// The same for one side of a fork.
  [[nodiscard]] bool decide(TermId condition, bool holds);
  [[nodiscard]] bool restrict(TermId term, const ValueSet &values);
  /// Whether `facts`, which include the tuple's, agree with its relations.
  bool isConsistent(const Facts &facts);

  void report(Finding finding);
  /// Says that nothing is proved of these paths, and why.
  void giveUp(std::string why, TermId object = {}, bool isUnbounded = false);

  Run *run;
  const Frame *frame;
  NodeId node;
  Tuple tuple;
  uint32_t ordinal;
  Flow flow = Flow::GoesOn;
  Choices choices;
  /// For `Flow::Enters`.
  CallValues arguments;
  /// In a search: the object that the path follows, if it has met one; why no
  /// warning may rest on the path; and that it has crashed.
  TermId followed;
  Doubt doubt = Doubt::None;
  bool isImpossible = false;
  /// What `ThreadHooks` keep for this path.
  std::any thread;

private:
  TermId load(TermId address, CellId cell, ScalarType type);
  TermId unstable(const Expr &read);
  void noteTraits(TermId object, int64_t traits);

  void noteOtherName(ExprId written, TermId condition);
  bool pass(const Assume &test);
  bool leavesLoop() const;
  bool skipsCountedLoop(const Assume &test, TermId condition) const;
  bool skipsScope(const Assume &test) const;
  bool raise(const Throw &thrown);
  bool handle(const Catch &handler);
  void skip(const Unmodelled &construct);

  Program *program;
  Terms *terms;
};

/// Whether ranges alone may not tell if `test` can hold.
bool needsSolver(const Terms &terms, const Facts &facts, TermId test);

} // namespace pathverify
