#include "verdict/LockGraph.h"

#include "model/MemberNames.h"
#include "rules/Locks.h"
#include "verdict/PossibleNestings.h"

#include "llvm/ADT/SetOperations.h"

namespace pathverify {

static bool declaresOrder(Program &program, const Node &node) {
  const auto *call = node.as<Call>();
  return call && call->callee && program[call->callee].name == DeclaresOrder;
}

LockGraph::LockGraph(Analysis &analysis)
    : analysis(analysis), program(analysis.program),
      brackets(analysis, *analysis.property.acceptor, /*mayNest=*/false) {
  std::vector<Root> contexts;
  llvm::copy_if(program.roots, std::back_inserter(contexts),
                [&](const Root &root) {
                  return !root.isUnused &&
                         analysis.calls.reach(root.function).hasEvents() &&
                         isContext(root);
                });
  if (!contexts.empty() && !needsAllNestings()) {
    PossibleNestings possible(analysis, contexts);
    std::erase_if(contexts, [&](const Root &root) {
      return !possible.mayBeOnCycle(root.function);
    });
  }
  for (const Root &root : contexts)
    addRoot(root);
  if (!edges.empty())
    addDeclarations();
}

/// A proof does, as do threads and a declared order. Otherwise only those
/// matter that may close a cycle.
bool LockGraph::needsAllNestings() {
  const auto hasDeclaration = [&](FunctionId function) {
    return llvm::any_of(program.body(function).nodes, [&](const Node &node) {
      return declaresOrder(program, node);
    });
  };
  return analysis.options.reportsProofs ||
         llvm::any_of(program.roots,
                      [&](const Root &root) {
                        return !root.isUnused &&
                               analysis.calls.reach(root.function).startsThread;
                      }) ||
         llvm::any_of(analysis.ownUsers.withEvents(), hasDeclaration);
}

bool LockGraph::isContext(const Root &root) {
  return root.kind != Root::Callable ||
         !analysis.ownUsers.isCalledInSight(root.function);
}

/// Most roots have locks of one property, whose summaries are there already.
Analysis &LockGraph::analysisFor(FunctionId root) {
  if (ofLocks.empty()) {
    for (const auto [index, protocol] :
         llvm::enumerate(analysis.rules.protocols))
      if (!protocol.lockEvents.empty() && !protocol.observesLocks)
        ofLocks.emplace_back(program, analysis.rules, analysis.options,
                             ProtocolId(index), analysis.graph,
                             analysis.summaries);
    if (analysis.options.reportsProofs)
      for (Analysis &each : ofLocks)
        each.calls.enterFromRoots();
  }
  // No lock's own property knows what an attribute says is held.
  if (llvm::any_of(
          analysis.calls.reach(root).events.set_bits(), [&](unsigned event) {
            return analysis.property.lockEvents[event] == LockEvent::None;
          }))
    return analysis;
  Analysis *only = nullptr;
  for (Analysis &each : ofLocks)
    if (each.calls.reach(root).hasEvents() && std::exchange(only, &each))
      return analysis;
  return only ? *only : analysis;
}

std::pair<const Summary *, Analysis *> LockGraph::summaryOf(const Root &root) {
  if (!analysis.calls.isSearched(root.function) ||
      !analysis.calls.reach(root.function).hasEvents() ||
      brackets.pairUp(root.function))
    return {};
  Analysis &chosen = analysisFor(root.function);
  const Summary &summary =
      chosen.summaries.summaryOf(chosen, {root.function,
                                          chosen.propertyId,
                                          Precision::Coarse,
                                          {.kind = root.kind}});
  const bool mayNest =
      !summary.locking.nestings.empty() || summary.notes.has(Notes::SkipsCode);
  return {mayNest ? &summary : nullptr, &chosen};
}

/// Whether the two differ only in which parameters they are reached by.
static bool areAlike(const PackedTerms &terms, TermId first, TermId second) {
  if (!first || !second)
    return first == second;
  const Term &a = terms[first.index];
  const Term &b = terms[second.index];
  return a.kind == b.kind && a.op == b.op &&
         (a.value == b.value || a.kind == Term::Input) &&
         a.kind != Term::Somewhere && areAlike(terms, a.left, b.left) &&
         areAlike(terms, a.right, b.right);
}

/// The functions that `main` may call once it has started a thread; and itself
/// if it then takes a lock.
static llvm::DenseSet<FunctionId> calledInCompany(Analysis &analysis,
                                                  FunctionId main) {
  const Body &body = analysis.program.body(main);
  const auto targetsOf = [](const Node &node) {
    const auto *call = node.as<Call>();
    std::vector<FunctionId> targets =
        call ? call->candidates : std::vector<FunctionId>();
    if (call && call->callee)
      targets.push_back(call->callee);
    return targets;
  };
  llvm::SetVector<NodeId> late;
  for (const auto [index, node] : llvm::enumerate(body.nodes))
    if (llvm::any_of(targetsOf(node), [&](FunctionId target) {
          return analysis.calls.reach(target).startsThread;
        }))
      late.insert(NodeId(index));
  llvm::DenseSet<FunctionId> called;
  for (size_t next = 0; next < late.size(); ++next) {
    late.set_union(body[late[next]].allSuccessors());
    for (const FunctionId target : targetsOf(body[late[next]]))
      if (analysis.calls.reach(target).hasEvents() &&
          called.insert(target).second) {
        called.insert(main);
        llvm::set_union(called, analysis.calls.calleesWithEvents(target));
      }
  }
  return called;
}

/// The root's summary; and for each function that is given up, its callees'.
std::vector<const Summary *>
LockGraph::partsOf(const Summary &whole, FunctionId root, Analysis &source) {
  std::vector parts{&whole};
  if (!whole.gap())
    return parts;
  const auto coarse = [&](FunctionId function) {
    return &source.summaries.summaryOf(source, {function, source.propertyId});
  };
  std::vector<FunctionId> callers = source.calls.calleesWithEvents(root);
  std::erase_if(callers,
                [&](FunctionId each) { return !coarse(each)->isGivenUp; });
  if (whole.isGivenUp)
    callers.push_back(root);
  for (const FunctionId caller : callers)
    for (const FunctionId callee : source.calls.eventfulCallees(caller))
      if (source.calls.isSearched(callee) && !coarse(callee)->isGivenUp &&
          !llvm::is_contained(parts, coarse(callee)))
        parts.push_back(coarse(callee));
  return parts;
}

void LockGraph::addRoot(const Root &root) {
  const auto [whole, source] = summaryOf(root);
  if (!whole)
    return;
  const bool beginsAlone = root.kind == Root::Main &&
                           analysis.calls.reach(root.function).startsThread;
  const auto late = beginsAlone ? calledInCompany(analysis, root.function)
                                : llvm::DenseSet<FunctionId>();
  for (const Summary *summary : partsOf(*whole, root.function, *source))
    for (const Nesting &nesting : summary->locking.nestings) {
      if (beginsAlone && nesting.origin && !late.contains(nesting.origin))
        continue;
      OrderEdge edge{nesting, source};
      edge.contexts.insert(root.function);
      // What a part is passed is for its caller to say, and no caller can pass
      // what is still being constructed.
      edge.isSymmetric = summary == whole &&
                         !isConstructor(program[root.function].name) &&
                         staysInClass(nesting) && nesting.held.identity &&
                         nesting.held.identity != nesting.taken.lock.identity &&
                         areAlike(summary->terms, nesting.held.identity,
                                  nesting.taken.lock.identity);
      add(std::move(edge));
    }
}

void LockGraph::addDeclarations() {
  for (const FunctionId function : analysis.ownUsers.withEvents())
    for (const Node &node : program.body(function).nodes) {
      if (!declaresOrder(program, node))
        continue;
      const auto *call = node.as<Call>();
      const auto nameOf = [&](size_t argument) {
        return LockName{.declared = call->arguments[argument].declared};
      };
      if (nameOf(0).isKnown() && nameOf(1).isKnown())
        add({.nesting = {.held = nameOf(0), .taken = {nameOf(1)}},
             .declaration = node.span});
    }
}

} // namespace pathverify
