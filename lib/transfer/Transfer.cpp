#include "transfer/Transfer.h"

#include "constraints/Arithmetic.h"
#include "transfer/Accesses.h"
#include "transfer/Blocks.h"
#include "transfer/Calls.h"
#include "transfer/Floats.h"
#include "transfer/Inlining.h"
#include "transfer/LibraryGuesses.h"
#include "transfer/Lifetimes.h"
#include "transfer/Objects.h"
#include "transfer/ResultWalk.h"
#include "transfer/Sharing.h"
#include "transfer/Texts.h"
#include "transfer/ThreadHooks.h"

namespace pathverify {

constexpr unsigned MaxTermDepth = 20, MaxTermDepthInSearch = 64;
/// A search joins nothing, so its tuples cost less.
constexpr size_t SearchDiscount = 4;

Transfer::Transfer(Run &run, const Frame &frame, NodeId node, Tuple tuple,
                   uint32_t ordinal)
    : run(&run), frame(&frame), node(node), tuple(std::move(tuple)),
      ordinal(ordinal), program(&run.program), terms(&run.terms) {}

TermId Transfer::addressOf(CellId variable) {
  const Cell &cell = (*program)[variable];
  if (cell.kind == Cell::Local)
    return terms->leaf(Term::Local, variable.index, ScalarType::pointer(),
                       frame->depth);
  if (run->threads && cell.isThreadLocal)
    return run->threads->threadLocalAddress(*this, variable);
  return terms->leaf(Term::Global, variable.index, ScalarType::pointer());
}

TermId Transfer::staticValue(TermId address, ScalarType type) {
  const Address place = terms->address(address);
  const Term &base = (*terms)[place.base];
  if (base.kind != Term::Global || place.hasIndex())
    return {};
  const ExprId value =
      program->source().initialValue(base.cell(), place.offset, type);
  return value ? terms->convert(evaluate(value), type) : TermId();
}

TermId Transfer::evaluate(ExprId id, const CallValues *call) {
  const Expr &expr = (*program)[id];
  if (expr.op == Op::Unknown)
    return unstable(expr);
  const TermId left = expr.left ? evaluate(expr.left, call) : TermId();
  const TermId right = expr.right ? evaluate(expr.right, call) : TermId();
  if (expr.op == Op::Equal && run->inlinesCalls &&
      pointApart(*this, left, right))
    return terms->constant(0, expr.type);
  // The way back from a field leads to a structure, and not to a null pointer.
  if (expr.op == Op::Add && isSearch() && expr.type.isPointer &&
      terms->constantValue(right).value_or(0) < 0)
    assumeNoErrorPointer(*this, terms->address(left).base);
  switch (expr.op) {
  case Op::Constant:
    return terms->constant(expr.value, expr.type);
  case Op::VariableAddress:
    return addressOf(expr.cell());
  case Op::FunctionAddress:
    return terms->leaf(Term::Function, expr.value, ScalarType::pointer());
  case Op::Argument:
    return terms->convert(call->arguments[expr.value], expr.type);
  case Op::Result:
    return terms->convert(call->result, expr.type);
  case Op::Load: {
    const TermId value =
        terms->convert(load(left, expr.cell(), expr.type), expr.type);
    // A pointer or a handle may name another object since it got a trait.
    if ((*program)[expr.left].op == Op::WithTraits)
      noteTraits(value, MixedTraits);
    return value;
  }
  case Op::WithTraits:
    noteTraits(left, expr.value);
    return left;
  case Op::Convert:
    return terms->convert(left, expr.type);
  case Op::Opaque:
    if (const TermId value = foldFloats(*run, expr, left, right))
      return value;
    if (const TermId value = matchText(*this, expr, left))
      return value;
    return terms->opaque(expr.value, left, right, expr.type);
  default:
    return terms->convert(terms->binary(expr.op, left, right), expr.type);
  }
}

TermId Transfer::load(TermId address, CellId cell, ScalarType type) {
  const Term &base = (*terms)[terms->address(address).base];
  if (base.kind == Term::Global && (*program)[base.cell()].isConstant)
    if (const TermId value = staticValue(address, type))
      return value;
  if ((*program)[cell].inMemory)
    checkAccess(*this, address);
  return run->threads ? run->threads->load(*this, address, cell, type)
                      : read(*this, address, cell, type);
}

TermId Transfer::unstable(const Expr &read) {
  if (!read.left)
    return fresh(Term::Lost, read.type, Loss::Unmodelled);
  if (run->threads)
    return run->threads->loadVolatile(*this, read.left);
  const TermId plain = evaluate(read.left);
  if (const Expr &load = (*program)[read.left];
      (isSearch() && run->isWay(plain)) ||
      (load.op == Op::Load &&
       !isExposed(*this, resolve(*terms, evaluate(load.left)))))
    return plain;
  // Beside a lock, such a field is mostly a switch that is set once.
  if (const Expr &load = (*program)[read.left];
      isSearch() && run->analysis.property.perThread && load.op == Op::Load &&
      (*program)[load.cell()].kind == Cell::Field)
    return plain;
  // No warning may rest on its having lost what the function put there.
  Names names = namesOf(*terms, plain);
  names.isOpen |= !names.all.empty() && !terms->readsInitialMemory(plain);
  const TermId value = oneOf(names, read.type, Loss::None);
  // It is read after a failure, unless the code has cleared it to find out.
  if (const Expr &load = (*program)[read.left];
      isSearch() && load.op == Op::Load &&
      (*program)[load.cell()].isErrorNumber)
    std::ignore = restrict(value, {terms->constantValue(plain) == 0 ? 0 : 1,
                                   ValueSet::allOf(read.type).max()});
  return value;
}

void Transfer::noteTraits(TermId object, int64_t traits) {
  if (!run->hasEvents)
    return;
  if ((traits & MixedTraits) != 0)
    run->mixed.insert(identityOf(*terms, object));
  if ((traits & SettledTraits) != 0)
    run->variants.try_emplace(identityOf(*terms, object));
  for (const auto [index, variant] :
       llvm::enumerate(run->analysis.property.variants))
    if ((traits >> variant.trait.index & 1U) != 0) {
      run->variants[identityOf(*terms, object)] = index + 1;
      return;
    }
}

TermId Transfer::fresh(Term::Kind kind, ScalarType type, Loss loss) {
  if (run->threads)
    return run->threads->fresh(*this, kind, type, loss);
  run->nextOrdinal = std::max(run->nextOrdinal, ordinal + 1);
  return terms->leaf({.kind = kind,
                      .type = type,
                      .value = site().code(),
                      .ordinal = ordinal++,
                      .loss = loss});
}

TermId Transfer::oneOf(const Names &names, ScalarType type, Loss loss) {
  // A thread's value is exact or lost.
  const TermId value =
      run->threads && (!names.all.empty() || names.loss != Loss::None ||
                       loss != Loss::None)
          ? fresh(Term::Lost, type, Loss::Index)
          : names.valueWith(*terms, fresh(Term::Symbol, type, loss));
  if ((*terms)[value].kind == Term::Lost)
    for (const TermId name : names.all)
      lose(*this, name);
  return value;
}

TermId Transfer::bounded(TermId value) {
  if (terms->depth(value) <= (isSearch() ? MaxTermDepthInSearch : MaxTermDepth))
    return value;
  lose(*this, value);
  return fresh(Term::Lost, (*terms)[value].type, Loss::Limit);
}

TermId Transfer::valueOf(ExprId expr, const CallValues *call) {
  if (run->threads && !call && !run->threads->tracks(expr))
    return fresh(Term::Lost, (*program)[expr].type, Loss::Limit);
  return bounded(evaluate(expr, call));
}

bool Transfer::isConsistent(const Facts &facts) {
  return tuple.relations.empty() ||
         Arithmetic(*terms, facts, tuple.relations).known.isSatisfiable();
}

/// Whether ranges alone tell all about it.
static bool isSimple(const Terms &terms, TermId id) {
  const Term &term = terms[terms.unconverted(id)];
  if (term.kind != Term::Operation || term.op == Op::Opaque)
    return true;
  return (term.op == Op::Equal || term.op == Op::Less) &&
         ((terms.constantValue(term.left) && isSimple(terms, term.right)) ||
          (terms.constantValue(term.right) && isSimple(terms, term.left)));
}

bool needsSolver(const Terms &terms, const Facts &facts, TermId test) {
  return !isSimple(terms, test) ||
         llvm::any_of(facts.all(), [&](const Fact &fact) {
           return !isSimple(terms, fact.term) &&
                  !connectedTo(terms, test, fact.term).empty();
         });
}

bool Transfer::assume(TermId condition, bool holds) {
  if (const auto value = terms->constantValue(condition))
    return (*value != 0) == holds;
  if (isSearch())
    choices.tests.push_back(holds ? condition : terms->negate(condition));
  if (run->precision == Precision::Solved &&
      needsSolver(*terms, tuple.facts, condition) &&
      !run->solver().allows(tuple.facts, condition, holds))
    return false;
  return tuple.facts.assume(*terms, condition, holds) &&
         isConsistent(tuple.facts);
}

bool Transfer::decide(TermId condition, bool holds) {
  return run->threads ? run->threads->decide(*this, condition, holds)
                      : assume(condition, holds);
}

bool Transfer::restrict(TermId term, const ValueSet &values) {
  if (run->precision == Precision::Solved && !terms->constantValue(term) &&
      needsSolver(*terms, tuple.facts, term) &&
      !run->solver().allows(tuple.facts, asCondition(*terms, {term, values}),
                            true))
    return false;
  if (isSearch() && !terms->constantValue(term))
    choices.tests.push_back(asCondition(*terms, {term, values}));
  return tuple.facts.restrict(*terms, term, values);
}

void Transfer::report(Finding finding) {
  constexpr llvm::StringLiteral State = "{state}";
  if (const size_t at = finding.text.find(State); at != std::string::npos) {
    const Automaton &automaton = run->analysis.automaton(finding.variant);
    finding.text.replace(at, State.size(),
                         automaton.acceptor->describe(configurationAfter(
                             *terms, automaton, finding.effect)));
  }
  if (!finding.site.function)
    finding.site = site();
  if (finding.place == Span() && !(*program)[frame->function].inSystemHeader)
    finding.place = current().span;
  if (finding.name == Span())
    finding.name = run->spellings.lookup(finding.object);
  if (finding.guard.empty())
    finding.guard = tuple.facts;
  if (finding.sources.all.empty())
    finding.sources.add(FunctionId());
  run->report(*this, std::move(finding));
}

void Transfer::giveUp(std::string why, TermId object, bool isUnbounded) {
  if (run->hasEvents)
    report({.object = object,
            .variant = object ? objectFor(*this, object).variant : uint8_t{0},
            .text = std::move(why),
            .isUnbounded = isUnbounded});
}

/// Whether this test, or the other arm of its branch, leaves a loop.
bool Transfer::leavesLoop() const {
  const LoopNest &loops = run->analysis.graph.graphOf(frame->function).loops;
  const NodeId fork = loops.predecessors(node).front();
  const NodeId head = loops.loopOf(fork);
  return head &&
         llvm::any_of(program->body(frame->function)[fork].successors,
                      [&](NodeId arm) { return !loops.contains(head, arm); });
}

/// Whether the path takes no turn of a loop that has events and counts up to a
/// field or a global. Such a bound is mostly known to be at least 1.
bool Transfer::skipsCountedLoop(const Assume &test, TermId condition) const {
  const Term &less = (*terms)[condition];
  const Expr &written = (*program)[test.condition];
  if (test.holds || !less.is(Op::Less) ||
      terms->constantValue(less.left) != 0 || written.op != Op::Less ||
      (*program)[written.left].op == Op::Constant ||
      !terms->readsInitialMemory(less.right) || !leavesLoop())
    return false;
  const FunctionGraph &graph = run->analysis.graph.graphOf(frame->function);
  const NodeId head =
      graph.loops.loopOf(graph.loops.predecessors(node).front());
  return llvm::any_of(graph.loops.nodesOf(head), [&](NodeId id) {
    const auto *call = graph.body[id].as<Call>();
    return call && run->analysis.isEventful(*call);
  });
}

/// Whether the path takes no turn of a loop that is a scope, as in
/// `for (key = lock(); key; key = unlock(key))`.
bool Transfer::skipsScope(const Assume &test) const {
  const FunctionGraph &graph = run->analysis.graph.graphOf(frame->function);
  const NodeId fork = graph.loops.predecessors(node).front();
  const NodeId head = graph.loops.loopOf(fork);
  if (!head || graph.loops.contains(head, node) || run->analysis.hasHandles)
    return false;
  const llvm::ArrayRef<NodeId> loop = graph.loops.nodesOf(head);
  return llvm::any_of(loop, [&](NodeId id) {
    const auto *call = graph.body[id].as<Call>();
    if (!call || !call->result || !call->callee ||
        graph.loops.placeOf(id) < graph.loops.placeOf(fork) ||
        !run->analysis.isEventful(*call) ||
        mayBegin(run->analysis, call->callee))
      return false;
    bool isTested = false;
    followResult(*program, graph.body, id, allResults(*program, *call),
                 [&](NodeId next, const ResultState &state) {
                   isTested |=
                       next == node && state.isReadBy(*program, test.condition);
                   return llvm::is_contained(loop, next) && next != id;
                 });
    return isTested;
  });
}

/// Whether some path gives `constant` to the variable that `read` loads.
static bool mayBeSetTo(Program &program, const Body &body, ExprId read,
                       ExprId constant) {
  const Expr &load = program[read];
  return load.op == Op::Load && llvm::any_of(body.nodes, [&](const Node &node) {
           const auto *assign = node.as<Assign>();
           return assign && assign->cell == load.cell() &&
                  (assign->value == constant ||
                   (program[assign->value].op == Op::Load &&
                    program[program[assign->value].cell()].isTemporary &&
                    program[assign->value].cell() != load.cell() &&
                    !program[load.cell()].isTemporary &&
                    mayBeSetTo(program, body, assign->value, constant)));
         });
}

/// A number that a variable is found to equal can be named by that variable. So
/// it can by a constant that stands in for it on other paths.
void Transfer::noteOtherName(ExprId written, TermId condition) {
  const Expr &test = (*program)[written];
  if (test.op != Op::Equal || (*program)[test.left].type.isPointer ||
      !(*terms)[condition].is(Op::Equal) ||
      !terms->constantValue((*terms)[condition].right))
    return;
  if (const Object *object = tuple.find((*terms)[condition].left);
      object && ((*program)[test.right].op != Op::Constant ||
                 ((*program)[test.right].value == 0 &&
                  mayBeSetTo(*program, program->body(frame->function),
                             test.left, test.right))))
    changeEffects(*this, *object,
                  [](Effect &effect) { effect.doubt = Doubt::Reused; });
}

bool Transfer::pass(const Assume &test) {
  const TermId condition = valueOf(test.condition);
  if (!run->usesConstraints && test.wording != Assume::Silent)
    return true;
  if (terms->constantValue(condition)) {
    if (run->precision != Precision::Coarse && !tuple.isCounting)
      tuple.isCounting = leavesLoop();
  } else if (isSearch() && terms->hasGuess(condition) &&
             tuple.facts.allows(*terms, condition, !test.holds)) {
    // A loop whose turns are skipped is taken to end.
    const bool endsLoop =
        leavesLoop() &&
        llvm::all_of(terms->leaves(condition), [&](TermId leaf) {
          const Term &term = (*terms)[leaf];
          return term.loss < Loss::Index ||
                 (term.loss == Loss::Turns &&
                  term.origin().function == frame->function &&
                  run->analysis.graph.graphOf(frame->function)
                          .loops.loopOf(
                              run->analysis.graph.graphOf(frame->function)
                                  .loops.predecessors(node)
                                  .front()) == term.origin().node);
        });
    doubt = endsLoop || doubt != Doubt::None ? doubt : Doubt::GuessedValue;
  }
  if (isSearch())
    doubtIfLibraryGuess(*this, condition);
  if (isSearch() && skipsCountedLoop(test, condition))
    doubtOwn(*this, Doubt::SkippedLoop);
  if (isSearch() && doubt == Doubt::None &&
      tuple.facts.allows(*terms, condition, !test.holds) && skipsScope(test))
    doubt = Doubt::SkippedLoop;
  if (isSearch() && doubt == Doubt::None &&
      test.wording == Assume::TakesNoEnumerator)
    doubt = Doubt::UnlikelyValue;
  if (isSearch() && test.holds)
    noteOtherName(test.condition, condition);
  const bool passes = decide(condition, test.holds);
  Notes &notes = run->notes;
  if (passes && notes.has(Notes::BranchesOnMemory))
    return true;
  bool readsMemory = terms->readsInitialMemory(condition);
  program->walk(test.condition, [&](const Expr &expr) {
    if (expr.op != Op::Load)
      return;
    const Cell &cell = (*program)[expr.cell()];
    notes.set(Notes::AssumesNoOverflow, !passes && cell.type.isSigned);
    // A thread may have been given the address of a local.
    readsMemory |=
        cell.kind != Cell::Local || (cell.inMemory && !notes.tasks.empty());
  });
  notes.set(passes ? Notes::BranchesOnMemory : Notes::TestsMemory, readsMemory);
  return passes;
}

bool Transfer::raise(const Throw &thrown) {
  Exception &current = tuple.exception;
  if (thrown.type)
    current = {thrown.byLibrary ? Exception::Unseen : Exception::Thrown,
               thrown.type};
  else if (current.kind == Exception::None)
    current.kind = Exception::Rethrown;
  else if (current.kind == Exception::Jump)
    current = {Exception::Thrown};
  return current.kind != Exception::Unseen || thrown.hasHandler ||
         frame->hasHandler;
}

bool Transfer::handle(const Catch &handler) {
  Exception &current = tuple.exception;
  const auto catches = [&](TypeId type) {
    return program->source().catches(type, current.type);
  };
  if (current.kind == Exception::ThreadEnd)
    return !handler.type;
  if (current.type && (llvm::any_of(handler.earlier, catches) ||
                       (handler.type && !catches(handler.type))))
    return false;
  if (handler.passesOn)
    return current.kind != Exception::Unseen || handler.hasHandler ||
           frame->hasHandler;
  if (current.kind == Exception::Unseen ||
      (current.kind == Exception::Designed &&
       !(*program)[frame->function].inSystemHeader))
    current.kind = Exception::Thrown;
  return true;
}

/// The construct may do anything to what exists, and nothing to what is made
/// after it.
void Transfer::skip(const Unmodelled &construct) {
  giveUp(construct.what + " is not modelled");
  run->notes.set(Notes::SkipsCode);
  for (const Slot &slot : tuple.variables.all().vec())
    if (slot.cell)
      lose(*this, slot.value);
  clobber(*this, {.extent = CellSet::All});
  doubtAll(*this, Doubt::Unmodelled);
}

void Transfer::bindParameters(llvm::ArrayRef<TermId> values) {
  for (const auto [index, cell] :
       llvm::enumerate(program->body(frame->function).parameters)) {
    const ScalarType type = (*program)[cell].type;
    write(*this, {addressOf(cell),
                  index < values.size() ? terms->convert(values[index], type)
                                        : fresh(Term::Lost, type, Loss::Unset),
                  cell});
  }
}

void Transfer::leave(bool isAbrupt, Sink sink) && {
  tuple.isAbrupt = isAbrupt;
  if (!isAbrupt)
    tuple.exception = {};
  const Exception::Kind how = tuple.exception.kind;
  if ((how == Exception::Unseen && !frame->hasHandler) ||
      tuple.exception.staysInside)
    return;
  if (how == Exception::ThreadEnd && run->kind == Root::Main &&
      !frame->caller && !run->threads &&
      llvm::any_of(
          run->analysis.calls.eventfulCallees(frame->function),
          [&](FunctionId callee) { return (*program)[callee].isPhase; }))
    giveUp("the shut-down after the end of main's thread is not modelled");
  run->notes.set(Notes::ThrowsByDesign, how == Exception::Designed);
  if (how == Exception::ThreadEnd ||
      (how == Exception::Designed && !frame->hasHandler) ||
      (how == Exception::Jump && !frame->catchesJumps))
    doubtOwn(*this, Doubt::GuessedExit);
  endFrame(*this);
  flow = Flow::Leaves;
  sink(std::move(*this));
}

void Transfer::execute(Sink sink) && {
  // Where paths are kept apart, the time goes into what each knows of memory.
  const size_t cost =
      1 + (run->precision == Precision::Coarse
               ? 0
               : (tuple.memory.all().size() + (tuple.facts.all().size() / 2) +
                  tuple.relations.equalities().size()) /
                     (isSearch() ? SearchDiscount : 1));
  run->steps += cost;
  const Node &at = current();
  bool goesOn = true;
  if (const auto *assign = at.as<Assign>()) {
    const TermId value = valueOf(assign->value);
    const TermId address = valueOf(assign->address);
    checkAccess(*this, address);
    write(*this, {address, value, assign->cell});
  } else if (const auto *test = at.as<Assume>()) {
    goesOn = pass(*test);
    // Otherwise a switch would be charged for each case that it passes by.
    run->steps -= goesOn ? 0 : cost;
  } else if (const auto *call = at.as<Call>()) {
    return makeCall(std::move(*this), *call, sink);
  } else if (const auto *end = at.as<EndScope>()) {
    endVariable(*this, end->variable);
  } else if (const auto *bytes = at.as<Overwrite>()) {
    overwrite(*this, *bytes);
  } else if (const auto *exit = at.as<Exit>()) {
    return std::move(*this).leave(exit->byException, sink);
  } else if (const auto *thrown = at.as<Throw>()) {
    goesOn = raise(*thrown);
  } else if (const auto *handler = at.as<Catch>()) {
    goesOn = handle(*handler);
  } else if (const auto *construct = at.as<Unmodelled>()) {
    skip(*construct);
  }
  run->notes.set(Notes::MayStop, goesOn && at.successors.empty());
  if (goesOn && !isImpossible)
    sink(std::move(*this));
}

llvm::ArrayRef<NodeId> Transfer::successors() const {
  if (flow == Flow::GoesOn)
    return current().successors;
  if (flow != Flow::Unwinds)
    return {};
  const Call &call = *current().as<Call>();
  return tuple.exception.kind == Exception::Jump ? call.onJump : call.onThrow;
}

} // namespace pathverify
