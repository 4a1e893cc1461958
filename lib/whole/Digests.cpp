#include "whole/Digests.h"

#include "whole/CodeDigester.h"

namespace pathverify {

class Digests::Maker {
public:
  Maker(Digests &made, LinkedProgram &linked)
      : made(made), linked(linked), program(linked.program),
        code(program, made.interfaces, nameCells()) {}

  void run(llvm::ArrayRef<CallGraph *> graphs) {
    nameFunctions();
    addInterfaces(graphs);
    made.owners.resize(linked.excerpts.size());
    for (const std::string &path : linked.paths)
      paths.push_back(digestOf(path));
    for (const FunctionId function : linked.allFunctions()) {
      addCode(function);
      addSource(function);
    }
    addImages();
    addTypes();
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
    std::vector<Digest> cells;
    for (const auto [index, entity] : llvm::enumerate(linked.symbols.cells)) {
      const auto &chosen = entity.chosen();
      const Cell &cell = program[CellId(index)];
      // String literals have one name, and differ in what they hold.
      const bool isLiteral = cell.isConstant && chosen->symbol.empty();
      cells.push_back(
          unique(digestOf(nameOf(chosen, cell.name), digestOfCell(cell),
                          isLiteral ? chosen->image.operations : "")));
    }
    return cells;
  }

  void nameFunctions() {
    for (const FunctionId function : linked.allFunctions()) {
      made.names.push_back(
          unique(nameOf(linked.symbols.functions[function.index].chosen(),
                        program[function].name)));
      made.byName[made.names.back()] = function;
    }
  }

  Digest ofReach(const Reach &reach) const {
    const auto &[events, otherBindings, makesObjects, startsThread, throws,
                 throwsUnseen, jumps, halts, unseen] = reach;
    Digest all = digestOf(ofEvents(events), otherBindings, makesObjects,
                          startsThread, throws, throwsUnseen, jumps, halts);
    for (const FunctionId function : unseen)
      all = digestOf(all, made.names[function.index]);
    return all;
  }

  static Digest ofEvents(const llvm::SmallBitVector &events) {
    Digest all = 0;
    for (const unsigned event : events.set_bits())
      all = digestOf(all, event);
    return all;
  }

  Digest ofWrites(const Writes &writes) {
    const auto [known, isNew] = written.try_emplace(&writes);
    if (isNew) {
      const auto &[cells, anything, anyButFields] = writes;
      // A sum is the same in any order.
      Digest sum = 0;
      for (const CellId cell : cells)
        sum += code.of(cell);
      known->second = digestOf(sum, anything, anyButFields);
    }
    return known->second;
  }

  Digest ofSummaries(CallGraph &graph, FunctionId function) {
    // The functions of one cycle share these events.
    const llvm::SmallBitVector &ledTo = graph.eventsLedTo(function);
    const Digest cycle =
        cycles.try_emplace(&ledTo, made.names[function.index]).first->second;
    return digestOf(ofReach(graph.reach(function)), ofEvents(ledTo), cycle,
                    ofWrites(graph.writes(function)),
                    graph.mayReturn(function));
  }

  void addInterfaces(llvm::ArrayRef<CallGraph *> graphs) {
    made.interfaces = made.names;
    std::vector<Digest> own;
    for (const FunctionId function : linked.allFunctions()) {
      Digest all =
          digestOf(made.names[function.index], code.of(program[function]));
      for (CallGraph *graph : graphs)
        all = digestOf(all, ofSummaries(*graph, function));
      own.push_back(all);
    }
    for (const Root &root : program.roots)
      own[root.function.index] = digestOf(own[root.function.index], root.kind);
    for (const FunctionId function : linked.allFunctions()) {
      const FunctionId invocation = program[function].invocation;
      made.interfaces[function.index] =
          digestOf(own[function.index], invocation ? own[invocation.index] : 0);
    }
    code.forgetExpressions();
  }

  Digest ofSet(llvm::ArrayRef<FunctionId> functions) const {
    Digest sum = 0;
    for (const FunctionId function : functions)
      sum += made.interfaces[function.index];
    return sum;
  }

  void addCode(FunctionId function) {
    const Digest self = made.interfaces[function.index];
    Digest outline = 0;
    Digest body = 0;
    if (program[function].hasBody) {
      const auto &[callees, mentions, throws] = program.outline(function);
      outline = digestOf(ofSet(callees), ofSet(mentions), throws);
      body = code.of(program.body(function));
    }
    made.outlines.push_back(digestOf("outline", self, outline));
    made.bodies.push_back(digestOf("body", self, body));
  }

  void addSource(FunctionId function) {
    Digest all = digestOf("source", made.names[function.index],
                          linked.signature(function));
    const auto add = [&](size_t index) {
      const auto &[file, line, column, text] = linked.excerpts[index];
      made.owners[index] = function;
      all = digestOf(all, line == 0 ? 0 : paths[file], line, column, text);
    };
    if (const uint32_t name = program[function].span.begin)
      add(name);
    const auto [first, last] = linked.functions[function.index].excerpts;
    llvm::for_each(llvm::seq(first, last), add);
    made.sources.push_back(all);
  }

  void addImages() {
    for (const size_t index : llvm::seq(linked.symbols.cells.size())) {
      const auto image = linked.images.find(CellId(index));
      made.images.push_back(
          digestOf("image", code.of(CellId(index)),
                   image == linked.images.end() ? 0 : code.of(image->second)));
    }
  }

  /// The engine has the ids of types as values, so here they do count.
  void addTypes() {
    for (const auto [index, entity] : llvm::enumerate(linked.symbols.types)) {
      Digest all = digestOf("type", index);
      for (const auto &entry : entity.entries) {
        const Renumbering &ids = entry.file->renumbering;
        const auto ofFunction = [&](uint32_t function) {
          return made.interfaces[ids.functions[function].index];
        };
        all = digestOf(all, entry->isPointer, entry->isNullPointer);
        for (const uint32_t handler : entry->caughtBy)
          all = digestOf(all, ids.types[handler].index);
        for (const auto &[method, overrider] : entry->virtualTable)
          all =
              digestOf(all, ofFunction(method), ofFunction(overrider.function),
                       overrider.receiverOffset);
      }
      made.types.push_back(all);
    }
  }

  Digests &made;
  LinkedProgram &linked;
  Program &program;
  std::unordered_map<Digest, unsigned> repeats;
  CodeDigester code;
  std::vector<Digest> paths;
  llvm::DenseMap<const void *, Digest> written, cycles;
};

Digests::Digests(LinkedProgram &linked, llvm::ArrayRef<CallGraph *> graphs) {
  Maker(*this, linked).run(graphs);
  for (const auto *kind :
       {&interfaces, &outlines, &bodies, &sources, &images, &types})
    llvm::append_range(sorted, *kind);
  typeCount = sorted.emplace_back(digestOf("types", types.size()));
  llvm::sort(sorted);
}

bool Digests::hasAll(llvm::ArrayRef<Digest> digests) const {
  return llvm::all_of(digests, [&](Digest digest) {
    return llvm::binary_search(sorted, digest);
  });
}

FunctionId Digests::functionNamed(Digest name) const {
  const auto found = byName.find(name);
  return found == byName.end() ? FunctionId() : found->second;
}

} // namespace pathverify
