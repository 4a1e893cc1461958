#include "verdict/Wrappers.h"

#include "graph/Liveness.h"
#include "transfer/ResultWalk.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {
namespace {

class WorkFinder {
public:
  WorkFinder(Analysis &analysis, FunctionId function, Declared object,
             Half half)
      : analysis(analysis), program(analysis.program), function(function),
        body(program.body(function)), half(half) {
    for (const auto [index, node] : llvm::enumerate(body.nodes))
      if (const auto *call = node.as<Call>();
          call && analysis.isEventful(*call)) {
        events.emplace_back(index);
        if (!isOnAnother(*call, object))
          ownEvents.emplace_back(index);
      } else if (const auto *exit = node.as<Exit>();
                 exit && !exit->byException) {
        exits.emplace_back(index);
      }
  }

  bool callsOnlyWrappers(llvm::function_ref<bool(FunctionId)> isWrapped) const {
    return llvm::all_of(events, [&](NodeId node) {
      const Call &call = *body[node].as<Call>();
      const auto isPlain = [&](FunctionId callee) {
        return !callee || !analysis.calls.isSearched(callee) ||
               !analysis.calls.reach(callee).hasEvents() ||
               (program[callee].inSystemHeader ? half != Half::AroundWaiting
                                               : isWrapped(callee));
      };
      return isPlain(call.callee) && llvm::all_of(call.candidates, isPlain);
    });
  }

  bool works() const {
    return returnsData() || (half != Half::AfterAcquiring && worksBefore()) ||
           llvm::any_of(ownEvents, [&](NodeId at) {
             return acquires(*body[at].as<Call>()) && worksAfter(at);
           });
  }

private:
  bool isOnAnother(const Call &call, Declared object) const {
    return call.callee && !analysis.calls.isSearched(call.callee) &&
           !call.arguments.empty() &&
           llvm::none_of(call.arguments, [&](const Argument &argument) {
             return argument.declared.mayBe(object);
           });
  }

  llvm::SetVector<NodeId> nodesBefore(llvm::ArrayRef<NodeId> ends) const {
    const LoopNest &loops = analysis.graph.graphOf(function).loops;
    llvm::SetVector<NodeId> before(ends.begin(), ends.end());
    for (size_t next = 0; next < before.size(); ++next)
      before.set_union(loops.predecessors(before[next]));
    return before;
  }

  bool isEvent(const Node &node) const {
    return node.as<Call>() && analysis.isEventful(*node.as<Call>());
  }

  bool acquires(const Call &call) const {
    return !call.callee || mayBegin(analysis, call.callee);
  }

  /// One wrapper may take two kinds of lock.
  bool isLikeEvent(const Function &callee) const {
    return llvm::any_of(callee.bindings, [&](const Binding &binding) {
      const Protocol &other = analysis.rules[binding.protocol];
      return binding.effect == Binding::Emits && !other.ignore &&
             !binding.makesObject() &&
             (half == Half::AfterAcquiring ? begins : finishes)(*other.acceptor,
                                                                binding.event);
    });
  }

  bool readsShared(const Node &node) const {
    bool reads = false;
    for (const ExprId operand : operandsOf(node))
      program.walk(operand, [&](const Expr &expr) {
        reads |= expr.op == Op::Load &&
                 program[expr.cell()].kind != Cell::Local &&
                 !program[expr.cell()].isConstant;
      });
    return reads;
  }

  /// Whether it is a call that may change more than the function's own
  /// variables, and after which the function goes on.
  bool isBusyCall(const Node &node) const {
    const auto *call = node.as<Call>();
    if (!call || node.successors.empty() || analysis.isEventful(*call) ||
        llvm::is_contained(call->mutedFor, analysis.propertyId))
      return false;
    if (!call->callee)
      return true;
    const Function &callee = program[call->callee];
    const auto isLocal = [&](const Argument &argument) {
      const Expr &value = program[program.unwrapped(argument.value)];
      return value.op == Op::VariableAddress &&
             program[value.cell()].kind == Cell::Local;
    };
    return !callee.isPure && !isLikeEvent(callee) &&
           !(callee.inSystemHeader && callee.hasBody &&
             !call->arguments.empty() && isLocal(call->arguments.front()));
  }

  bool writesShared(const Node &node) const {
    const auto *assign = node.as<Assign>();
    return assign ? program[assign->cell].kind != Cell::Local
                  : node.as<Overwrite>() || node.as<Unmodelled>();
  }

  /// What an event's failure leads to, what never returns, and what only looks
  /// at the result, is no work.
  bool worksAfter(NodeId event) const {
    const Call &call = *body[event].as<Call>();
    const ValueSet all = allResults(program, call);
    ValueSet succeeding;
    if (call.callee && call.result)
      for (const Binding &binding : program[call.callee].bindings)
        if (binding.protocol == analysis.propertyId && succeeding.empty())
          succeeding =
              resultsWithEvent(program, binding, program[call.result].type)
                  .value_or(all);
    const llvm::SetVector<NodeId> leaving = nodesBefore(exits);
    // A call that is told by its text does work with any other.
    const bool eventsDoWork = analysis.property.matchesTexts();
    bool found = false;
    followResult(
        program, body, event, succeeding.empty() ? all : succeeding,
        [&](NodeId id, const ResultState &state) {
          const Node &node = body[id];
          found |=
              eventsDoWork && id != event && llvm::is_contained(ownEvents, id);
          if (llvm::is_contained(ownEvents, id) || !leaving.contains(id))
            return false;
          found |=
              writesShared(node) ||
              (isBusyCall(node) &&
               llvm::none_of(operandsOf(node),
                             [&](ExprId operand) {
                               return state.isReadBy(program, operand);
                             })) ||
              (ownEvents.size() == 1 && !isEvent(node) && readsShared(node));
          return !found;
        });
    return found;
  }

  /// What finds the object, or decides whether to release it, is no work.
  bool worksBefore() const {
    const llvm::SetVector<NodeId> before = nodesBefore(events);
    llvm::SetVector<NodeId> held;
    held.insert(Body::entry());
    for (size_t next = 0; next < held.size(); ++next)
      if (!llvm::is_contained(events, held[next]))
        held.set_union(body[held[next]].successors);
    return llvm::any_of(held, [&](NodeId id) {
      if (!before.contains(id))
        return false;
      const Node &node = body[id];
      return writesShared(node) ||
             (isBusyCall(node) && !node.as<Call>()->result) ||
             (half == Half::AroundWaiting && node.as<Assume>() &&
              readsShared(node));
    });
  }

  /// Whether the result is more than a constant, a parameter or what the events
  /// give.
  bool returnsData() const {
    llvm::SmallSetVector<CellId, 4> sources;
    if (body.result)
      sources.insert(body.result);
    for (size_t next = 0; next < sources.size(); ++next)
      for (const Node &node : body.nodes) {
        if (cellWrittenBy(node) != sources[next] || isEvent(node))
          continue;
        if (readsShared(node))
          return true;
        bool readsAny = false;
        for (const ExprId operand : operandsOf(node))
          program.walk(operand, [&](const Expr &expr) {
            if (expr.op == Op::Load) {
              readsAny = true;
              sources.insert(expr.cell());
            }
          });
        if (node.as<Call>() && !readsAny)
          return true;
      }
    return false;
  }

  Analysis &analysis;
  Program &program;
  FunctionId function;
  const Body &body;
  Half half;
  llvm::SmallVector<NodeId, 2> events, exits;
  /// Those that may be on the object in question.
  llvm::SmallVector<NodeId, 2> ownEvents;
};

} // namespace

bool isPlainWrapper(Analysis &analysis, FunctionId function, Declared object,
                    Half half, llvm::function_ref<bool(FunctionId)> isWrapped) {
  const WorkFinder finder(analysis, function, object, half);
  return !finder.works() && finder.callsOnlyWrappers(isWrapped);
}

} // namespace pathverify
