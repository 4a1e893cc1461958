#include "link/LinkedProgram.h"

#include "link/IndirectCalls.h"
#include "link/Roots.h"
#include "link/SharedTraits.h"
#include "report/FileNames.h"
#include "store/BodyOutline.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {

std::string pathOf(const LinkedFile &file, llvm::StringRef written) {
  return file.hasFolder ? pathFrom(file.model.directory, written)
                        : written.str();
}

class LinkedProgram::Linker {
public:
  Linker(LinkedProgram &linked, const Selection &selection,
         const LinkOptions &options)
      : linked(linked), program(linked.program), symbols(linked.symbols),
        selection(selection), options(options),
        exposure(selection, options.lacksFiles) {}

  llvm::Error run() {
    addFiles();
    if (llvm::Error error = loadProgramRules(linked.files, options.addedRules)
                                .moveInto(linked.rules))
      return error;
    if (llvm::Error error = resolveSymbols(linked.files).moveInto(symbols))
      return error;
    spreadTraits(symbols, linked.files);
    addOpaqueNames();
    addCells();
    if (llvm::Error error = addFunctions())
      return error;
    addPhase(StartupSymbol, &StoredFunction::isStartup);
    addPhase(ShutdownSymbol, &StoredFunction::isShutdown);
    if (!corrupt)
      addBodies();
    addImages();
    if (corrupt)
      return llvm::createStringError("cannot read '" + corrupt->input.name +
                                     "': its model is corrupt");
    forgetWhatStartupChanges();
    addPointeeCells();
    program.roots = findRoots(linked, selection, exposure);
    return llvm::Error::success();
  }

private:
  void addFiles() {
    llvm::StringMap<uint32_t> indices;
    for (const Input *input : selection.inputs)
      for (const FileModel &model : input->models) {
        linked.files.push_back(
            {*input, model,
             llvm::sys::fs::exists(pathFrom(model.directory, model.source))});
        std::tie(program.pointerBits, program.isBigEndian) =
            std::tie(model.pointerBits, model.isBigEndian);
        for (const std::string &file : model.files) {
          const auto [entry, isNew] = indices.try_emplace(
              pathOf(linked.files.back(), file), linked.paths.size());
          if (isNew)
            linked.paths.push_back(entry->first().str());
          linked.files.back().renumbering.files.push_back(entry->second);
        }
      }
  }

  template <class Value>
  bool read(const Code &code, const LinkedFile &file, Value &value,
            FunctionId owner = {}) {
    const bool isWhole = decode(
        code,
        {program, linked.excerpts, file.renumbering, file.model.version, owner},
        value);
    corrupt = isWhole ? corrupt : &file;
    return isWhole;
  }

  void addCells() {
    for (const Entity<StoredCell> &entity : symbols.cells) {
      Cell cell = entity.chosen()->cell;
      // Without the definition, any declaration may be the one that is right.
      if (entity.chosen()->definedness == Definedness::Undefined)
        for (const auto &entry : entity.entries)
          cell.isConstant &= entry->cell.isConstant;
      cell.isExported &=
          entity.chosen()->definedness == Definedness::Undefined ||
          exposure.isExposed(entity.chosen()->symbol);
      // Version 1 does not say where a field is declared.
      if (cell.kind == Cell::Field)
        cell.isExported = llvm::any_of(entity.entries, [](const auto &entry) {
          return entry->cell.isExported || entry.file->model.version < 2;
        });
      program.add(std::move(cell));
    }
  }

  void addOpaqueNames() {
    for (const LinkedFile &file : linked.files)
      for (const auto [number, name] :
           llvm::zip(file.renumbering.opaqueNumbers, file.model.opaqueNames))
        program.opaqueNames.try_emplace(number, name);
  }

  /// The engine would add these when it first needs them.
  void addPointeeCells() {
    for (uint8_t bits = 0; bits <= ScalarType::pointer().bits; ++bits)
      for (const bool isPointer : {false, true})
        program.pointeeCell({.bits = bits, .isPointer = isPointer});
  }

  /// What any declaration promises holds of the function.
  static void addPromises(Function &function, const Function &declared) {
    function.isPure |= declared.isPure;
    function.throwsByDesign |= declared.throwsByDesign;
    if (function.role == Role::None)
      function.role = declared.role;
    if (!function.hasBody) {
      function.mayThrow |= declared.mayThrow;
      function.isLeaf &= declared.isLeaf;
    }
  }

  Function join(const Entity<StoredFunction> &entity, LateBinder &binder) {
    llvm::SmallVector<Function, 1> declared;
    for (const auto &entry : entity.entries)
      read(entry->declaration, *entry.file,
           declared.emplace_back(entry->function));
    Function function = declared.front();
    function.hasBody &= entity.chosen()->definedness == Definedness::Strong ||
                        !exposure.isDefinedUnseen(entity.chosen()->symbol);
    for (const Function &each : declared)
      addPromises(function, each);
    if (!corrupt)
      binder.bind(entity, declared, function);
    return function;
  }

  llvm::Error addFunctions() {
    LateBinder binder(linked.files, linked.rules, program);
    for (const Entity<StoredFunction> &entity : symbols.functions) {
      const bool hasBody = program[program.add(join(entity, binder))].hasBody;
      const bool isNamedByAlias =
          llvm::any_of(entity.entries, [](const auto &entry) {
            return entry->aliasOf && !entry->symbol.empty();
          });
      linked.functions.push_back(
          {.file = hasBody ? entity.chosen().file : nullptr,
           .isEntry = binder.isEntry(entity),
           .isCallable =
               isNamedByAlias || entity.anySays(&StoredFunction::isCallable)});
    }
    linked.blindSpots = binder.blindSpots();
    linked.patternUses = binder.patternUses();
    return binder.takeErrors();
  }

  /// Files start up in the order of linking, and shut down in reverse.
  void addPhase(llvm::StringRef symbol, bool StoredFunction::*isPart) {
    FunctionId phase;
    std::vector<FunctionId> parts;
    for (const auto [index, entity] : llvm::enumerate(symbols.functions))
      if (entity.chosen()->symbol == symbol)
        phase = FunctionId(index);
      else if (entity.anySays(isPart))
        parts.emplace_back(index);
    if (!phase)
      return;
    if (symbol == ShutdownSymbol)
      std::ranges::reverse(parts);
    std::vector<Node> &nodes = (linked.decoded = {}).body.nodes;
    nodes.push_back({Skip{}, {}, {NodeId(1)}});
    for (const FunctionId part : parts)
      nodes.push_back({Call{.callee = part}, {}, {NodeId(nodes.size() + 1)}});
    nodes.push_back({Exit{}});
    program[phase].hasBody = true;
    program.outline(phase);
    program.body(phase);
  }

  void addBodies() {
    IndirectCalls indirect(symbols, exposure, program);
    for (auto [index, function] : llvm::enumerate(linked.functions)) {
      const FunctionId id(index);
      Definition &definition = linked.decoded = {};
      const size_t firstExcerpt = linked.excerpts.size();
      if (!function.file || !read(symbols.functions[index].chosen()->definition,
                                  *function.file, definition, id))
        continue;
      function.excerpts = {firstExcerpt, linked.excerpts.size()};
      for (Node &node : definition.body.nodes)
        if (auto *call = std::get_if<Call>(&node.action)) {
          function.assumesNoOtherCode |= indirect.resolve(*call);
          // The caller's file may not have known.
          if (call->callee && !call->dynamicType &&
              program[call->callee].role == Role::NoReturn)
            node.successors.clear();
        }
      indirect.resolve(definition.hidden);
      program.outline(id);
      program.body(id);
    }
  }

  void addImages() {
    for (const auto [index, entity] : llvm::enumerate(symbols.cells))
      if (entity.chosen()->definedness != Definedness::Undefined &&
          !entity.anySays(&StoredCell::changesBeforeMain))
        read(entity.chosen()->image, *entity.chosen().file,
             linked.images[CellId(index)]);
  }

  /// Each file has done so for the functions that it defines itself.
  void forgetWhatStartupChanges() {
    std::vector<FunctionId> starts;
    for (const auto [index, entity] : llvm::enumerate(symbols.functions))
      if (entity.anySays(&StoredFunction::runsBeforeMain))
        starts.emplace_back(index);
    for (const FunctionId function : reachedFrom(program, starts)) {
      if (!program[function].hasBody)
        continue;
      forEachExpr(program, program.body(function), [&](const Expr &expr) {
        if (expr.op == Op::VariableAddress &&
            !program[expr.cell()].isConstant && !program[expr.cell()].isHidden)
          linked.images.erase(expr.cell());
      });
    }
  }

  LinkedProgram &linked;
  Program &program;
  SymbolTable &symbols;
  const Selection &selection;
  const LinkOptions &options;
  Exposure exposure;
  /// One whose code could not be decoded.
  const LinkedFile *corrupt = nullptr;
};

llvm::Expected<std::unique_ptr<LinkedProgram>>
LinkedProgram::link(const Selection &selection, const LinkOptions &options) {
  auto linked = std::make_unique<LinkedProgram>();
  linked->selection = selection;
  if (llvm::Error error = Linker(*linked, selection, options).run())
    return error;
  return linked;
}

Outline LinkedProgram::outline(FunctionId /*function*/) {
  Outline outline = outlineOf(program, decoded.body);
  llvm::append_range(outline.callees, decoded.hidden.callees);
  llvm::append_range(outline.mentions, decoded.hidden.mentions);
  sortAndDeduplicate(outline.callees);
  sortAndDeduplicate(outline.mentions);
  return outline;
}

Body LinkedProgram::body(FunctionId /*function*/) {
  return std::move(decoded.body);
}

ExprId LinkedProgram::initialValue(CellId global, int64_t offset,
                                   ScalarType type) {
  const auto found = images.find(global);
  if (found == images.end() || offset < 0)
    return {};
  const Image &image = found->second;
  for (const Image::Scalar &scalar : image.scalars)
    if (scalar.offset == offset && program[scalar.value].type.bits == type.bits)
      return scalar.value;
  return image.filling;
}

Dispatch LinkedProgram::dispatch(FunctionId method, TypeId dynamicType) {
  if (dynamicType.index < symbols.types.size())
    for (const auto &entry : symbols.types[dynamicType.index].entries)
      for (const StoredType::Slot &slot : entry->virtualTable)
        if (const auto &ids = entry.file->renumbering.functions;
            ids[slot.method] == method)
          return {ids[slot.overrider.function], slot.overrider.receiverOffset};
  return {};
}

bool LinkedProgram::catches(TypeId handler, TypeId thrown) {
  const Entity<StoredType> &given = symbols.types[thrown.index];
  return handler == thrown ||
         (given.chosen()->isNullPointer &&
          symbols.types[handler.index].chosen()->isPointer) ||
         llvm::any_of(given.entries, [&](const auto &entry) {
           return llvm::any_of(entry->caughtBy, [&](uint32_t type) {
             return entry.file->renumbering.types[type] == handler;
           });
         });
}

Position LinkedProgram::position(Span span) {
  const Excerpt &excerpt = excerpts[span.begin];
  if (excerpt.line == 0)
    return {};
  return {paths[excerpt.file], excerpt.line, excerpt.column};
}

std::string LinkedProgram::text(Span span) {
  return excerpts[span.begin].text.str();
}

std::string LinkedProgram::signature(FunctionId function) {
  return symbols.functions[function.index].chosen()->signature;
}

} // namespace pathverify
