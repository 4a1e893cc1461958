#include "whole/LinkedStamps.h"

namespace pathverify {

/// A pass asks whether such a function writes, and which it may keep; and of
/// a phase, whether it makes a static local.
static Digest digestOfLibraryBody(Program &program, CallGraph &calls,
                                  CodeNames &names, FunctionId function) {
  if (program[function].isPhase)
    return digestOf(calls.writes(function).setsGuard(program));
  if (!program[function].inSystemHeader || !program[function].hasBody)
    return 0;
  const Writes &writes = calls.writes(function);
  Digest all = digestOf(writes.anything || writes.cells.any());
  if (program[function].keepsCallbacks)
    for (const FunctionId kept : calls.eventfulMentions(function))
      all = digestOf(all, names.nameOf(kept));
  return all;
}

/// Adds all that the graph answers to a pass.
static void addCallGraph(LinkedProgram &linked, const Parts &parts,
                         ProtocolId property, std::vector<Digest> &stamps) {
  PartNames names(parts, linked.program);
  CallGraph calls(linked.program, linked.rules.merged, property);
  GraphDigester graph(calls, names);
  // The least name in a cycle names it, in whatever order they are linked.
  auto functions = llvm::to_vector(linked.allFunctions());
  llvm::sort(functions, [&](FunctionId a, FunctionId b) {
    return names.nameOf(a) < names.nameOf(b);
  });
  for (const FunctionId function : functions)
    stamps[function.index] = digestOf(
        stamps[function.index], graph.of(function), calls.mayReturn(function),
        digestOfLibraryBody(linked.program, calls, names, function));
}

/// Those that some function is bound for. The graphs of the others are alike.
static std::set<ProtocolId> boundProperties(LinkedProgram &linked) {
  std::set<ProtocolId> properties;
  for (const FunctionId function : linked.allFunctions())
    for (const Binding &binding : linked.program[function].bindings)
      properties.insert(binding.protocol);
  for (const auto [index, protocol] :
       llvm::enumerate(linked.rules.merged.protocols))
    if (protocol.isAcyclic)
      properties.emplace(index);
  return properties;
}

LinkedStamps::LinkedStamps(LinkedProgram &linked, const Parts &parts)
    : linked(linked), owners(linked.excerpts.size()) {
  std::vector<Digest> stamps;
  for (const Part &part : parts.all) {
    Digest stamp = digestOf(part.name, part.head, part.body);
    for (const uint32_t place : part.namedByBody)
      if (place < parts.functions)
        stamp = digestOf(stamp, parts.all[place].head);
    stamps.push_back(stamp);
  }
  for (const ProtocolId property : boundProperties(linked))
    addCallGraph(linked, parts, property, stamps);
  closeOverNamed(parts, /*withBodies=*/false, stamps);
  for (const auto [place, stamp] : llvm::enumerate(stamps))
    things.put(place, stamp);
  for (const FunctionId function : linked.allFunctions()) {
    Digest &all = code.emplace_back(parts.handlers);
    for (const uint32_t place : parts.all[function.index].namedByBody)
      all = digestOf(all, stamps[place]);
    const auto [first, last] = linked.functions[function.index].excerpts;
    std::fill(owners.data() + first, owners.data() + last, function);
    owners[linked.program[function].span.begin] = function;
  }
  addCells(parts);
}

void LinkedStamps::addCells(const Parts &parts) {
  PartNames names(parts, linked.program);
  llvm::DenseMap<FunctionId, unsigned> locals;
  for (uint32_t index = 0; index < linked.program.cellCount(); ++index) {
    const FunctionId owner = linked.program[CellId(index)].owner;
    cells.put(index, owner ? digestOf(things[owner.index], locals[owner]++)
                           : names.nameOf(CellId(index)));
  }
}

void LinkedStamps::describe(Archive &archive, FunctionId &function) {
  if (archive.isReading())
    function = {};
  things.describe(archive, function.index);
}

void LinkedStamps::describe(Archive &archive, CellId &cell, bool isAddressed) {
  if (archive.isReading())
    cell = {};
  if (!isAddressed)
    return cells.describe(archive, cell.index);
  uint32_t place = cell ? code.size() + cell.index : CellId::None;
  things.describe(archive, place);
  cell = CellId(place - code.size());
}

/// As its place among those of its function, after that of the name.
void LinkedStamps::describe(Archive &archive, Span &span) {
  FunctionId owner = span.begin == 0 ? FunctionId() : owners[span.begin];
  describe(archive, owner);
  if (!owner) {
    if (span.begin != 0)
      archive.fail();
    return;
  }
  const Span name = linked.program[owner].span;
  const size_t first = linked.functions[owner.index].excerpts.first;
  size_t place = span == name ? 0 : 1 + span.begin - first;
  archive.number(place);
  const auto index = static_cast<uint32_t>(first + place - 1);
  span = place == 0 ? name : Span{index, index};
}

} // namespace pathverify
