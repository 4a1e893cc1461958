#include "transfer/Run.h"

#include "constraints/Values.h"

namespace pathverify {

/// Longer access paths are folded into "any block below".
constexpr unsigned MaxLoads = 5, MaxLoadsInCycle = 2;
constexpr size_t MaxWishes = 12;

Run::Run(Analysis &analysis, const SummaryKey &key)
    : analysis(analysis), program(analysis.program),
      terms(program.pointerBits, !key.property || !analysis.property.isCounted),
      root{.function = key.function,
           .hasHandler = key.context.hasHandler,
           .isResultTested = key.context.isResultTested},
      kind(key.context.kind), precision(key.precision), hasEvents(key.property),
      usesConstraints(analysis.options.variableConstraints),
      isRoot(key.context.isRoot) {
  const std::vector<TermId> ids = unpack(key.context.terms, terms, cells);
  for (const auto &[term, value] : key.context.values)
    presets[ids[term.index]] = ids[value.index];
  for (const Context::Start &start : key.context.starts) {
    const TermId identity = ids[start.identity.index];
    variants[identity] = start.variant;
    subjectOf(identity).variant = start.variant;
    subjectOf(identity).entries = start.entries;
  }
}

/// A caller reads each step of `many` as the cell that `one` was read as.
static TermId withCellsOf(Run &run, TermId one, TermId many) {
  const Terms &terms = run.terms;
  if (terms.is(one, Form::Ghost) && terms.is(many, Form::Ghost)) {
    withCellsOf(run, terms[one].right, terms[many].right);
    return many;
  }
  for (TermId step = many; step != one;) {
    one = terms.address(one).base;
    step = terms.address(step).base;
    if (terms[one].kind != Term::Initial || terms[step].kind != Term::Initial)
      break;
    if (const CellId cell = run.cells.lookup(one))
      run.cells.try_emplace(step, cell);
    one = terms[one].left;
    step = terms[step].left;
  }
  return many;
}

TermId Run::asGiven(TermId identity) {
  if (!terms.isLasting(identity) || terms.hasAlternatives(identity))
    identity = withCellsOf(
        *this, identity,
        withoutIndices(terms, identity, [](TermId) { return true; }));
  if (!terms.isLasting(identity) || terms.hasAlternatives(identity))
    return {};
  const TermId place = placeOf(terms, identity);
  const TermId base = terms.address(place).base;
  const unsigned limit = isInCycle ? MaxLoadsInCycle : MaxLoads;
  if (loadsIn(terms, base) <= limit)
    return identity;
  TermId prefix = base;
  while (loadsIn(terms, prefix) > 1 || terms.is(prefix, Form::Below))
    prefix = terms.address(terms[prefix].left).base;
  return withCellsOf(*this, identity,
                     terms.replace(identity, base,
                                   terms.make(Form::Below, prefix, {},
                                              ScalarType::pointer())));
}

bool Run::isGiven(TermId identity) { return bool(asGiven(identity)); }

Subject &Run::subjectOf(TermId identity) {
  Subject &subject = subjects[identity];
  subject.identity = identity;
  return subject;
}

Declared Run::declaredOf(TermId identity) const {
  if (const Declared known = declarations.lookup(identity); known.inner)
    return known;
  const Term &base = terms[terms.address(placeOf(terms, identity)).base];
  return base.kind == Term::Global ? Declared{base.cell(), base.cell()}
                                   : Declared();
}

void Run::addWay(TermId identity) {
  if (!identity || terms.constantValue(identity) ||
      !ways.insert(identity).second)
    return;
  if (terms.hasAlternatives(identity) && tagOf(terms, identity))
    return;
  addWay(terms[identity].left);
  addWay(terms[identity].right);
}

bool Run::isWay(TermId value) {
  if (ways.empty())
    return false;
  const TermId identity = identityOf(terms, value);
  const TermId base = terms.address(identity).base;
  const bool isWay = ways.contains(identity) ||
                     (terms[base].isPrivate() && ways.contains(base));
  notes.set(Notes::AssumesStablePath, isWay);
  return isWay;
}

void Run::wishFor(TermId value) {
  const Term &term = terms[value];
  if ((term.kind == Term::Input || term.kind == Term::Initial) &&
      terms.isStable(value) && !terms.hasSomewhere(value) &&
      loadsIn(terms, value) <= (isInCycle ? MaxLoadsInCycle : MaxLoads) &&
      wishes.size() < MaxWishes)
    wishes.insert(value);
}

/// As the write to a bit-field does with its neighbours.
static bool keepsSomeBits(const Program &program, const Assign &assign) {
  const Expr &value = program[assign.value];
  return value.op == Op::And ||
         (value.op == Op::Or && program[value.left].op == Op::And);
}

const Call *Run::makerOf(TermId leaf) const {
  const Site origin = terms[leaf].origin();
  return program.body(origin.function)[origin.node].as<Call>();
}

const CellSet &Run::ownWrites() {
  if (written)
    return *written;
  CellSet &cells = written.emplace();
  for (const Node &node : program.body(root.function).nodes)
    if (const auto *assign = node.as<Assign>();
        assign && !keepsSomeBits(program, *assign) &&
        (program[assign->cell].kind == Cell::Global ||
         program[assign->cell].kind == Cell::Field))
      cells.insert(assign->cell);
  return cells;
}

Solver &Run::solver() {
  constexpr size_t StepsPerQuestion = 20, StepsPerGate = 16;
  steps += StepsPerQuestion;
  return madeSolver ? *madeSolver
                    : madeSolver.emplace(
                          terms, 1 + (analysis.options.budget / StepsPerGate));
}

} // namespace pathverify
