#include "engine/SkippedCalls.h"

#include "engine/Handover.h"
#include "engine/Lifetimes.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

class Effects {
public:
  Effects(Calling &calling, const Call &call, FunctionId id)
      : state(calling.state), analysis(state.analysis()), terms(analysis.terms),
        call(call), values(calling.values.arguments),
        id(id ? id : call.namedAs),
        callee(this->id ? &analysis.program[this->id] : nullptr) {}

  void apply() {
    if (callee && callee->role == Role::Frees) {
      release();
      return;
    }
    if (id && analysis.calls.isSearched(id)) {
      applyVisibleWrites();
      return;
    }
    if (callee && (callee->isPure || callee->role == Role::Allocates ||
                   callee->role == Role::AllocatesZeroed))
      return;
    handOver(state, call, callee, values);
    const bool isDescribed =
        callee && (!callee->bindings.empty() || callee->role != Role::None) &&
        callee->role != Role::StartsThread;
    writeOutputs();
    if (!isDescribed)
      for (const TermId value : values)
        if (value)
          state.escape(value);
    if (!isDescribed || callee->role == Role::Waits)
      writeExposed([&](CellId cell) {
        return !callee || !callee->isLeaf || !call.callbacks.empty() ||
               callee->role == Role::Waits ||
               analysis.program[cell].kind != Cell::Field;
      });
    if (!callee || (!callee->inSystemHeader && !isDescribed))
      noteReplacement();
  }

private:
  void release() {
    if (values.empty() || !values.front())
      return;
    const TermId block = values.front();
    if (terms[block].kind == Term::Allocation) {
      endStorage(state, [&](TermId base) { return base == block; });
      return;
    }
    // An outside block takes with it the new object that only it refers to.
    state.tuple.memory.erase([&](const Slot &slot) {
      return terms.address(slot.address).base == block;
    });
    for (const Object &object : state.tuple.objects)
      if (state.follows(object) && object.kind == Object::Outside &&
          object.identity && object.isUnfinished() &&
          terms.address(object.identity).base == block)
        state.report({.kind = Finding::Unfinished,
                      .object = object,
                      .doubt = object.handed ? Doubt::Handed : Doubt::None});
  }

  bool knowsOutsideMemory() const {
    const Tuple &tuple = state.tuple;
    return tuple.seesInitialValues ||
           llvm::any_of(tuple.memory.all(),
                        [&](const Slot &slot) {
                          return state.isExposed(slot.address);
                        }) ||
           llvm::any_of(tuple.facts.all(),
                        [&](const Fact &fact) {
                          return terms.readsInitialMemory(fact.term);
                        }) ||
           llvm::any_of(tuple.objects, [&](const Object &object) {
             return object.identity &&
                    terms.readsInitialMemory(object.identity);
           });
  }

  /// The callee is shown variables that hold no followed object.
  void applyWritesToHolders() {
    const Writes &writes = analysis.calls.writes(id);
    for (const auto [argument, pointer] : llvm::zip(call.arguments, values)) {
      if (!state.matters(pointer))
        continue;
      if (argument.writable)
        state.clobber([&](const Slot &slot) {
          return pointsAt(analysis.program, terms, argument, pointer, slot) &&
                         writes.mayChange(analysis.program, slot.cell)
                     ? Hit::Surely
                     : Hit::No;
        });
      if (writes.anything ||
          llvm::any_of(writes.cells,
                       [&](CellId cell) {
                         return analysis.program[cell].type.isPointer;
                       }) ||
          (call.result && analysis.program[call.result].type.isPointer))
        state.escape(pointer);
    }
  }

  void applyVisibleWrites() {
    if (llvm::any_of(values,
                     [&](TermId value) { return state.matters(value); }))
      applyWritesToHolders();
    if (!knowsOutsideMemory())
      return;
    const Writes &writes = analysis.calls.writes(id);
    if (!writes.anything && !writes.anyButFields && writes.cells.empty())
      return;
    // Bytes can be written to anything that the callee is pointed at.
    if (writes.cells.contains(analysis.program.pointeeCell({.bits = 8})))
      for (const auto [argument, pointer] : llvm::zip(call.arguments, values))
        if (argument.writable && pointer && argument.pointeeBytes <= 1)
          state.clobber([&](const Slot &slot) {
            return terms.address(slot.address).base == pointer ? Hit::Maybe
                                                               : Hit::No;
          });
    writeExposed([&](CellId cell) {
      return writes.anything || writes.mayChange(analysis.program, cell) ||
             (writes.anyButFields &&
              analysis.program[cell].kind != Cell::Field);
    });
    if (writes.anything || llvm::any_of(writes.cells, [&](CellId cell) {
          return analysis.alphabet.isIdentity(cell);
        }))
      noteReplacement();
  }

  void writeExposed(llvm::function_ref<bool(CellId)> isWritten) {
    if (analysis.alphabet.constraints().optimistic)
      return;
    state.tuple.seesInitialValues = false;
    state.clobber([&](const Slot &slot) {
      return state.isExposed(slot.address) && isWritten(slot.cell) ? Hit::Maybe
                                                                   : Hit::No;
    });
    // The way to an object in use is taken to stay as it is.
    state.tuple.facts.forget([&](const Fact &fact) {
      return terms.readsInitialMemory(fact.term) &&
             !state.isPartOfIdentity(fact.term);
    });
  }

  /// A buffer of characters, or a scalar of another size, is not that field.
  bool isTypedOtherwise(const Argument &argument, const Slot &slot) const {
    return analysis.program[slot.cell].kind == Cell::Field &&
           argument.pointeeBytes != 0 &&
           argument.pointeeBytes < bytesOf(terms[slot.value].type);
  }

  void writeOutputs() {
    for (const auto [argument, pointer] : llvm::zip(call.arguments, values)) {
      if (!argument.writable)
        continue;
      const bool isSure =
          isOutput(callee, argument) && argument.pointeeBytes != 0;
      const bool isScalar = argument.pointeeBytes <= sizeof(int64_t);
      if (!pointer && !isScalar && callee && !callee->bindings.empty())
        continue;
      state.tuple.seesInitialValues &=
          pointer && terms[terms.address(pointer).base].kind != Term::Global;
      state.clobber([&](const Slot &slot) {
        if (!pointer)
          return state.isExposed(slot.address) &&
                         !isTypedOtherwise(argument, slot)
                     ? Hit::Maybe
                     : Hit::No;
        if (!pointsAt(analysis.program, terms, argument, pointer, slot))
          return Hit::No;
        const bool isExact =
            overlap(analysis.program, terms, slot,
                    {pointer, argument.pointeeBytes, {}}) == Overlap::Certain;
        const bool isPart =
            argument.pointeeBytes > bytesOf(terms[slot.value].type);
        return isSure && isExact && !(isPart && state.carries(slot.value))
                   ? Hit::Surely
                   : Hit::Maybe;
      });
      for (Object &object : state.tuple.objects)
        if (pointer && object.identity &&
            terms[object.identity].kind == Term::Initial)
          object.replaced |= terms[object.identity].left == pointer;
    }
  }

  void noteReplacement() {
    const bool getsPointer =
        llvm::any_of(call.arguments, [](const Argument &argument) {
          return argument.writable;
        });
    for (Object &object : state.tuple.objects) {
      if (!state.follows(object) || !object.identity || !object.changed ||
          !object.accepts())
        continue;
      object.replaced |=
          (terms[object.identity].kind == Term::Initial &&
           (getsPointer || terms.leaves(object.identity).empty())) ||
          llvm::any_of(state.tuple.memory.all(), [&](const Slot &slot) {
            return terms.unconverted(slot.value) == object.identity &&
                   state.isExposed(slot.address);
          });
    }
  }

  State &state;
  Analysis &analysis;
  Terms &terms;
  const Call &call;
  llvm::ArrayRef<TermId> values;
  FunctionId id;
  const Function *callee;
};

} // namespace

void applyEffects(Calling &calling, const Call &call, FunctionId callee) {
  if (!call.isMacro)
    Effects(calling, call, callee).apply();
}

TermId unknownResult(State &state, const Call &call, FunctionId callee,
                     const CallValues &values, bool hasBindings) {
  Analysis &analysis = state.analysis();
  if (!hasBindings && !(call.result && analysis.alphabet.tracks(call.result)))
    return {};
  if (call.isMacro && call.result)
    if (const Slot *slot =
            state.tuple.memory.find(state.addressOf(call.result)))
      return slot->value;
  const FunctionId named = callee ? callee : call.namedAs;
  ScalarType type = call.result ? analysis.program[call.result].type
                                : analysis.program[named].resultType;
  if (type.bits == 0)
    type = ScalarType::integer();
  const Role role = callee ? analysis.program[callee].role : Role::None;
  if (role == Role::Pure && !llvm::is_contained(values.arguments, TermId())) {
    TermId answer = analysis.terms.constant(callee.index, type);
    for (const TermId argument : values.arguments)
      answer = analysis.terms.opaque(-1, answer, argument, type);
    return values.arguments.empty() ? state.fresh(Term::Symbol, type) : answer;
  }
  const bool allocates =
      (role == Role::Allocates || role == Role::AllocatesZeroed) &&
      call.result && type.isPointer &&
      analysis.alphabet.isIdentity(call.result);
  return state.fresh(allocates ? Term::Allocation : Term::Symbol, type);
}

} // namespace pathverify
