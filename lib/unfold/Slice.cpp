#include "unfold/Slice.h"

#include "constraints/Memory.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace pathverify::threads {

/// About what inlining one call that leads to events costs, with all that the
/// callee does on the side.
constexpr size_t StepsPerCall = 1000;

/// By the calls that lead to events, once all are inlined.
static bool isTooLarge(Analysis &analysis, FunctionId root) {
  const size_t limit = analysis.options.budget / StepsPerCall;
  std::vector<FunctionId> inlined = analysis.calls.eventfulMentions(root);
  inlined.push_back(root);
  for (size_t next = 0; next < inlined.size() && inlined.size() <= limit;
       ++next)
    if (analysis.calls.isSearched(inlined[next]))
      llvm::copy_if(analysis.program.outline(inlined[next]).callees,
                    std::back_inserter(inlined), [&](FunctionId callee) {
                      return analysis.calls.isSearched(callee) &&
                             analysis.calls.leadsToEvents(callee);
                    });
  return inlined.size() > limit;
}

Slice::Slice(Analysis &analysis, FunctionId root, bool mayLeaveOut)
    : analysis(analysis), program(analysis.program), calls(analysis.calls),
      property(analysis.propertyId),
      leavesOut(mayLeaveOut && isTooLarge(analysis, root)) {
  // The caller can reach what the result leads to.
  if (program[root].resultType.isPointer)
    need(program.body(root).result, Need::Control);
  add(root);
}

void Slice::add(FunctionId root) {
  for (Member &member : llvm::make_second_range(members))
    member.ways.clear();
  collect(root);
  for (hasGrown = true; std::exchange(hasGrown, false);)
    for (auto &[function, member] : llvm::reverse(members)) {
      const Body &body = program.body(function);
      for (const size_t index : llvm::reverse(llvm::seq(body.nodes.size()))) {
        const Part part = partOf(member, body.nodes[index]);
        member.parts[index] = std::max(member.parts[index], part);
        set(member.isActive, part != Part::None);
        set(member.matters, part == Part::Matters);
      }
      findBranches(function, member);
      set(member.runsUserCode,
          member.isActive && !program[function].inSystemHeader);
    }
}

bool Slice::isVisible(FunctionId id) const {
  const Function &function = program[id];
  return function.operations.empty() &&
         (analysis.calls.isSearched(id) ||
          (function.hasBody && !function.isDescribedBy(property) &&
           function.role == Role::Waits));
}

bool Slice::concerns(const Binding &binding) const {
  return !binding.protocol || binding.protocol == property ||
         analysis.rules[binding.protocol].isConstraint;
}

void Slice::collect(FunctionId root) {
  llvm::SetVector<FunctionId> found;
  found.insert(root);
  for (size_t next = 0; next < found.size(); ++next) {
    const FunctionId id = found[next];
    const Function &function = program[id];
    hasScheduler |=
        llvm::any_of(function.operations, [](const Binding &operation) {
          return operation.operation() == Sync::Run;
        });
    if (!isVisible(id) && id != root) {
      (function.inSystemHeader ? callsUnseenLibrary : callsUnseenUserCode) |=
          function.bindings.empty() && !function.isPure &&
          function.operations.empty() && function.role == Role::None;
      continue;
    }
    if (contains(id))
      continue;
    const size_t size = program.body(id).nodes.size();
    members[id] = {std::vector<Part>(size), llvm::BitVector(size)};
    const Outline &outline = program.outline(id);
    llvm::SmallDenseSet<FunctionId> sure;
    for (const Node &node : program.body(id).nodes)
      if (const auto *call = node.as<Call>();
          call && call->callee && leavesOut) {
        sure.insert(call->callee);
        sure.insert(program[call->callee].invocation
                        ? program[call->callee].invocation
                        : call->callee);
        if (!isVisible(call->callee))
          sure.insert(call->callbacks.begin(), call->callbacks.end());
      }
    for (const FunctionId other :
         llvm::concat<const FunctionId>(outline.callees, outline.mentions))
      if (!leavesOut || sure.contains(other) || !isVisible(other) ||
          !calls.leadsToEvents(other))
        found.insert(other);
    mentions.insert(outline.mentions.begin(), outline.mentions.end());
  }
}

Slice::Need Slice::needOf(CellId id) const {
  const Cell &cell = program[id];
  if (!cell.inMemory || cell.type.bits == 0)
    return needs.lookup(id);
  return cell.kind == Cell::Pointee
             ? needsByShape.lookup(id)
             : std::max(needs.lookup(id),
                        needs.lookup(program.pointeeCell(cell.type)));
}

bool Slice::tracks(CellId cell) const { return needOf(cell) != Need::None; }

bool Slice::tracksAll(ExprId expr) const {
  bool isTracked = true;
  program.walk(expr, [&](const Expr &part) {
    isTracked &= part.op != Op::Load || tracks(part.cell());
  });
  return isTracked;
}

bool Slice::loadsHolder(ExprId id) const {
  const Expr *expr = &program[id];
  while (expr->op == Op::Convert || expr->op == Op::WithTraits)
    expr = &program[expr->left];
  return expr->op == Op::Load && holders.contains(expr->cell());
}

void Slice::addHolder(CellId cell) {
  if (!cell)
    return;
  hasGrown |= holders.insert(cell).second;
  need(cell, Need::Identity);
}

bool Slice::mayHoldObject(CellId cell) const {
  return writesNewObjects || llvm::any_of(holders, [&](CellId holder) {
           return mayShareStorage(program, holder, cell);
         });
}

bool Slice::mayPublishObjects() const {
  return writesNewObjects || llvm::any_of(holders, [&](CellId holder) {
           return program[holder].inMemory;
         });
}

void Slice::set(bool &flag, bool value) {
  hasGrown |= value && !flag;
  flag |= value;
}

void Slice::need(CellId cell, Need level) {
  if (!cell || level <= needs.lookup(cell))
    return;
  hasGrown = true;
  needs[cell] = level;
  if (program[cell].inMemory && program[cell].type.bits != 0) {
    Need &ofShape = needsByShape[program.pointeeCell(program[cell].type)];
    ofShape = std::max(ofShape, level);
  }
}

/// `address` as an expression and a constant offset from it.
static std::pair<ExprId, int64_t> splitOffset(const Program &program,
                                              ExprId address) {
  int64_t offset = 0;
  for (; program[address].op == Op::Add &&
         program[program[address].right].op == Op::Constant;
       address = program[address].left)
    offset += program[program[address].right].value;
  return {address, offset};
}

void Slice::need(ExprId expr, Need level) {
  program.walk(expr, [&](const Expr &part) {
    if (part.op != Op::Load)
      return;
    need(part.cell(), level);
    const auto [base, offset] = splitOffset(program, part.left);
    for (uint64_t byte = 0; program[part.cell()].inMemory &&
                            byte < part.type.bytes(program.pointerBits);
         ++byte)
      hasGrown |= readBytes.insert({base, offset + byte}).second;
  });
}

bool Slice::overwritesRead(const Assign &assign) const {
  const auto [base, offset] = splitOffset(program, assign.address);
  for (uint64_t byte = 0;
       byte < program[assign.value].type.bytes(program.pointerBits); ++byte)
    if (readBytes.contains({base, offset + byte}))
      return true;
  return false;
}

bool Slice::mayHoldTracked(CellId variable) const {
  return !program[variable].isConstant &&
         (program[variable].type.bits == 0 || tracks(variable));
}

bool Slice::mayHoldTracked(ExprId address) const {
  const Expr *expr = &program[address];
  while (expr->op == Op::Add || expr->op == Op::WithTraits)
    expr = &program[expr->left];
  return expr->op == Op::VariableAddress ? mayHoldTracked(expr->cell())
                                         : expr->op != Op::Constant;
}

Slice::Part Slice::partOf(Member &member, const Node &node) {
  if (const auto *assign = node.as<Assign>()) {
    if (loadsHolder(assign->value))
      addHolder(assign->cell);
    // Unseen code may find a tracked variable by way of its address.
    if (const Expr &value = program[assign->value];
        callsUnseenUserCode && value.op == Op::VariableAddress &&
        tracks(value.cell()))
      need(assign->cell, Need::Control);
    // The members of a union are different cells.
    if (!tracks(assign->cell) && overwritesRead(*assign))
      need(assign->cell, Need::Control);
    const Need level = needOf(assign->cell);
    if (level == Need::None)
      return Part::None;
    need(assign->value, level);
    for (const ExprId part : {assign->address, assign->replaces, assign->order})
      need(part, Need::Control);
    set(member.synchronises, !!assign->order);
    return Part::Matters;
  }
  if (const auto *overwrite = node.as<Overwrite>()) {
    if (!mayHoldTracked(overwrite->address))
      return Part::None;
    need(overwrite->address, Need::Control);
    need(overwrite->source, Need::Control);
    return Part::Spoils;
  }
  if (const auto *call = node.as<Call>())
    return partOfCall(member, *call);
  const auto *thrown = node.as<Throw>();
  return node.as<Unmodelled>() || (thrown && !thrown->byLibrary) ? Part::Matters
                                                                 : Part::None;
}

Slice::Part Slice::partOfDescribed(const Call &call, FunctionId id) {
  const Function &callee = program[id];
  Part part = Part::None;
  for (const Binding &binding :
       llvm::concat<const Binding>(callee.bindings, callee.operations)) {
    if (!concerns(binding) || binding.effect == Binding::Borrows ||
        (!binding.protocol && binding.operation() == Sync::None &&
         binding.effect != Binding::Hides && hiddenIn(id) == Hidden::Nothing))
      continue;
    part = Part::Matters;
    const auto needOperands = [&](ExprId pattern, Need level) {
      need(pattern, level);
      program.walk(pattern, [&](const Expr &expr) {
        if (expr.op == Op::Argument &&
            static_cast<size_t>(expr.value) < call.arguments.size())
          need(call.arguments[expr.value].value, level);
      });
    };
    for (const ExprId pattern : {binding.object, binding.task})
      needOperands(pattern, Need::Identity);
    for (const ExprId pattern :
         {binding.condition, binding.assumed, binding.times, binding.argument})
      needOperands(pattern, Need::Control);
    if (binding.condition || binding.assumed)
      need(call.result, Need::Control);
    writesNewObjects |=
        binding.protocol == property && binding.place == Binding::Written;
    if (binding.protocol == property && binding.place == Binding::Returned)
      addHolder(call.result);
  }
  if (callee.invocation || callee.role == Role::StartsThread ||
      callee.role == Role::Frees)
    for (const Argument &argument : call.arguments)
      need(argument.value, Need::Control);
  if (callee.role == Role::Frees)
    return std::max(part, Part::Spoils);
  const bool leaves =
      callee.role == Role::StartsThread || callee.role == Role::EndsThread ||
      callee.role == Role::Jumps || callee.role == Role::Suspends ||
      (callee.role == Role::Waits && callee.operations.empty());
  return leaves ? Part::Matters : part;
}

Slice::Part Slice::partOfUnseen(const Call &call, const Function *callee) {
  if (callee && (callee->isPure ||
                 (!callee->operations.empty() && callee->role != Role::Waits)))
    return Part::None;
  const bool isLibrary =
      callee && (callee->inSystemHeader || !callee->bindings.empty());
  Part part = Part::None;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const bool mayWrite =
        isLibrary ? isOutput(callee, argument) && !isObjectOf(*callee, index)
                  : program[argument.value].type.isPointer;
    if ((mayWrite && mayHoldTracked(argument.value)) ||
        loadsHolder(argument.value)) {
      need(argument.value, Need::Control);
      part = Part::Spoils;
    }
  }
  if (llvm::any_of(call.callbacks,
                   [&](FunctionId task) { return isActive(task); }))
    part = Part::Spoils;
  return llvm::any_of(call.callbacks,
                      [&](FunctionId task) { return mattersAsCallback(task); })
             ? Part::Matters
             : part;
}

Slice::Part Slice::partOfTarget(Member &member, const Call &call,
                                FunctionId target) {
  const auto *found = members.find(target);
  if (found == members.end() && isVisible(target)) {
    set(member.synchronises, true);
    return Part::Matters;
  }
  if (!isVisible(target)) {
    const Function &callee = program[target];
    const Part part = partOfDescribed(call, target);
    set(member.synchronises, part == Part::Matters);
    return std::max(part, partOfUnseen(call, &callee));
  }
  const Member &callee = found->second;
  const Body &body = program.body(target);
  if (call.result)
    need(body.result, needOf(call.result));
  if (body.result && holders.contains(body.result))
    addHolder(call.result);
  for (const auto [argument, parameter] :
       llvm::zip(call.arguments, body.parameters)) {
    if (loadsHolder(argument.value))
      addHolder(parameter);
    if (tracks(parameter))
      need(argument.value, needOf(parameter));
  }
  set(member.runsUserCode, callee.runsUserCode);
  set(member.synchronises, callee.synchronises);
  const Part own = partOfDescribed(call, target);
  if (callee.matters || own == Part::Matters)
    return Part::Matters;
  return callee.isActive ? Part::Spoils : Part::None;
}

Slice::Part Slice::partOfCall(Member &member, const Call &call) {
  Part part = call.result && tracks(call.result) ? Part::Matters : Part::None;
  if (part == Part::Matters && call.callee && program[call.callee].isPure)
    for (const Argument &argument : call.arguments)
      need(argument.value, Need::Control);
  const auto addTarget = [&](FunctionId target) {
    if (target)
      part = std::max(part, partOfTarget(member, call, target));
  };
  addTarget(call.callee);
  addTarget(call.namedAs);
  llvm::for_each(call.candidates, addTarget);
  if (call.pointer && !call.candidatesComplete) {
    for (const FunctionId mentioned : mentions)
      if (!isVisible(mentioned) ||
          program.body(mentioned).parameters.size() == call.arguments.size())
        addTarget(mentioned);
    part = std::max(part, partOfUnseen(call, nullptr));
  }
  if (part != Part::None) {
    need(call.pointer, Need::Control);
    need(call.dynamicType, Need::Control);
  }
  return part;
}

bool Slice::isActive(FunctionId function) const {
  const auto *found = members.find(function);
  return found != members.end() && found->second.isActive;
}

bool Slice::synchronises(FunctionId function) const {
  if (const auto *found = members.find(function); found != members.end())
    return found->second.synchronises;
  return isVisible(function) || program[function].isNamedBy(property);
}

bool Slice::isHelper(FunctionId function) const {
  const Member &member = members.find(function)->second;
  return !member.synchronises && !member.runsUserCode;
}

std::vector<FunctionId> Slice::eventfulMentions(size_t parameters) const {
  std::vector<FunctionId> found;
  llvm::copy_if(mentions, std::back_inserter(found), [&](FunctionId function) {
    return synchronises(function) &&
           (!isVisible(function) ||
            program.body(function).parameters.size() == parameters);
  });
  return found;
}

bool Slice::isObjectOf(const Function &callee, size_t argument) const {
  bool isNamed = false;
  for (const Binding &binding :
       llvm::concat<const Binding>(callee.bindings, callee.operations))
    if (binding.place == Binding::Passed || concerns(binding))
      for (const ExprId part : {binding.object, binding.argument})
        program.walk(part, [&](const Expr &expr) {
          isNamed |= expr.op == Op::Argument &&
                     static_cast<size_t>(expr.value) == argument;
        });
  return isNamed;
}

bool Slice::mattersAsCallback(FunctionId function) const {
  if (calls.leadsToEvents(function))
    return true;
  if (!synchronises(function))
    return false;
  llvm::SmallVector<Sync> done;
  leadsToOperation(program, function, [&](const Binding &each) {
    done.push_back(each.operation());
    return false;
  });
  const auto does = [&](Sync operation) {
    return llvm::is_contained(done, operation);
  };
  const bool letsIn =
      does(Sync::Enable) || (does(Sync::Unmask) && !does(Sync::Mask)) ||
      (does(Sync::Unlock) && !does(Sync::Lock) && !does(Sync::LockShared));
  const bool waits =
      llvm::any_of(std::array{Sync::Wait, Sync::Join, Sync::Await,
                              Sync::AwaitZero, Sync::Meet},
                   does);
  return letsIn || (waits && analysis.property.isAcyclic);
}

Slice::Hidden Slice::hiddenIn(FunctionId id) {
  const auto [entry, isNew] = hidden.try_emplace(id, Hidden::Nothing);
  if (!isNew || !program[id].hasBody)
    return entry->second;
  if (calls.leadsToEvents(id) && !program[id].isNamedBy(property))
    return entry->second = Hidden::Acts;
  llvm::SetVector<FunctionId> found;
  found.insert(id);
  for (size_t next = 0; next < found.size(); ++next) {
    const Function &function = program[found[next]];
    for (const Binding &each : function.operations)
      if (llvm::is_contained({Sync::Post, Sync::CountDown, Sync::Fulfil},
                             each.operation()))
        entry->second = Hidden::Acts;
      else if (each.operation() == Sync::Join)
        entry->second = std::max(entry->second, Hidden::Waits);
    if (function.hasBody && (next == 0 || function.operations.empty()))
      for (const FunctionId callee : program.outline(found[next]).callees)
        found.insert(callee);
  }
  return entry->second;
}

std::vector<FunctionId> Slice::strayMentions() const {
  llvm::DenseSet<FunctionId> placed;
  for (const FunctionId function : llvm::make_first_range(members))
    for (const Node &node : program.body(function).nodes)
      if (const auto *call = node.as<Call>()) {
        placed.insert(call->callbacks.begin(), call->callbacks.end());
        placed.insert(call->candidates.begin(), call->candidates.end());
      }
  std::vector<FunctionId> strays;
  llvm::copy_if(mentions, std::back_inserter(strays), [&](FunctionId function) {
    return !placed.contains(function) && !program[function].inSystemHeader;
  });
  return strays;
}

llvm::ArrayRef<NodeId> Slice::successorsOf(const Node &node) {
  const auto *call = node.as<Call>();
  const auto *thrown = node.as<Throw>();
  if ((thrown && thrown->byLibrary) ||
      (call && call->callee && !call->dynamicType &&
       !calls.mayReturn(call->callee)))
    return {};
  return node.successors;
}

/// Whether the branch leaves a loop that does nothing but wait for it to.
bool Slice::isSpin(const FunctionGraph &graph, const Member &member,
                   NodeId branch) const {
  const Body &body = graph.body;
  const NodeId head = graph.loops.loopOf(branch);
  llvm::SetVector<NodeId> loop;
  const auto comesBack = [&](NodeId arm) {
    llvm::SetVector<NodeId> reached;
    reached.insert(arm);
    for (size_t next = 0; next < reached.size(); ++next)
      if (reached[next] != branch)
        for (const NodeId after : body[reached[next]].successors)
          if (member.parts[after.index] != Part::Matters &&
              graph.loops.contains(head, after))
            reached.insert(after);
    if (reached.contains(branch))
      loop.set_union(reached);
    return reached.contains(branch);
  };
  const auto &arms = body[branch].successors;
  const auto returning = static_cast<size_t>(llvm::count_if(arms, comesBack));
  if (returning == 0 || returning == arms.size())
    return false;
  const auto reads = [&](ExprId expr, CellId cell) {
    bool found = false;
    program.walk(expr, [&](const Expr &part) {
      found |= part.op == Op::Load && part.cell() == cell;
    });
    return found;
  };
  // A loop that steps through something ends by itself.
  const auto *test = body[arms.front()].as<Assume>();
  return test && llvm::none_of(loop, [&](NodeId node) {
           const auto *step = body[node].as<Assign>();
           return step && program[step->cell].kind == Cell::Local &&
                  reads(step->value, step->cell) &&
                  reads(test->condition, step->cell);
         });
}

void Slice::makeDecisive(const Body &body, Member &member, NodeId branch) {
  for (const NodeId arm : body[branch].successors)
    if (const auto *assume = body[arm].as<Assume>()) {
      member.decisive.set(arm.index);
      need(assume->condition, Need::Control);
    }
}

// A branch matters if its arms differ in the first node that does.
void Slice::findBranches(FunctionId function, Member &member) {
  const Body &body = program.body(function);
  // A library's function is to take one known path, or else be passed over.
  const bool isLibrary = program[function].inSystemHeader;
  const Part least = isLibrary ? Part::Spoils : Part::Matters;
  if (isLibrary && !member.isActive)
    return;
  const FunctionGraph &graph = analysis.graph.graphOf(function);
  const NodeId exit(body.nodes.size());
  std::vector<NodeId> first(body.nodes.size());
  const auto matters = [&](NodeId id) {
    member.parts[id.index] = Part::Matters;
    makeDecisive(body, member, id);
    set(member.isActive, true);
    set(member.matters, !isLibrary);
  };
  for (bool isSettled = false; !std::exchange(isSettled, true);)
    for (const NodeId id : llvm::reverse(graph.loops.order())) {
      const Node &node = body[id];
      NodeId next = node.as<Exit>() ? exit : NodeId();
      for (const NodeId after : successorsOf(node)) {
        if (next && first[after.index] && first[after.index] != next &&
            member.parts[id.index] != Part::Matters)
          matters(id);
        next = next ? next : first[after.index];
      }
      if (member.parts[id.index] >= least)
        next = id;
      isSettled &= std::exchange(first[id.index], next) == next;
    }

  for (const NodeId id : llvm::reverse(graph.loops.order())) {
    const auto &arms = body[id].successors;
    const auto *test = arms.size() > 1 ? body[arms[0]].as<Assume>() : nullptr;
    if (!test || member.decisive.test(arms[0].index))
      continue;
    if (member.parts[id.index] == Part::Matters ||
        (graph.loops.loopOf(id) && !isLibrary && isSpin(graph, member, id))) {
      matters(id);
      hasGrown = true;
      continue;
    }
    // What an assertion demands of tracked values holds after it.
    if (first[id.index] && tracksAll(test->condition) &&
        llvm::any_of(arms, [&](NodeId arm) { return !first[arm.index]; }))
      makeDecisive(body, member, id);
  }
}

bool Slice::isStop(FunctionId function, NodeId id) {
  const Member &member = members.find(function)->second;
  const Node &node = program.body(function)[id];
  if (const auto *scope = node.as<EndScope>())
    return program[scope->variable].inMemory &&
           !program[function].inSystemHeader;
  return node.as<Exit>() || node.as<Catch>() ||
         member.decisive.test(id.index) ||
         (member.parts[id.index] != Part::None && !node.as<Skip>() &&
          !node.as<Assume>());
}

llvm::ArrayRef<Way> Slice::waysOn(FunctionId function, NodeId after,
                                  NodeId landing, bool isUnderHandler) {
  Member &member = members.find(function)->second;
  const auto [entry, isNew] =
      member.ways.try_emplace({after, landing, isUnderHandler});
  if (!isNew)
    return entry->second;
  const Body &body = program.body(function);
  const LoopNest &loops = analysis.graph.graphOf(function).loops;
  std::vector<Way> reached;
  llvm::DenseSet<std::pair<NodeId, unsigned>> seen;
  const auto go = [&](Way way, NodeId to, bool isAbrupt) {
    if (way.node && to && loops.isHead(to) && loops.contains(to, way.node))
      way.head = to;
    way.node = to;
    way.isAbrupt |= isAbrupt;
    if (to && seen.insert({to, way.isAbrupt ? 1 : 0}).second)
      reached.push_back(way);
  };
  const auto goPast = [&](const Way &way, llvm::ArrayRef<NodeId> next) {
    for (const NodeId to : next)
      go(way, to, false);
    if (const auto *call = body[way.node].as<Call>())
      go(way, call->onJump, true);
  };
  if (!after)
    go({}, Body::entry(), false);
  else if (landing)
    go({after}, landing, false);
  else
    goPast({after}, body[after].successors);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Way way = reached[next];
    if (isStop(function, way.node)) {
      entry->second.push_back(way);
      continue;
    }
    goPast(way, successorsOf(body[way.node]));
    if (const auto *call = body[way.node].as<Call>();
        call && (call->hasHandler || isUnderHandler))
      go(way, call->onThrow, true);
  }
  return entry->second;
}

} // namespace pathverify::threads
