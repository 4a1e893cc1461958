// A tuple on its way through one node: reading and writing its memory.
//
// Only what the alphabet asks for is remembered. Constraints and identities
// keep every value of their cells. Any other cell keeps only values that
// *matter*: the followed object and the ways to it. Since those are never
// dropped, a value that is not known is known not to be one of them.
#pragma once

#include "constraints/Evaluator.h"
#include "engine/Run.h"

namespace pathverify {

/// One function, entered with one tuple. Its endings are its summary.
struct Context {
  FunctionId function;
  /// Tells this call's locals from those of an outer call of the function.
  uint32_t activation = 0;
  /// Leaves that a caller still refers to, sorted.
  std::vector<TermId> pinned;
  /// A caller is in a `try` block.
  bool hasHandler = false;
  /// A caller tests the result.
  bool isResultTested = false;

  /// The first caller, if this is not the root.
  const Context *parent = nullptr;
  const Call *call = nullptr;
  CallValues values;
  /// How that caller entered.
  Move entry;
};

/// How sure a write is to hit a slot.
enum class Hit : uint8_t { No, Maybe, Surely };

class State : public Evaluator {
public:
  State(Run &run, const Context &context, NodeId node, const Tuple &before,
        VisitId visit);

  Analysis &analysis() const { return run->analysis; }
  bool isInRoot() const { return context->parent == nullptr; }

  /// `evaluate`, but asks for the cells that may lead to a value that matters.
  TermId valueOf(ExprId expr);
  /// Asks that the cells which `expr` reads be tracked from now on.
  void demand(ExprId expr);
  /// A leaf that this tuple does not use yet.
  TermId fresh(Term::Kind kind, ScalarType type, Origin origin);
  TermId fresh(Term::Kind kind, ScalarType type) {
    return fresh(kind, type, Origin::ofNode(context->function, node));
  }
  bool madeLeaf() const { return !freshLeaves.empty(); }
  using Evaluator::addressOf;

  void assign(const Assign &assign);
  void overwrite(const Overwrite &overwrite);
  /// False if the test cannot pass.
  [[nodiscard]] bool pass(const Assume &test);
  /// Records that `condition` equals `holds`. False if it cannot.
  [[nodiscard]] bool assume(TermId condition, bool holds);
  /// Evaluates `expr` for storing in `cell`; the slot has no address yet.
  Slot slotFor(ExprId expr, CellId cell);
  /// `slot.address` and `slot.value` may be none. A new object is kept even in
  /// a cell that is not tracked, lest it be taken for the one before it.
  void store(Slot slot, bool isNewObject = false);
  /// Forgets what the slots that are hit held. An identity that is only maybe
  /// hit stays, under an assumption.
  void clobber(llvm::function_ref<Hit(const Slot &)> hit);
  /// Forgets what memory holds of objects other than the followed one.
  void forgetBystanders();
  void forgetConstraints();
  /// Forgets values that keep changing. True if there was one.
  bool widen(llvm::function_ref<bool(CellId)> changes);

  /// Notes that `address` is no null pointer, unless it is known to be one.
  void assumeUsable(TermId address);

  /// Whether copies of `value` have to be followed, or else count as escaped.
  bool matters(TermId value);
  /// Whether `value` is, or now leads to, something that must not be lost.
  bool carries(TermId value);
  /// Whether it may also contain the followed object, or come to hold it.
  bool mayOwn(TermId value);
  bool isPartOfIdentity(TermId value) const;
  /// Whether outside code can reach the storage that `address` lies in.
  bool isExposed(TermId address) const;
  /// Lets outside code keep `value`, and so all that it leads to.
  void escape(TermId value);
  /// Notes that `pointer` may come back under any other name.
  void lose(TermId pointer);

  bool follows(const Object &object) const {
    return object.protocol == analysis().propertyId;
  }
  /// The object that an event created and this path follows, if any.
  Object *created();
  void report(Finding finding);
  void reportLimit(std::string why) { report({.text = std::move(why)}); }
  /// Ends a path of which there may be no end of longer ones. That is a limit,
  /// except in path testing.
  void giveUp(std::string why, const Object &object = {});

  Run *run;
  const Context *context;
  NodeId node;
  Tuple tuple;
  Move move;

private:
  TermId localAddress(CellId variable) override;
  TermId load(TermId address, CellId cell, ScalarType type) override;
  TermId unknown(ScalarType type) override { return fresh(Term::Symbol, type); }
  TermId somewhereIn(TermId pointer) override;
  void noteTraits(TermId object, uint32_t traits) override;

  void storeInRegister(Slot slot, bool isKept);
  void noteUncertainWrite(const Slot &old);
  void put(const Slot &slot);
  /// Notes that `value` cannot be told from its neighbours in an array.
  void blur(TermId value);
  bool isTestedNumber(CellId cell) const;
  bool isNameless(ExprId expr, const Slot &slot);
  /// Whether the subject's identity is computed from what `address` holds.
  bool isOnWayToSubject(TermId address) const;
  bool isWorthKeepingOutside(const Slot &slot);

  const Tuple *before;
  llvm::SmallVector<TermId, 2> freshLeaves;
  /// The longest history among the slots that were just read, and the last.
  uint32_t historyRead = 0, valueHistory = 0;
  /// A read through an unknown pointer may have missed a value that matters.
  bool missedValue = false;
  /// The last value has an index that is not tracked.
  bool guessedIndex = false;
  /// A read took memory to be as the root found it.
  bool readInitialValue = false;
};

/// `identity` with every ordinal set to 0, which names it in all tuples.
TermId withoutOrdinals(Terms &terms, TermId identity);

} // namespace pathverify
