#include "verdict/Stretches.h"

#include "engine/StatePropagation.h"

#include "llvm/ADT/MapVector.h"

namespace pathverify {

namespace {

/// Holds a search to some nodes of the root. Callees may take any path.
struct Stretch final : Guide {
  bool leads(const Tuple &, const Frame &frame, NodeId next,
             uint64_t &mark) override {
    if (frame.caller)
      return true;
    const uint64_t passed = mark++;
    return passed < nodes.size() && nodes[passed] == next;
  }
  void ends(const Tuple &, uint64_t) override {}

  std::vector<NodeId> nodes;
};

class StretchFinder {
public:
  StretchFinder(Analysis &analysis, FunctionId function)
      : analysis(analysis), program(analysis.program), function(function),
        body(program.body(function)), stepsLeft(budgetFor(analysis, function)) {
  }

  /// From the call at `first` to one that cannot follow it; else empty.
  std::vector<NodeId> from(NodeId first) {
    const auto *call = body[first].as<Call>();
    if (!call || !hasEvents(*call))
      return {};
    for (const Argument &argument : call->arguments)
      if (const ExprId object = program.unwrapped(argument.value);
          mayBeObject(object))
        if (std::vector<NodeId> nodes = follow(first, object);
            !nodes.empty() && !liesBehindCount(first))
          return nodes;
    return {};
  }

private:
  bool hasEvents(const Call &call) const {
    return call.callee && analysis.calls.reach(call.callee).hasEvents() &&
           !llvm::is_contained(call.mutedFor, analysis.propertyId);
  }

  /// Whether the branch that it lies in tests what an earlier loop has counted.
  /// More work could show that nothing gets there, and take the warning back.
  bool liesBehindCount(NodeId node) const {
    const LoopNest &loops = analysis.graph.graphOf(function).loops;
    llvm::SmallDenseSet<CellId> tested;
    // The test that ends a loop is passed sooner or later.
    for (NodeId back = node; loops.predecessors(back).size() == 1;) {
      back = loops.predecessors(back).front();
      if (const auto *test = body[back].as<Assume>();
          test && loops.predecessors(back).size() == 1 &&
          loops.loopOf(loops.predecessors(back).front()) == loops.loopOf(node))
        program.walk(test->condition, [&](const Expr &expr) {
          if (expr.op == Op::Load)
            tested.insert(expr.cell());
        });
    }
    return llvm::any_of(loops.order(), [&](NodeId id) {
      const auto *assign = body[id].as<Assign>();
      const NodeId head = loops.loopOf(id);
      if (!assign || !head || loops.contains(head, node) ||
          !tested.contains(assign->cell))
        return false;
      return program[program.unwrapped(assign->value)].op == Op::Add ||
             program[program.unwrapped(assign->value)].op == Op::Subtract;
    });
  }

  /// The state of a local structure is not known from the middle of a function.
  bool mayBeObject(ExprId value) const {
    const Expr *base = &program[value];
    while (base->op == Op::Add)
      base = &program[program.unwrapped(base->left)];
    return base->op == Op::Load || (base->op == Op::VariableAddress &&
                                    program[base->cell()].kind == Cell::Global);
  }

  bool readsOnly(ExprId test, ExprId object) const {
    if (!test || test == object)
      return true;
    const Expr &expr = program[test];
    return expr.op != Op::Load && expr.op != Op::Unknown &&
           readsOnly(expr.left, object) && readsOnly(expr.right, object);
  }

  /// By the automaton, in every state; the search has the last word.
  bool mayClash(const Call &first, const Call &second) const {
    CallGraph &calls = analysis.calls;
    const auto valuesOf = [](const Call &call) {
      return llvm::map_range(call.arguments, std::mem_fn(&Argument::value));
    };
    // What a helper tests may have been settled before the stretch.
    if ((calls.isSearched(first.callee) || calls.isSearched(second.callee)) &&
        (first.callee != second.callee ||
         !llvm::equal(valuesOf(first), valuesOf(second))))
      return false;
    Acceptor &acceptor = *analysis.property.acceptor;
    const auto clash = [&](EventId one, EventId other) {
      return llvm::none_of(
          acceptor.entryCandidates(), [&](Configuration state) {
            const Transition move = acceptor.step(state, one);
            return move.kind == Transition::Moves &&
                   acceptor.step(move.next, other).kind != Transition::Violates;
          });
    };
    for (const unsigned one : calls.reach(first.callee).events.set_bits())
      for (const unsigned other : calls.reach(second.callee).events.set_bits())
        if (clash(EventId(one), EventId(other)))
          return true;
    return false;
  }

  /// Of a fork on the object itself, both sides are tried.
  std::vector<NodeId> follow(NodeId first, ExprId object) {
    llvm::MapVector<NodeId, NodeId> cameFrom;
    cameFrom[first] = {};
    for (size_t next = 0; next < cameFrom.size() && stepsLeft > 0;
         ++next, --stepsLeft) {
      const NodeId id = (cameFrom.begin() + next)->first;
      const Node &node = body[id];
      if (const auto *test = node.as<Assume>();
          test && !readsOnly(test->condition, object))
        continue;
      const auto *call = node.as<Call>();
      if (id == first || !call || !hasEvents(*call) ||
          llvm::none_of(call->arguments, [&](const Argument &one) {
            return program.unwrapped(one.value) == object;
          })) {
        // A fork that is no test is the model's own, and may rest on anything.
        for (const NodeId successor : node.successors)
          if (node.successors.size() == 1 || body[successor].as<Assume>())
            cameFrom.try_emplace(successor, id);
      } else if (mayClash(*body[first].as<Call>(), *call)) {
        std::vector<NodeId> nodes;
        for (NodeId back = id; back; back = cameFrom.lookup(back))
          nodes.push_back(back);
        std::ranges::reverse(nodes);
        return nodes;
      }
    }
    return {};
  }

  Analysis &analysis;
  Program &program;
  FunctionId function;
  const Body &body;
  size_t stepsLeft;
};

} // namespace

void confirmStretches(Analysis &analysis, FunctionId function,
                      const Summary &summary, Treatments treatmentOf,
                      Confirmation &confirmation) {
  const Protocol &property = analysis.property;
  if (!property.hasObject() || property.isCounted ||
      property.unfinishedAnywhere ||
      property.acceptor->power() == Acceptor::Power::General ||
      analysis.program[function].inSystemHeader)
    return;
  StretchFinder finder(analysis, function);
  size_t stepsLeft = budgetFor(analysis, function);
  for (size_t index = 0;
       index < analysis.program.body(function).nodes.size() && stepsLeft > 0;
       ++index) {
    if (!summary.reached.empty() && !summary.reached[index])
      continue;
    Stretch stretch;
    stretch.nodes = finder.from(NodeId(index));
    if (stretch.nodes.empty())
      continue;
    Search search(analysis, {function}, Search::MinWidth);
    search.start = stretch.nodes.front();
    search.run.focus = {Focus::Any};
    search.run.treatmentOf = treatmentOf;
    assumeStarters(search);
    search.explore(std::min(stepsLeft, allowanceFor(analysis, function)),
                   &stretch);
    stepsLeft -= std::min(stepsLeft, search.run.work());
    // What is lost here may be held by a variable that an earlier part has set.
    std::erase_if(search.witnesses, [](const Witness &witness) {
      return witness.finding.kind != Finding::BadEvent;
    });
    Confirmation found;
    judgeSearch(search, /*isCallee=*/true, found);
    for (Violation &violation : found.violations)
      if (llvm::none_of(confirmation.violations, [&](const Violation &known) {
            return known.position == violation.position;
          }))
        confirmation.violations.push_back(std::move(violation));
  }
}

} // namespace pathverify
