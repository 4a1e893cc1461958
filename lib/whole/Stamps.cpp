#include "whole/Stamps.h"

#include "graph/CallGraph.h"
#include "store/CodeDigester.h"

namespace pathverify {

static Digest digestOfBits(const llvm::SmallBitVector &bits) {
  Digest all = 0;
  for (const unsigned bit : bits.set_bits())
    all = digestOf(all, bit);
  return all;
}

static Digest digestOfReach(const Reach &reach) {
  const auto &[events, otherBindings, takesObjects, makesObjects, startsThread,
               cancelsThread, throws, throwsUnseen, jumps, halts, unseen] =
      reach;
  // Which functions are unseen matters only to the words of a result.
  return digestOf(digestOfBits(events), otherBindings, takesObjects,
                  makesObjects, startsThread, cancelsThread, throws,
                  throwsUnseen, jumps, halts, unseen.empty());
}

/// Adds all that the graph answers to a pass.
static void addCallGraph(LinkedProgram &linked, const Parts &parts,
                         ProtocolId property, std::vector<Digest> &stamps) {
  CallGraph calls(linked.program, linked.rules.merged, property);
  // The functions of a cycle share its answers, and the least name names it.
  llvm::DenseMap<const void *, Digest> cycles;
  const auto cyclesOf = [&](FunctionId function) {
    return std::array<const void *, 2>{&calls.reach(function).unseen,
                                       &calls.eventsLedTo(function)};
  };
  for (const FunctionId function : linked.allFunctions())
    for (const void *cycle : cyclesOf(function)) {
      Digest &least = cycles.try_emplace(cycle, ~Digest{0}).first->second;
      least = std::min(least, parts.all[function.index].name);
    }
  for (const FunctionId function : linked.allFunctions()) {
    const auto [byCalls, byMentions] = cyclesOf(function);
    stamps[function.index] = digestOf(
        stamps[function.index], digestOfReach(calls.reach(function)),
        digestOfBits(calls.eventsLedTo(function)), calls.mayReturn(function),
        calls.areTangled(function, function), cycles[byCalls],
        calls.leadsToEvents(function) ? cycles[byMentions] : 0);
  }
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

Stamps::Stamps(LinkedProgram &linked, const Parts &parts)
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
  for (const Digest stamp : stamps)
    things.add(stamp);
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

void Stamps::addCells(const Parts &parts) {
  for (const Part &part : llvm::drop_begin(parts.all, parts.functions))
    cells.add(part.name);
  llvm::DenseMap<FunctionId, unsigned> locals;
  while (cells.stamps.size() < linked.program.cellCount()) {
    const Cell &cell = linked.program[CellId(cells.stamps.size())];
    cells.add(cell.owner ? digestOf(things.stamps[cell.owner.index],
                                    locals[cell.owner]++)
                         : digestOfCell(cell));
  }
}

void Stamps::Table::add(Digest stamp) {
  // The map keeps the largest keys for itself.
  stamp >>= 1U;
  while (!indices.try_emplace(stamp, stamps.size()).second)
    stamp = digestOf(stamp) >> 1U;
  stamps.push_back(stamp);
}

void Stamps::Table::describe(Archive &archive, uint32_t &index) const {
  bool exists = index != CellId::None;
  archive.number(exists);
  if (!exists)
    return;
  if (!archive.isReading() && index >= stamps.size())
    return archive.fail();
  Digest stamp = archive.isReading() ? 0 : stamps[index];
  archive.digest(stamp);
  if (!archive.isReading())
    return;
  if (const auto found = indices.find(stamp); found != indices.end())
    index = found->second;
  else
    archive.fail();
}

void Stamps::describe(Archive &archive, FunctionId &function) const {
  if (archive.isReading())
    function = {};
  things.describe(archive, function.index);
}

void Stamps::describe(Archive &archive, CellId &cell, bool withContents) const {
  if (archive.isReading())
    cell = {};
  if (!withContents)
    return cells.describe(archive, cell.index);
  uint32_t place = cell ? code.size() + cell.index : CellId::None;
  things.describe(archive, place);
  cell = CellId(place - code.size());
}

/// As its place among those of its function, after that of the name.
void Stamps::describe(Archive &archive, Span &span) const {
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
