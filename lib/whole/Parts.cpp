#include "whole/Parts.h"

#include "llvm/ADT/SCCIterator.h"

namespace pathverify {

struct NamedThing {
  Digest *digest = nullptr;
  /// Whether that takes in all that it leads to.
  bool isClosed = false;
  std::vector<NamedThing *> named;
};

} // namespace pathverify

template <> struct llvm::GraphTraits<pathverify::NamedThing *> {
  using NodeRef = pathverify::NamedThing *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  static NodeRef getEntryNode(NodeRef thing) { return thing; }
  // NOLINTBEGIN(readability-identifier-naming)
  static auto child_begin(NodeRef thing) { return thing->named.begin(); }
  static auto child_end(NodeRef thing) { return thing->named.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace pathverify {
namespace {

class PartMaker {
public:
  PartMaker(Parts &parts, LinkedProgram &linked)
      : parts(parts), linked(linked), program(linked.program),
        names(parts, program), code(program, names) {}

  void run() {
    nameFunctions();
    nameCells();
    for (const FunctionId function : linked.allFunctions())
      addFunction(function);
    for (const auto &[cell, image] : linked.images)
      addToHead(parts.all[parts.placeOf(cell)], code.of(image));
    addTypes();
  }

private:
  /// Numbers those that would otherwise be alike.
  void name(size_t place, Digest name) {
    parts.all[place].name = digestOf(name, repeats[name]++);
  }

  template <class Entry>
  static Digest nameOf(const Entry &entry, llvm::StringRef written) {
    return entry->symbol.empty() ? digestOf(entry.file->model.source, written)
                                 : digestOf(entry->symbol);
  }

  void nameCells() {
    for (const auto [index, entity] : llvm::enumerate(linked.symbols.cells)) {
      const auto &chosen = entity.chosen();
      const Cell &cell = program[CellId(index)];
      // String literals have one name, and differ in what they hold.
      const bool isLiteral = cell.isConstant && chosen->symbol.empty();
      name(parts.placeOf(CellId(index)),
           digestOf(nameOf(chosen, cell.name), digestOfCell(cell),
                    isLiteral ? chosen->image.operations : ""));
    }
  }

  void nameFunctions() {
    for (const FunctionId function : linked.allFunctions())
      name(function.index,
           nameOf(linked.symbols.functions[function.index].chosen(),
                  program[function].name));
  }

  /// Those of the code that was digested since the last call.
  void addNamed(std::vector<uint32_t> &places) {
    const CodeDigester::Named named = code.takeNamed();
    llvm::SetVector<uint32_t, std::vector<uint32_t>> fresh;
    for (const FunctionId function : named.functions)
      fresh.insert(function.index);
    for (const CellId cell : named.cells)
      if (linked.images.contains(cell))
        fresh.insert(parts.placeOf(cell));
    llvm::append_range(places, fresh);
  }

  void addToHead(Part &part, Digest digest) {
    part.head = digestOf(part.head, digest);
    addNamed(part.namedByHead);
  }

  void addFunction(FunctionId id) {
    Part &part = parts.all[id.index];
    addToHead(part, code.of(program[id]));
    if (!program[id].hasBody)
      return;
    part.body = code.of(program.body(id));
    part.body = digestOf(part.body, code.of(program.outline(id)));
    addNamed(part.namedByBody);
  }

  /// The engine has the ids of types as values, so here they do count.
  void addTypes() {
    Digest &handlers = parts.handlers;
    for (const auto [index, entity] : llvm::enumerate(linked.symbols.types))
      for (const auto &entry : entity.entries) {
        const Renumbering &ids = entry.file->renumbering;
        if (entry->isPointer || entry->isNullPointer)
          handlers = digestOf(handlers, index, entry->isNullPointer);
        for (const uint32_t handler : entry->caughtBy)
          handlers = digestOf(handlers, index, ids.types[handler].index);
        for (const auto &[method, overrider] : entry->virtualTable)
          addToHead(parts.all[ids.functions[method].index],
                    digestOf(index, code.of(ids.functions[overrider.function]),
                             overrider.receiverOffset));
      }
  }

  Parts &parts;
  LinkedProgram &linked;
  Program &program;
  std::unordered_map<Digest, unsigned> repeats;
  PartNames names;
  CodeDigester code;
};

} // namespace

Parts::Parts(LinkedProgram &linked)
    : all(linked.functions.size() + linked.symbols.cells.size()),
      functions(linked.functions.size()) {
  PartMaker(*this, linked).run();
}

void closeOverNamed(const Parts &parts, bool withBodies,
                    llvm::MutableArrayRef<Digest> digests) {
  std::vector<NamedThing> things(digests.size());
  Digest unused = 0;
  NamedThing top{&unused};
  for (auto [thing, part, digest] : llvm::zip(things, parts.all, digests)) {
    thing.digest = &digest;
    top.named.push_back(&thing);
    for (const uint32_t place : part.namedByHead)
      thing.named.push_back(&things[place]);
    if (withBodies)
      for (const uint32_t place : part.namedByBody)
        thing.named.push_back(&things[place]);
  }
  // All on one cycle share a sum, which is the same in any order.
  for (auto cycle = llvm::scc_begin(&top); !cycle.isAtEnd(); ++cycle) {
    Digest sum = 0;
    for (const NamedThing *member : *cycle) {
      sum += *member->digest;
      for (const NamedThing *other : member->named)
        sum += other->isClosed ? *other->digest : 0;
    }
    for (NamedThing *member : *cycle) {
      *member->digest = digestOf(*member->digest, sum);
      member->isClosed = true;
    }
  }
}

} // namespace pathverify
