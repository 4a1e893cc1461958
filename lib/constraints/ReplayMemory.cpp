#include "constraints/ReplayMemory.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// Deeper values are forgotten, which bounds every recursion over terms.
constexpr unsigned MaxReplayedDepth = 64;

ReplayMemory::ReplayMemory(Program &program, CallGraph &calls, Terms &terms,
                           std::vector<Dependency> &dependencies,
                           unsigned pathNumber, bool seesInitialValues)
    : Evaluator(program, terms), calls(calls), dependencies(dependencies),
      pathNumber(pathNumber), seesInitialValues(seesInitialValues) {}

void ReplayMemory::pushFrame(FunctionId function) {
  frames.push_back({function, ++serial});
}

void ReplayMemory::popFrame() {
  memory.erase([&](const Slot &slot) {
    const Term &base = (*terms)[terms->address(slot.address).base];
    return base.kind == Term::Local && base.ordinal == frameNumber();
  });
  frames.pop_back();
}

TermId ReplayMemory::localAddress(CellId variable) {
  return terms->leaf(Term::Local, variable.index, ScalarType::pointer(),
                     frameNumber());
}

TermId ReplayMemory::fresh(Term::Kind kind, ScalarType type) {
  return terms->leaf(kind, pathNumber, type, ++serial);
}

TermId ReplayMemory::unknown(ScalarType type) {
  return fresh(Term::Symbol, type);
}

uint32_t ReplayMemory::link(Dependency dependency) {
  dependency.user = frames.back().function;
  dependencies.push_back(std::move(dependency));
  return dependencies.size() - 1;
}

FunctionId ReplayMemory::suspect(TermId address, CellId cell) {
  if (!(*program)[cell].inMemory)
    return {};
  const auto [since, isFirstUse] = lastUse.try_emplace(address, 0);
  // A callee can reach a local only if its address was handed to some call.
  const TermId base = terms->address(address).base;
  const bool isLocal = (*terms)[base].kind == Term::Local;
  if (isLocal && !shown.contains(base))
    return {};
  FunctionId unseen;
  for (size_t index = skipped.size(); index > since->second; --index) {
    const FunctionId callee = skipped[index - 1];
    const Writes &writes = calls.writes(callee);
    if ((*program)[cell].isVariable() || isLocal
            ? writes.mayChange(*program, cell)
            : writes.cells.contains(cell))
      return callee;
    if ((writes.anything ||
         (writes.anyButFields && (*program)[cell].kind != Cell::Field)) &&
        !isFirstUse)
      unseen = callee;
  }
  return unseen;
}

TermId ReplayMemory::firstValue(TermId address, CellId cell, ScalarType type) {
  const Slot wanted{address, terms->constant(0, type), cell};
  for (const Region &region : llvm::reverse(regions)) {
    const Overlap how = overlap(*program, *terms, wanted, region.bytes);
    if (how == Overlap::Certain || how == Overlap::ByIndex)
      return region.zeros && how == Overlap::Certain ? wanted.value
                                                     : unknown(type);
  }
  const TermId initial =
      seesInitialValues ? staticValue(address, type) : TermId();
  if (initial)
    return initial;
  // What a global pointed to at first is no object that the path makes.
  const bool isOld =
      type.isPointer &&
      (*terms)[terms->address(address).base].kind == Term::Global;
  return isOld ? fresh(Term::Foreign, type) : unknown(type);
}

void ReplayMemory::show(TermId pointer, FunctionId callee) {
  const TermId base = terms->address(pointer).base;
  if ((*terms)[base].kind != Term::Local)
    return;
  auto &keepers = shown[base];
  if (callee && calls.isSearched(callee))
    keepers.push_back(link({.skipped = callee}));
}

void ReplayMemory::noteUse(TermId address) {
  const TermId base = terms->address(address).base;
  if ((*terms)[base].isLeaf() && !(*terms)[base].isPrivate())
    dereferenced.insert(base);
}

TermId ReplayMemory::load(TermId address, CellId cell, ScalarType type) {
  Dependency read{.cell = cell, .skipped = suspect(address, cell)};
  noteUse(address);
  llvm::append_range(read.sources, shown.lookup(terms->address(address).base));
  const Slot *slot = memory.find(address);
  read.isBlurred =
      (*terms)[terms->address(address).base].isStorage() &&
      llvm::any_of(memory.all(), [&](const Slot &other) {
        return terms->constantValue(other.value) &&
               !(slot && slot->history > other.history) &&
               overlap(*program, *terms, other,
                       {address, bytesOf(type), cell}) == Overlap::ByIndex;
      });
  if (slot && bytesOf((*terms)[slot->value].type) >= bytesOf(type)) {
    read.sources.push_back(slot->history);
    reads.push_back(link(std::move(read)));
    return slot->value;
  }
  const TermId value = slot ? unknown(type) : firstValue(address, cell, type);
  reads.push_back(link(std::move(read)));
  memory.put({address, value, cell, reads.back()});
  lastUse[address] = skipped.size();
  return value;
}

Traced ReplayMemory::trace(ExprId expr, const CallValues *call) {
  const TermId value = evaluate(expr, call);
  program->walk(expr, [&](const Expr &part) {
    if (part.op == Op::Unknown)
      reads.push_back(link({.isArbitrary = true}));
  });
  return {value ? value : unknown((*program)[expr].type),
          std::exchange(reads, {})};
}

Traced ReplayMemory::read(CellId variable) {
  const TermId value =
      load(localAddress(variable), variable, (*program)[variable].type);
  return {value, std::exchange(reads, {})};
}

void ReplayMemory::write(const Traced &address, const Traced &value,
                         CellId cell, bool isRecomputed) {
  Dependency written{
      .cell = cell, .sources = value.sources, .isRecomputed = isRecomputed};
  llvm::append_range(written.sources, address.sources);
  const ScalarType type = (*terms)[value.value].type;
  if ((*program)[cell].inMemory) {
    noteUse(address.value);
    show(value.value);
    const Access access{address.value, bytesOf(type), cell};
    memory.erase([&](const Slot &slot) {
      return overlap(*program, *terms, slot, access) == Overlap::Certain;
    });
    if (terms->address(address.value).hasIndex())
      regions.push_back({access, false});
    lastUse[address.value] = skipped.size();
    touch(address.value);
  }
  const bool isTooDeep = terms->depth(value.value) > MaxReplayedDepth;
  memory.put({address.value, isTooDeep ? unknown(type) : value.value, cell,
              link(std::move(written))});
}

void ReplayMemory::write(CellId variable, const Traced &value) {
  write({localAddress(variable)},
        {terms->convert(value.value, (*program)[variable].type), value.sources},
        variable);
}

void ReplayMemory::overwrite(TermId address, uint64_t bytes, TermId source,
                             bool zeros) {
  const auto isWithin = [&](const Slot &slot, TermId start) {
    return overlap(*program, *terms, slot, {start, bytes, {}}) ==
           Overlap::Certain;
  };
  std::vector<Slot> copies;
  if (source && bytes != 0)
    for (Slot slot : memory.all())
      if (isWithin(slot, source)) {
        slot.address =
            terms->advance(address, terms->address(slot.address).offset -
                                        terms->address(source).offset);
        copies.push_back(slot);
      }
  memory.erase([&](const Slot &slot) { return isWithin(slot, address); });
  for (const Slot &slot : copies)
    memory.put(slot);
  regions.push_back({{address, bytes, {}}, zeros});
  touch(address);
}

void ReplayMemory::overwrite(const Argument &output, TermId pointer) {
  memory.erase([&](const Slot &slot) {
    return pointsAt(*program, *terms, output, pointer, slot);
  });
  regions.push_back({{pointer, output.pointeeBytes, {}}, false});
}

void ReplayMemory::endScope(CellId variable) {
  const TermId address = localAddress(variable);
  memory.erase([&](const Slot &slot) {
    return terms->address(slot.address).base == address;
  });
  std::erase_if(regions, [&](const Region &region) {
    return terms->address(region.bytes.address).base == address;
  });
}

int64_t ReplayMemory::epoch(TermId pointer) const {
  return epochs.lookup(terms->address(pointer).base);
}

void ReplayMemory::touch(TermId pointer) {
  ++epochs[terms->address(pointer).base];
}

} // namespace pathverify
