#include "whole/Digests.h"

#include "store/CodeDigester.h"
#include "llvm/ADT/SCCIterator.h"

namespace pathverify {

/// A function or a cell.
struct NamedThing {
  Digest digest = 0;
  bool startsThread = false;
  /// Whether those two take in all that it leads to.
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

class Digests::Maker {
public:
  Maker(Digests &made, LinkedProgram &linked)
      : made(made), linked(linked), program(linked.program),
        code(program, nameFunctions(), nameCells()),
        functions(linked.functions.size()), cells(linked.symbols.cells.size()) {
  }

  void run() {
    for (const std::string &path : linked.paths)
      paths.push_back(digestOf(path));
    for (const FunctionId function : linked.allFunctions())
      addFunction(function);
    for (const auto &[cell, image] : linked.images)
      add(cells[cell.index], digestOf(code.of(cell), code.of(image)));
    addTypes();
    for (const Root &root : program.roots)
      add(functions[root.function.index], root.kind);
    close();
    for (const NamedThing &function : functions)
      made.reached.push_back({function.digest, function.startsThread});
    for (const Root &root : program.roots)
      made.allRoots =
          digestOf(made.allRoots, functions[root.function.index].digest);
  }

private:
  /// Numbers those that would otherwise be alike.
  Digest unique(Digest name) { return digestOf(name, repeats[name]++); }

  template <class Entry>
  static Digest nameOf(const Entry &entry, llvm::StringRef written) {
    return entry->symbol.empty() ? digestOf(entry.file->model.source, written)
                                 : digestOf(entry->symbol);
  }

  std::vector<Digest> nameCells() {
    std::vector<Digest> all;
    for (const auto [index, entity] : llvm::enumerate(linked.symbols.cells)) {
      const auto &chosen = entity.chosen();
      const Cell &cell = program[CellId(index)];
      // String literals have one name, and differ in what they hold.
      const bool isLiteral = cell.isConstant && chosen->symbol.empty();
      all.push_back(
          unique(digestOf(nameOf(chosen, cell.name), digestOfCell(cell),
                          isLiteral ? chosen->image.operations : "")));
    }
    return all;
  }

  std::vector<Digest> nameFunctions() {
    for (const FunctionId function : linked.allFunctions())
      made.names.push_back(
          unique(nameOf(linked.symbols.functions[function.index].chosen(),
                        program[function].name)));
    return made.names;
  }

  /// `part` is of the code that was digested since the last call.
  void add(NamedThing &thing, Digest part) {
    thing.digest = digestOf(thing.digest, part);
    const CodeDigester::Named named = code.takeNamed();
    for (const FunctionId function : named.functions)
      thing.named.push_back(&functions[function.index]);
    for (const CellId cell : named.cells)
      if (linked.images.contains(cell))
        thing.named.push_back(&cells[cell.index]);
  }

  Digest ofSource(FunctionId function) const {
    Digest all = digestOf(linked.signature(function));
    const auto addExcerpt = [&](size_t index) {
      const auto &[file, line, column, text] = linked.excerpts[index];
      all = digestOf(all, line == 0 ? 0 : paths[file], line, column, text);
    };
    addExcerpt(program[function].span.begin);
    const auto [first, last] = linked.functions[function.index].excerpts;
    llvm::for_each(llvm::seq(first, last), addExcerpt);
    return all;
  }

  void addFunction(FunctionId id) {
    NamedThing &thing = functions[id.index];
    const Function &function = program[id];
    thing.startsThread = function.role == Role::StartsThread;
    add(thing, digestOf(made.nameOf(id), code.of(function), ofSource(id)));
    if (!function.hasBody)
      return;
    add(thing, code.of(program.body(id)));
    add(thing, code.of(program.outline(id)));
  }

  /// The engine has the ids of types as values, so here they do count.
  void addTypes() {
    for (const auto [index, entity] : llvm::enumerate(linked.symbols.types))
      for (const auto &entry : entity.entries) {
        const Renumbering &ids = entry.file->renumbering;
        if (entry->isPointer || entry->isNullPointer)
          made.handlers = digestOf(made.handlers, index, entry->isNullPointer);
        for (const uint32_t handler : entry->caughtBy)
          made.handlers =
              digestOf(made.handlers, index, ids.types[handler].index);
        for (const auto &[method, overrider] : entry->virtualTable)
          add(functions[ids.functions[method].index],
              digestOf(index, code.of(ids.functions[overrider.function]),
                       overrider.receiverOffset));
      }
  }

  /// All on one cycle get one digest. A sum is the same in any order.
  void close() {
    NamedThing top;
    for (NamedThing &function : functions)
      top.named.push_back(&function);
    for (auto cycle = llvm::scc_begin(&top); !cycle.isAtEnd(); ++cycle) {
      Reached all;
      for (const NamedThing *member : *cycle) {
        all.digest += member->digest;
        all.startsThread |= member->startsThread;
        for (const NamedThing *other : member->named) {
          all.digest += other->isClosed ? other->digest : 0;
          all.startsThread |= other->startsThread;
        }
      }
      for (NamedThing *member : *cycle)
        *member = {digestOf(all.digest), all.startsThread, true};
    }
  }

  Digests &made;
  LinkedProgram &linked;
  Program &program;
  std::unordered_map<Digest, unsigned> repeats;
  CodeDigester code;
  std::vector<Digest> paths;
  /// By their ids.
  std::vector<NamedThing> functions, cells;
};

Digests::Digests(LinkedProgram &linked) { Maker(*this, linked).run(); }

Digest Digests::ofRoot(FunctionId root, bool involvesThreads) const {
  const auto [digest, startsThread] = reached[root.index];
  return digestOf(nameOf(root), digest, handlers,
                  involvesThreads && startsThread ? allRoots : 0);
}

} // namespace pathverify
