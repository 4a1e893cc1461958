#include "transfer/Habits.h"

#include "graph/Liveness.h"
#include "transfer/Analysis.h"
#include "transfer/ResultWalk.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

static bool contains(const Program &program, ExprId whole, ExprId part) {
  bool found = false;
  program.walk(whole,
               [&](const Expr &expr) { found |= expr == program[part]; });
  return found;
}

static bool turns(Acceptor &acceptor, EventId event, Acceptance to) {
  return llvm::any_of(acceptor.entryCandidates(), [&](Configuration state) {
    const Transition move = acceptor.step(state, event);
    return move.kind == Transition::Moves && acceptor.acceptance(state) != to &&
           acceptor.acceptance(move.next) == to;
  });
}

bool begins(Acceptor &acceptor, EventId event) {
  return turns(acceptor, event, Acceptance::Rejects);
}

bool finishes(Acceptor &acceptor, EventId event) {
  return turns(acceptor, event, Acceptance::Accepts);
}

static bool reaches(Analysis &analysis, FunctionId function,
                    bool (*turn)(Acceptor &, EventId)) {
  return llvm::any_of(
      analysis.calls.reach(function).events.set_bits(), [&](unsigned event) {
        return turn(*analysis.property.acceptor, EventId(event));
      });
}

bool mayBegin(Analysis &analysis, FunctionId function) {
  return reaches(analysis, function, begins);
}

bool mayFinish(Analysis &analysis, FunctionId function) {
  return reaches(analysis, function, finishes);
}

std::vector<Habits::CallSite> Habits::callsOf(FunctionId function) {
  std::vector<CallSite> sites;
  for (const FunctionId caller : analysis.ownUsers.callersOf(function)) {
    if (!analysis.calls.reach(caller).hasEvents())
      continue;
    const Body &body = analysis.program.body(caller);
    for (const auto [index, node] : llvm::enumerate(body.nodes))
      if (const auto *call = node.as<Call>(); call && call->callee == function)
        sites.push_back(
            {body, analysis.graph.graphOf(caller).loops, NodeId(index)});
  }
  return sites;
}

EventId Habits::releaseBy(const Call &call,
                          llvm::function_ref<bool(ExprId)> isMeant) {
  if (!call.callee || !analysis.calls.reach(call.callee).hasEvents() ||
      llvm::none_of(call.arguments, [&](const Argument &argument) {
        return isMeant(argument.value);
      }))
    return {};
  Acceptor &acceptor = *analysis.property.acceptor;
  EventId found;
  for (const unsigned event :
       analysis.calls.reach(call.callee).events.set_bits()) {
    if (begins(acceptor, EventId(event)))
      return {};
    if (!found && finishes(acceptor, EventId(event)))
      found = EventId(event);
  }
  if (!found || !analysis.calls.isSearched(call.callee))
    return found;
  // A helper that tests first may be there for callees that release too.
  return llvm::none_of(analysis.program.body(call.callee).nodes,
                       [&](const Node &node) {
                         return analysis.hasHandles && node.as<Assume>();
                       })
             ? found
             : EventId();
}

Habits::Release Habits::releaseAfter(const CallSite &site, ExprId passed,
                                     bool isOutput) {
  Program &program = analysis.program;
  const auto isReplacedBy = [&](const Node &node) {
    const CellId written = cellWrittenBy(node);
    bool isReplaced = false;
    program.walk(passed, [&](const Expr &expr) {
      isReplaced |= (expr.op == Op::Load || expr.op == Op::VariableAddress) &&
                    expr.cell() == written;
    });
    return isReplaced;
  };
  // The callee may have said there that it has taken the object.
  const auto looksInside = [&](ExprId condition) {
    bool looks = false;
    program.walk(condition, [&](const Expr &expr) {
      looks |= expr.op == Op::Load && contains(program, expr.left, passed);
    });
    return looks;
  };
  Release found;
  llvm::SmallVector<CellId, 2> copies;
  const auto visit = [&](NodeId id, const ResultState &state) {
    const Node &node = site.body[id];
    if (const auto *copy = node.as<Assign>();
        copy && isOutput && program.unwrapped(copy->value) == passed)
      copies.push_back(copy->cell);
    const auto isMeant = [&](ExprId value) {
      if (const Expr &read = program[program.unwrapped(value)];
          read.op == Op::Load && llvm::is_contained(copies, read.cell()))
        return true;
      return passed ? contains(program, value, passed)
                    : state.isHeldBy(program, value) &&
                          !program[program[program.unwrapped(value)].cell()]
                               .isTemporary;
    };
    // The next turn of a loop may work on another object.
    if (!state.isExact || id == site.node ||
        (passed && site.loops.placeOf(id) < site.loops.placeOf(site.node)))
      return false;
    if (const auto *call = node.as<Call>()) {
      if (const EventId event = releaseBy(*call, isMeant)) {
        found = {found.results | state.values, node.span, event,
                 found.failsBelowZero};
        return false;
      }
      // A setter that is given a null pointer gives up what it had kept.
      if (passed && call->callee == site.call().callee &&
          llvm::any_of(llvm::zip(site.call().arguments, call->arguments),
                       [&](const auto &pair) {
                         const auto &[first, second] = pair;
                         return program.unwrapped(first.value) == passed &&
                                program[program.unwrapped(second.value)].op ==
                                    Op::Constant;
                       }))
        return false;
      // The object may be taken anew.
      if (analysis.property.perThread && analysis.isEventful(*call) &&
          llvm::any_of(call->arguments, [&](const Argument &argument) {
            return isMeant(argument.value);
          }))
        return false;
    }
    if (const auto *assign = node.as<Assign>();
        assign && assign->cell == site.body.result &&
        !state.values.contains(0)) {
      const Expr &value = program[program.unwrapped(assign->value)];
      found.failsBelowZero |= state.isHeldBy(program, assign->value) ||
                              (value.op == Op::Constant && value.value < 0);
    }
    if (const auto *test = node.as<Assume>();
        test && passed && analysis.hasHandles && looksInside(test->condition))
      return false;
    return !passed || !isReplacedBy(node);
  };
  followResult(program, site.body, site.node, allResults(program, site.call()),
               visit);
  return found;
}

/// Whether `call` passes 1 where all the others pass 0, or the reverse. That
/// may say who closes the object.
static bool differsByFlag(const Program &program, const Call &call,
                          llvm::ArrayRef<const Call *> others) {
  const auto passes = [&](const Call &some, size_t index, int64_t value) {
    if (index >= some.arguments.size())
      return false;
    const Expr &passed = program[some.arguments[index].value];
    return passed.op == Op::Constant && !passed.type.isPointer &&
           passed.value == value;
  };
  for (size_t index = 0; index < call.arguments.size(); ++index)
    for (const int64_t flag : {0, 1})
      if (passes(call, index, flag) &&
          llvm::all_of(others, [&](const Call *other) {
            return passes(*other, index, 1 - flag);
          }))
        return true;
  return false;
}

std::optional<Habit> Habits::learnBorrowing(FunctionId function,
                                            size_t argument) {
  Program &program = analysis.program;
  const ScalarType type = program[function].resultType;
  const ValueSet all =
      type.bits == 0 ? ValueSet::only(0) : ValueSet::allOf(type);
  Habit habit;
  std::vector<const Call *> lending, others;
  for (const CallSite &site : callsOf(function)) {
    if (argument >= site.call().arguments.size())
      continue;
    const ExprId passed =
        program.unwrapped(site.call().arguments[argument].value);
    if (program[passed].op == Op::Constant)
      continue;
    const Release release = releaseAfter(site, passed);
    (release.event ? lending : others).push_back(&site.call());
    if (!release.event)
      continue;
    habit.evidence = release.place;
    habit.results =
        habit.results | (site.call().result ? release.results : all);
    // One that takes an object does so on success, if at all.
    if (type.isPointer || type.bits == 1)
      habit.results = habit.results | ValueSet::only(0);
    else if (release.results.contains(0) &&
             (release.failsBelowZero || release.results.contains(1)))
      habit.results = habit.results | ValueSet(all.min(), -1);
  }
  if (llvm::any_of(others, [&](const Call *other) {
        return differsByFlag(program, *other, lending);
      }))
    return std::nullopt;
  habit.isCertain = habit.results == all;
  return habit.results.empty() ? std::nullopt : std::optional(habit);
}

const Habit *Habits::borrowing(FunctionId function, size_t argument) {
  analysis.program.tell(
      {Question::Borrowing, function, {}, static_cast<int64_t>(argument)});
  ++analysis.users.questions;
  const auto [known, isNew] = borrowers.try_emplace({function, argument});
  std::optional<Habit> &habit = known->second;
  if (isNew)
    habit = learnBorrowing(function, argument);
  return habit ? &*habit : nullptr;
}

/// The first event after which a new object may be released by `release`.
static EventId openerFor(const Protocol &property, EventId release) {
  Acceptor &acceptor = *property.acceptor;
  for (size_t event = 0; event < property.events.size(); ++event)
    if (const Transition move = acceptor.step(acceptor.start(), EventId(event));
        move.kind == Transition::Moves &&
        acceptor.acceptance(move.next) == Acceptance::Rejects &&
        acceptor.step(move.next, release).kind == Transition::Moves)
      return EventId(event);
  return {};
}

/// The reads of an array at constant indices, by their offsets.
static std::map<int64_t, ExprId> elementsOf(Program &program, const Body &body,
                                            ExprId array) {
  const auto offsetOf = [&](const Expr &read) -> std::optional<int64_t> {
    if (read.op != Op::Load || !read.left)
      return std::nullopt;
    const Expr &address = program[read.left];
    if (address.op == Op::Add && address.left == array &&
        program[address.right].op == Op::Constant)
      return program[address.right].value;
    return read.left == array ? std::optional<int64_t>(0) : std::nullopt;
  };
  std::map<int64_t, ExprId> elements;
  for (const Node &node : body.nodes)
    for (const ExprId operand : operandsOf(node))
      if (const ExprId read = operand ? program.unwrapped(operand) : operand)
        if (const auto offset = offsetOf(program[read]))
          elements[*offset] = read;
  return elements;
}

void Habits::learnOpening(FunctionId function) {
  Program &program = analysis.program;
  std::map<std::optional<size_t>, std::pair<Habit, size_t>> candidates;
  std::map<std::optional<size_t>, llvm::SmallSetVector<int64_t, 2>> elements;
  const auto consider = [&](const CallSite &site, std::optional<size_t> output,
                            ScalarType type, const Release &release) {
    const EventId event =
        release.event ? openerFor(analysis.property, release.event) : EventId();
    if (!event)
      return;
    auto &[habit, releases] = candidates[output];
    habit = {habit.results | release.results,
             output && !site.call().result,
             release.place,
             output,
             type,
             {.protocol = analysis.propertyId,
              .event = event,
              .place = Binding::Returned}};
    ++releases;
  };
  const auto considerArray = [&](const CallSite &site, size_t output,
                                 ExprId array, ScalarType type) {
    for (const auto &[offset, element] :
         elementsOf(program, site.body, array)) {
      elements[output].insert(offset);
      consider(site, output, type,
               releaseAfter(site, element, /*isOutput=*/true));
    }
  };
  for (const CallSite &site : callsOf(function)) {
    if (const CellId result = site.call().result)
      consider(site, std::nullopt, program[result].type,
               releaseAfter(site, {}));
    for (const auto [index, argument] :
         llvm::enumerate(site.call().arguments)) {
      const ExprId passed = program.unwrapped(argument.value);
      if (program[function].hasBody || !argument.writable ||
          program[passed].op != Op::VariableAddress)
        continue;
      const Cell &variable = program[program[passed].cell()];
      if (variable.kind != Cell::Local || variable.type.bits == 0)
        continue;
      if (variable.bytes == variable.type.bytes(program.pointerBits))
        consider(site, index, variable.type, releaseAfter(site, passed));
      else
        considerArray(site, index, passed, variable.type);
    }
  }
  // An accessor's result is released now and then too.
  for (auto &[habit, releases] : llvm::make_second_range(candidates)) {
    habit.offsets = elements[habit.output];
    const bool isArray = !habit.offsets.empty();
    if (!isArray)
      habit.offsets.insert(0);
    habit.isRare = program[function].hasBody || isArray ||
                   2 * releases < analysis.ownUsers.callersOf(function).size();
    if (habit.isRare && !analysis.options.reportsProofs)
      continue;
    if (Habit &known = knownOpeners->try_emplace(function, habit).first->second;
        known.isRare)
      known = habit;
  }
}

static bool returnsUnseenResult(Program &program, const Body &body) {
  bool returns = false;
  for (const auto [index, node] : llvm::enumerate(body.nodes))
    if (const auto *call = node.as<Call>();
        call && call->result && call->callee && body.result &&
        !program[call->callee].hasBody && !program[call->callee].inSystemHeader)
      followResult(program, body, NodeId(index), allResults(program, *call),
                   [&](NodeId, const ResultState &state) {
                     returns |= llvm::is_contained(state.holders, body.result);
                     return !returns && !state.holders.empty();
                   });
  return returns;
}

const std::map<FunctionId, Habit> &Habits::openers() {
  analysis.program.tell({Question::Others});
  if (knownOpeners)
    return *knownOpeners;
  knownOpeners.emplace();
  if (!analysis.hasHandles)
    return *knownOpeners;
  Program &program = analysis.program;
  Acceptor &acceptor = *analysis.property.acceptor;
  llvm::SmallBitVector releases(analysis.property.events.size());
  for (size_t event = 0; event < releases.size(); ++event)
    releases[event] = finishes(acceptor, EventId(event));
  const auto passesOnUnseen = [&](FunctionId wrapper) {
    return analysis.calls.isSearched(wrapper) &&
           !analysis.calls.reach(wrapper).makesObjects &&
           returnsUnseenResult(program, program.body(wrapper));
  };
  llvm::SetVector<FunctionId> unseen;
  for (const FunctionId user : analysis.ownUsers.withEvents())
    if (llvm::any_of(
            analysis.calls.eventfulCallees(user), [&](FunctionId callee) {
              return !analysis.calls.isSearched(callee) &&
                     analysis.calls.reach(callee).events.anyCommon(releases);
            }))
      for (const FunctionId id : program.outline(user).callees)
        if (const Function &callee = program[id];
            (!callee.hasBody ||
             (analysis.options.reportsProofs && passesOnUnseen(id))) &&
            !callee.inSystemHeader && !callee.isPure && !callee.isObserver &&
            callee.role == Role::None && callee.bindings.empty())
          unseen.insert(id);
  for (const FunctionId function : unseen)
    learnOpening(function);
  return *knownOpeners;
}

const Call *Habits::eventNextTo(const CallSite &site, bool isForward,
                                bool (*turn)(Acceptor &, EventId)) {
  llvm::SetVector<NodeId> reached;
  reached.insert(site.node);
  for (size_t next = 0; next < reached.size(); ++next) {
    const NodeId id = reached[next];
    const auto *call = site.body[id].as<Call>();
    // A callee that has both kinds most likely pairs them.
    if (call && call->callee &&
        mayBegin(analysis, call->callee) != mayFinish(analysis, call->callee)) {
      if (reaches(analysis, call->callee, turn))
        return call;
    } else if (isForward) {
      reached.set_union(site.body[id].successors);
    } else {
      reached.set_union(site.loops.predecessors(id));
    }
  }
  return nullptr;
}

bool Habits::releases(FunctionId function) {
  const Function &callee = analysis.program[function];
  if (callee.inSystemHeader || callee.isPure || !callee.bindings.empty() ||
      analysis.calls.reach(function).hasEvents() ||
      (callee.hasBody && analysis.calls.reach(function).unseen.empty()))
    return false;
  analysis.program.tell({Question::Releases, function});
  ++analysis.users.questions;
  const auto [known, isNew] = releasers.try_emplace(function);
  if (isNew)
    known->second = learnReleasing(function);
  return known->second;
}

bool Habits::endsBranches(FunctionId function) {
  const Function &callee = analysis.program[function];
  if (callee.hasBody || callee.inSystemHeader || callee.resultType.bits != 0 ||
      !callee.bindings.empty())
    return false;
  analysis.program.tell({Question::EndsBranches, function});
  ++analysis.users.questions;
  const auto [known, isNew] = enders.try_emplace(function);
  if (isNew)
    known->second = learnEnding(function);
  return known->second;
}

bool Habits::learnEnding(FunctionId function) {
  const std::vector<CallSite> sites = callsOf(function);
  return sites.size() > 1 && llvm::all_of(sites, [](const CallSite &site) {
           for (NodeId id = site.node; site.body[id].successors.size() == 1;) {
             id = site.body[id].successors.front();
             if (site.loops.predecessors(id).size() > 1)
               return !site.loops.isHead(id) && !site.body[id].as<Exit>();
             if (!site.body[id].as<Skip>())
               break;
           }
           return false;
         });
}

bool Habits::learnReleasing(FunctionId function) {
  // By the call that takes the lock, and the lock's declaration.
  std::map<std::pair<FunctionId, CellId>, llvm::DenseSet<const Body *>> takers;
  for (const CallSite &site : callsOf(function)) {
    if (eventNextTo(site, true, finishes))
      return false;
    if (const Call *taking = eventNextTo(site, false, begins))
      takers[{taking->callee, taking->arguments.empty()
                                  ? CellId()
                                  : taking->arguments.front().declared.inner}]
          .insert(&site.body);
  }
  const size_t callers = analysis.ownUsers.callersOf(function).size();
  return llvm::any_of(llvm::make_second_range(takers), [&](const auto &alike) {
    return alike.size() > 1 && 2 * alike.size() > callers;
  });
}

const llvm::DenseSet<CellId> &Habits::mirrors() {
  analysis.program.tell({Question::Mirrors});
  ++analysis.users.questions;
  if (knownMirrors)
    return *knownMirrors;
  Program &program = analysis.program;
  llvm::DenseMap<CellId, ValueSet> whenTaken;
  llvm::DenseMap<CellId, ValueSet> whenReleased;
  for (const FunctionId user : analysis.ownUsers.withEvents()) {
    const bool takes = mayBegin(analysis, user);
    if (takes == mayFinish(analysis, user))
      continue;
    for (const Node &node : program.body(user).nodes)
      if (const auto *assign = node.as<Assign>();
          assign && program[assign->value].op == Op::Constant &&
          program[assign->cell].kind != Cell::Local) {
        ValueSet &values = (takes ? whenTaken : whenReleased)[assign->cell];
        values = values | ValueSet::only(program[assign->value].value);
      }
  }
  knownMirrors.emplace();
  for (const auto &[cell, values] : whenTaken)
    if (const ValueSet other = whenReleased.lookup(cell);
        !other.empty() && (values & other).empty())
      knownMirrors->insert(cell);
  return *knownMirrors;
}

} // namespace pathverify
