#include "link/SymbolTable.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/xxhash.h"

namespace pathverify {
namespace {

class Resolver {
public:
  explicit Resolver(llvm::MutableArrayRef<LinkedFile> files) : files(files) {
    for (const LinkedFile &file : files)
      if (file.input.isLinked()) {
        noteHidden(file, file.model.functions);
        noteHidden(file, file.model.cells);
      }
  }

  llvm::Expected<SymbolTable> run() {
    gather(&FileModel::functions, table.functions, &Renumbering::functions);
    gather(&FileModel::cells, table.cells, &Renumbering::cells);
    gather(&FileModel::types, table.types, &Renumbering::types);
    gather(&FileModel::holders, table.holders, &Renumbering::holders,
           table.functions.size());
    numberOpaqueFunctions();
    if (llvm::Error error =
            llvm::joinErrors(choose(table.functions), choose(table.cells)))
      return error;
    followAliases();
    return std::move(table);
  }

private:
  /// What a linked binary defines and does not export is its own.
  template <class Stored>
  void noteHidden(const LinkedFile &file, const std::vector<Stored> &all) {
    for (const Stored &stored : all)
      if (stored.definedness >= Definedness::Weak &&
          !file.input.exported.contains(stored.symbol))
        hidden[&file.input].insert(stored.symbol);
  }

  std::string scoped(const LinkedFile &file, const std::string &symbol) {
    return hidden[&file.input].contains(symbol) ? file.input.name + " " + symbol
                                                : symbol;
  }

  std::string keyOf(const LinkedFile &file, const StoredFunction &function) {
    return scoped(file, function.symbol);
  }
  std::string keyOf(const LinkedFile &file, const StoredCell &stored) {
    const Cell &cell = stored.cell;
    return cell.kind == Cell::Global ? scoped(file, stored.symbol)
                                     : stored.symbol + "." + cell.name + "." +
                                           std::to_string(cell.type.packed());
  }
  static std::string keyOf(const LinkedFile &, const StoredType &type) {
    return type.symbol;
  }
  std::string keyOf(const LinkedFile &file, const StoredHolder &holder) {
    return scoped(file, holder.symbol) +
           (holder.parameter ? "#" + std::to_string(*holder.parameter) : "");
  }

  template <class Stored, class Index>
  void gather(std::vector<Stored> FileModel::*all,
              std::vector<Entity<Stored>> &entities,
              std::vector<Index> Renumbering::*ids, size_t firstId = 0) {
    llvm::StringMap<size_t> known;
    for (LinkedFile &file : files)
      for (const Stored &stored : file.model.*all) {
        const size_t index =
            stored.symbol.empty()
                ? entities.size()
                : known.try_emplace(keyOf(file, stored), entities.size())
                      .first->second;
        if (index == entities.size())
          entities.emplace_back();
        entities[index].entries.push_back({&file, &stored});
        (file.renumbering.*ids).emplace_back(firstId + index);
      }
  }

  /// By their names alone, so that an edit of one file changes no other's.
  void numberOpaqueFunctions() {
    for (LinkedFile &file : files)
      for (const std::string &name : file.model.opaqueNames)
        file.renumbering.opaqueNumbers.push_back(
            static_cast<int64_t>(llvm::xxh3_64bits(name) >> 1U));
  }

  template <class Stored>
  static llvm::Error choose(std::vector<Entity<Stored>> &entities) {
    for (Entity<Stored> &entity : entities) {
      auto &best = entity.entries.front();
      for (auto &other : llvm::drop_begin(entity.entries)) {
        // At run time the first binary that has a symbol gives it.
        const bool comesLater = other.file->input.isLinked() &&
                                &other.file->input != &best.file->input &&
                                best->definedness >= Definedness::Weak;
        if (comesLater)
          continue;
        if (other->definedness > best->definedness)
          std::swap(best, other);
        else if (other->definedness == Definedness::Strong &&
                 &other.file->input != &best.file->input)
          return llvm::createStringError(
              "'" + llvm::demangle(best->symbol) + "' is defined in both '" +
              best.file->input.name + "' and '" + other.file->input.name + "'");
      }
    }
    return llvm::Error::success();
  }

  /// Every use of an alias comes to mean its target.
  void followAliases() {
    llvm::DenseMap<FunctionId, FunctionId> targets;
    for (auto [index, alias] : llvm::enumerate(table.functions)) {
      const auto chosen = alias.chosen();
      const FunctionId target =
          chosen->aliasOf ? chosen.file->renumbering.functions[*chosen->aliasOf]
                          : FunctionId();
      if (!target || table.functions[target.index].chosen()->aliasOf)
        continue;
      targets[FunctionId(index)] = target;
      llvm::append_range(table.functions[target.index].entries, alias.entries);
    }
    for (LinkedFile &file : files)
      for (FunctionId &function : file.renumbering.functions)
        if (const FunctionId target = targets.lookup(function))
          function = target;
  }

  llvm::MutableArrayRef<LinkedFile> files;
  llvm::DenseMap<const Input *, llvm::StringSet<>> hidden;
  SymbolTable table;
};

} // namespace

llvm::Expected<SymbolTable>
resolveSymbols(llvm::MutableArrayRef<LinkedFile> files) {
  return Resolver(files).run();
}

} // namespace pathverify
