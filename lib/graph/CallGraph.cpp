#include "graph/CallGraph.h"

#include "rules/Origin.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// Wrappers around `abort` are shallow; a deeper function is taken to return.
constexpr unsigned MaxNoReturnDepth = 16;
constexpr unsigned MaxUnseenNamed = 4;

void Reach::merge(const Reach &other) {
  events |= other.events;
  otherBindings |= other.otherBindings;
  takesObjects |= other.takesObjects;
  makesObjects |= other.makesObjects;
  startsThread |= other.startsThread;
  cancelsThread |= other.cancelsThread;
  throws |= other.throws;
  throwsUnseen |= other.throwsUnseen;
  jumps |= other.jumps;
  halts |= other.halts;
  callsKnownUnseen |= other.callsKnownUnseen;
  skipsBody |= other.skipsBody;
  for (const FunctionId function : other.unseen)
    if (unseen.size() < MaxUnseenNamed && !llvm::is_contained(unseen, function))
      unseen.push_back(function);
}

void Writes::merge(const Writes &other) {
  anything |= other.anything;
  anyButFields |= other.anyButFields;
  cells |= other.cells;
}

bool Writes::setsGuard(Program &program) const {
  return llvm::any_of(cells.set_bits(), [&](unsigned cell) {
    return program[CellId(cell)].isGuard;
  });
}

bool mayShareStorage(Program &program, CellId written, CellId read) {
  if (written == read)
    return true;
  const Cell &a = program[written];
  const Cell &b = program[read];
  return !a.isHidden && !b.isHidden &&
         (a.kind == Cell::Pointee || b.kind == Cell::Pointee) && a.inMemory &&
         b.inMemory &&
         a.type.bytes(program.pointerBits) ==
             b.type.bytes(program.pointerBits) &&
         a.type.isPointer == b.type.isPointer;
}

/// To take a lock or a reference writes no data.
static bool limitsWrites(const Protocol &protocol, const Function &function,
                         const Binding &binding) {
  if (protocol.isCounted)
    return llvm::any_of(function.bindings, [&](const Binding &each) {
      return each.protocol == binding.protocol &&
             each.effect == Binding::Emits && each.place == Binding::Passed;
    });
  const bool extendsPack = binding.isPromise && isFromPack(protocol.position);
  return protocol.perThread || !protocol.lockEvents.empty() ||
         (protocol.hasLocalEffects && !extendsPack);
}

bool isOnlyNamed(const RuleSet &rules, const Function &function) {
  return !function.isPure && function.role == Role::None &&
         function.operations.empty() &&
         !llvm::all_of(function.bindings, [&](const Binding &binding) {
           return limitsWrites(rules[binding.protocol], function, binding);
         });
}

bool Writes::mayChange(Program &program, CellId cell) const {
  const auto has = [&](CellId one) {
    return one.index < cells.size() && cells[one.index];
  };
  if (program[cell].kind != Cell::Pointee)
    return has(cell) || (program[cell].inMemory &&
                         has(program.pointeeCell(program[cell].type)));
  return llvm::any_of(cells.set_bits(), [&](unsigned written) {
    return mayShareStorage(program, CellId(written), cell);
  });
}

bool CallGraph::areInOneCycle(FunctionId first, FunctionId second) {
  return &reach(first) == &reach(second) && !cycleOf(first).empty();
}

bool CallGraph::areTangled(FunctionId caller, FunctionId callee) {
  constexpr size_t MaxPlainCycle = 12;
  return cycleOf(callee).size() > MaxPlainCycle &&
         areInOneCycle(caller, callee);
}

bool leadsToOperation(Program &program, FunctionId function,
                      llvm::function_ref<bool(const Binding &)> isWanted) {
  llvm::SetVector<FunctionId> reached;
  reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function &met = program[reached[next]];
    if (llvm::any_of(met.operations, isWanted))
      return true;
    if (!met.hasBody || !met.operations.empty())
      continue;
    reached.set_union(program.outline(reached[next]).callees);
    reached.set_union(program.outline(reached[next]).mentions);
  }
  return false;
}

bool CallGraph::isSearched(FunctionId id) {
  const Function &function = program[id];
  return function.hasBody && !function.isDescribedBy(property) &&
         (function.role == Role::None || function.role == Role::NoReturn ||
          (!function.inSystemHeader &&
           (function.role == Role::Waits || hasEventsInBody(id))));
}

bool CallGraph::hasEventsInBody(FunctionId start) {
  const auto [known, isNew] = eventfulBodies.try_emplace(start);
  if (!isNew)
    return known->second;
  llvm::SetVector<FunctionId> reached;
  reached.insert(start);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function &function = program[reached[next]];
    if (function.isDescribedBy(property) ||
        (function.hasBody && !function.inSystemHeader &&
         program.outline(reached[next]).throws))
      return known->second = true;
    if (function.hasBody)
      reached.set_union(program.outline(reached[next]).callees);
  }
  return false;
}

std::vector<FunctionId> CallGraph::callees(FunctionId function,
                                           bool withMentions) {
  if (!isSearched(function))
    return {};
  const Outline &outline = program.outline(function);
  std::vector<FunctionId> all = outline.callees;
  if (withMentions)
    llvm::append_range(all, outline.mentions);
  return all;
}

// Tarjan's algorithm: the functions of one cycle share one summary.
template <class Summary>
const Summary &CallGraph::close(FunctionId start, Closure<Summary> &closure,
                                Summary (CallGraph::*own)(FunctionId)) {
  if (const Summary *known = closure.of.lookup(start))
    return *known;
  struct Frame {
    FunctionId function;
    std::vector<FunctionId> pending;
    size_t lowest;
    Summary summary;
    bool isRecursive = false;
  };
  std::vector<Frame> frames;
  std::vector<FunctionId> open;
  llvm::DenseMap<FunctionId, size_t> positions;
  const auto enter = [&](FunctionId function) {
    positions[function] = open.size();
    frames.push_back({function, callees(function, closure.followsMentions),
                      open.size(), (this->*own)(function)});
    open.push_back(function);
  };

  for (enter(start); !frames.empty();) {
    Frame &frame = frames.back();
    if (!frame.pending.empty()) {
      const FunctionId callee = frame.pending.back();
      frame.pending.pop_back();
      if (const Summary *known = closure.of.lookup(callee))
        frame.summary.merge(*known);
      else if (positions.contains(callee))
        std::tie(frame.lowest, frame.isRecursive) =
            std::pair(std::min(frame.lowest, positions[callee]), true);
      else
        enter(callee);
      continue;
    }
    Frame done = std::move(frame);
    frames.pop_back();
    if (!frames.empty()) {
      frames.back().summary.merge(done.summary);
      frames.back().lowest = std::min(frames.back().lowest, done.lowest);
    }
    if (done.lowest != positions[done.function])
      continue;
    closure.storage.push_back(std::move(done.summary));
    for (const FunctionId member : llvm::drop_begin(open, done.lowest))
      closure.of[member] = &closure.storage.back();
    if (done.isRecursive || open.size() > done.lowest + 1)
      closure.cycles[&closure.storage.back()].assign(open.begin() + done.lowest,
                                                     open.end());
    open.resize(done.lowest);
  }
  return *closure.of[start];
}

Reach CallGraph::ownReach(FunctionId id) {
  const Function &function = program[id];
  Reach own;
  own.events.resize(rules[property].events.size());
  for (const Binding &binding : function.bindings) {
    own.makesObjects |= binding.protocol == property && binding.makesObject();
    own.takesObjects |=
        binding.protocol == property && binding.effect == Binding::Takes;
    if (binding.protocol == property && binding.effect == Binding::Emits &&
        binding.place != Binding::Owner)
      own.events.set(binding.event.index);
    else if (binding.protocol == property && binding.effect == Binding::Hides)
      own.events.set();
    else if (binding.protocol == property ||
             rules[binding.protocol].isConstraint)
      own.otherBindings = true;
  }
  if (function.hasBody && !function.inSystemHeader &&
      (own.hasEvents() || !function.promises.empty()) &&
      !llvm::is_contained(describedBodies, id))
    describedBodies.push_back(id);
  own.startsThread = function.role == Role::StartsThread;
  own.cancelsThread = function.role == Role::CancelsThread;
  own.jumps = function.mayJump || function.role == Role::Jumps ||
              function.role == Role::EndsThread;
  own.halts = function.role == Role::NoReturn;
  if (!isSearched(id)) {
    own.throwsUnseen = function.mayThrow;
    own.skipsBody = function.hasBody && !function.inSystemHeader;
    own.callsKnownUnseen =
        function.keepsBuffer ||
        (!function.isNamedBy(property) &&
         (isOnlyNamed(rules, function) || function.role == Role::Allocates ||
          function.role == Role::Frees));
    if (function.role == Role::None && function.bindings.empty() &&
        function.operations.empty() && !function.name.empty())
      own.unseen.push_back(id);
    return own;
  }
  (function.inSystemHeader ? own.throwsUnseen : own.throws) =
      program.outline(id).throws;
  return own;
}

const Reach &CallGraph::reach(FunctionId function) {
  return close(function, reaches, &CallGraph::ownReach);
}

void CallGraph::enterFromRoots() {
  for (const Root &root : program.roots)
    if (!root.isUnused)
      reach(root.function);
}

const llvm::SmallBitVector &CallGraph::eventsLedTo(FunctionId function) {
  return close(function, reachesByMention, &CallGraph::ownReach).events;
}

std::vector<FunctionId> CallGraph::eventfulCallees(FunctionId function) {
  std::vector<FunctionId> found = callees(function, false);
  llvm::erase_if(found,
                 [&](FunctionId callee) { return !reach(callee).hasEvents(); });
  return found;
}

std::vector<FunctionId> CallGraph::calleesWithEvents(FunctionId function) {
  llvm::SetVector<FunctionId, std::vector<FunctionId>> found;
  const auto addCalleesOf = [&](FunctionId caller) {
    for (const FunctionId callee : eventfulCallees(caller))
      if (isSearched(callee))
        found.insert(callee);
  };
  addCalleesOf(function);
  for (size_t next = 0; next < found.size(); ++next)
    addCalleesOf(found[next]);
  return found.takeVector();
}

std::vector<FunctionId> CallGraph::eventfulMentions(FunctionId function) {
  std::vector<FunctionId> all;
  findEventfulMention(function, [&](FunctionId mention) {
    all.push_back(mention);
    return false;
  });
  return all;
}

FunctionId
CallGraph::findEventfulMention(FunctionId function,
                               llvm::function_ref<bool(FunctionId)> suits) {
  llvm::SetVector<FunctionId> reached;
  llvm::DenseSet<FunctionId> mentioned;
  reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (!isSearched(reached[next]))
      continue;
    const Outline &outline = program.outline(reached[next]);
    for (const FunctionId mention : outline.mentions)
      if (leadsToEvents(mention) && mentioned.insert(mention).second &&
          suits(mention))
        return mention;
    for (const FunctionId other : callees(reached[next], true))
      if (leadsToEvents(other))
        reached.insert(other);
  }
  return {};
}

llvm::ArrayRef<FunctionId> CallGraph::cycleOf(FunctionId function) {
  const Reach *shared = &reach(function);
  const auto found = reaches.cycles.find(shared);
  return found == reaches.cycles.end() ? llvm::ArrayRef<FunctionId>()
                                       : llvm::ArrayRef(found->second);
}

Writes CallGraph::ownWrites(FunctionId id) {
  const Function &function = program[id];
  Writes own;
  if (!isSearched(id)) {
    const bool isUnknown =
        !function.isPure && function.role == Role::None &&
        (function.bindings.empty() || isOnlyNamed(rules, function));
    own.anything =
        function.role == Role::Waits || (isUnknown && !function.isLeaf);
    own.anyButFields = isUnknown;
    return own;
  }
  const auto isOwnLocal = [&](ExprId address) {
    const CellId variable = program.variableAt(address);
    return variable && program[variable].kind == Cell::Local;
  };
  for (const Node &node : program.body(id).nodes) {
    if (const auto *assign = node.as<Assign>()) {
      if (isOwnLocal(assign->address))
        continue;
      own.cells.resize(
          std::max<size_t>(own.cells.size(), assign->cell.index + 1));
      own.cells.set(assign->cell.index);
    } else if (const auto *overwrite = node.as<Overwrite>()) {
      own.anything |= !isOwnLocal(overwrite->address);
    } else if (const auto *call = node.as<Call>()) {
      own.anything |=
          (call->pointer || call->dynamicType) && !call->candidatesComplete;
      // A function that a pattern names still writes its output parameters.
      if (call->callee && program[call->callee].isLeaf &&
          !program[call->callee].isPure)
        own.anything |= !call->callbacks.empty() ||
                        llvm::any_of(call->arguments, [&](const Argument &a) {
                          return a.writable && a.pointeeBytes != 1 &&
                                 program[call->callee].role == Role::None &&
                                 !isOwnLocal(a.value);
                        });
      if (call->callee && !program[call->callee].bindings.empty())
        own.anything |= llvm::any_of(call->arguments, [&](const Argument &a) {
          return a.writable && a.pointeeBytes <= sizeof(int64_t) &&
                 !isOwnLocal(a.value);
        });
    } else {
      own.anything |= node.as<Unmodelled>() != nullptr;
    }
  }
  return own;
}

const Writes &CallGraph::writes(FunctionId function) {
  program.tell({Question::Writes, function});
  return close(function, written, &CallGraph::ownWrites);
}

bool CallGraph::mayReturn(FunctionId function, unsigned depth) {
  program.tell({Question::MayReturn, function});
  if (!isSearched(function) || depth > MaxNoReturnDepth)
    return true;
  const auto [known, isNew] = returning.try_emplace(function, true);
  if (!isNew)
    return known->second;

  const Body &body = program.body(function);
  llvm::BitVector seen(body.nodes.size());
  for (std::vector<NodeId> pending{Body::entry()}; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (seen.test(id.index))
      continue;
    seen.set(id.index);
    const Node &node = body[id];
    if (const auto *exit = node.as<Exit>(); exit && !exit->byException)
      return true;
    const auto *call = node.as<Call>();
    const bool stops = call && call->callee && !call->dynamicType &&
                       reach(call->callee).halts &&
                       !mayReturn(call->callee, depth + 1);
    for (const NodeId next : node.allSuccessors())
      if (!stops || !llvm::is_contained(node.successors, next))
        pending.push_back(next);
  }
  return returning[function] = false;
}

} // namespace pathverify
