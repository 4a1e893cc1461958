// What the transfer function leaves to the unfolding of threads, where a tuple
// is one thread's own view. No other thread, pointer or unseen code changes
// that view: `load` allows for them all.
#pragma once

#include "transfer/Objects.h"

namespace pathverify {

class ThreadHooks {
public:
  virtual ~ThreadHooks() = default;

  /// A leaf that means the same in every thread.
  virtual TermId fresh(Transfer &at, Term::Kind kind, ScalarType type,
                       Loss loss) = 0;
  virtual TermId threadLocalAddress(Transfer &at, CellId variable) = 0;
  /// Whether all the cells that it reads are followed.
  virtual bool tracks(ExprId expr) = 0;
  /// Like `Transfer::assume`, where the other answer is followed too.
  virtual bool decide(Transfer &at, TermId condition, bool holds) = 0;

  virtual TermId load(Transfer &at, TermId address, CellId cell,
                      ScalarType type) = 0;
  virtual TermId loadVolatile(Transfer &at, ExprId load) = 0;
  /// What a copy finds at its source.
  virtual Tuple loadSource(Transfer &at, const Region &copy) = 0;
  /// These two go around a write to memory, unless the first is false. `value`
  /// is none for raw bytes.
  virtual bool beginWrite(Transfer &at, const Access &access, TermId value) = 0;
  virtual void endWrite(Transfer &at, const Access &access, TermId value) = 0;
  virtual void share(Transfer &at, const Share &how, bool isLost) = 0;
  virtual void endStorage(Transfer &at,
                          llvm::function_ref<bool(TermId)> isEnded) = 0;

  /// Whether a call of it enters its body; whether that call does anything.
  virtual bool enters(FunctionId function) = 0;
  virtual bool matters(FunctionId function) = 0;
  /// The functions beside its candidates that the call may reach.
  virtual std::vector<FunctionId> otherTargets(Transfer &at, const Call &call,
                                               TermId pointer) = 0;
  virtual TermId callUnseen(Transfer &at, llvm::ArrayRef<TermId> arguments,
                            bool isStandIn) = 0;
  /// The synchronisations of a call go around its events. The second gives the
  /// call's result.
  virtual void beforeEvents(Transfer &at, const CallValues &values) = 0;
  virtual TermId afterEvents(Transfer &at, TermId result) = 0;
  /// An object is given an owner.
  virtual void link() = 0;
  virtual void happen(Transfer &at, const Binding &binding,
                      const Target &target, TermId times) = 0;
};

} // namespace pathverify
