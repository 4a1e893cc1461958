#include "link/Roots.h"

namespace pathverify {

llvm::SetVector<FunctionId> reachedFrom(Program &program,
                                        llvm::ArrayRef<FunctionId> starts) {
  llvm::SetVector<FunctionId> reached(starts.begin(), starts.end());
  for (size_t next = 0; next < reached.size(); ++next)
    if (const FunctionId function = reached[next]; program[function].hasBody) {
      reached.set_union(program.outline(function).callees);
      reached.set_union(program.outline(function).mentions);
    }
  return reached;
}

/// Both have bodies.
static bool isDefinedBefore(const LinkedProgram &linked, FunctionId first,
                            FunctionId second) {
  const auto &a = linked.symbols.functions[first.index].chosen();
  const auto &b = linked.symbols.functions[second.index].chosen();
  return std::tie(a.file, a.stored) < std::tie(b.file, b.stored);
}

/// Whether the linker has dropped the function, or merged it into its callers.
static bool isDiscarded(const Entity<StoredFunction>::Entry &function) {
  const std::optional<llvm::StringSet<>> &kept = function.file->input.kept;
  return kept && !function->symbol.empty() &&
         function->definedness >= Definedness::Weak &&
         !kept->contains(function->symbol);
}

std::vector<Root> findRoots(LinkedProgram &linked, const Selection &selection,
                            const Exposure &exposure) {
  std::vector<FunctionId> called, spare;
  for (const auto [index, function] : llvm::enumerate(linked.functions)) {
    const Entity<StoredFunction> &entity = linked.symbols.functions[index];
    const auto &chosen = entity.chosen();
    const FunctionId id(index);
    if (!function.file || linked.program[id].inSystemHeader ||
        selection.borrowed.contains(&function.file->input))
      continue;
    const bool isExposed =
        function.isCallable &&
        ((!exposure.isSealed() && chosen->symbol.empty()) ||
         llvm::any_of(entity.entries, [&](const auto &entry) {
           return exposure.isExposed(entry->symbol);
         }));
    if (chosen->isMain || function.isEntry ||
        entity.anySays(&StoredFunction::isHandedOut) ||
        (isExposed && !isDiscarded(chosen)))
      called.push_back(id);
    else if (function.isCallable && !isDiscarded(chosen) &&
             chosen->definedness >= Definedness::Weak)
      spare.push_back(id);
  }
  // What was linked and is never called must be there for someone else.
  const llvm::SetVector<FunctionId> reached =
      reachedFrom(linked.program, called);
  llvm::copy_if(spare, std::back_inserter(called),
                [&](FunctionId id) { return !reached.contains(id); });
  llvm::sort(called, [&](FunctionId first, FunctionId second) {
    return isDefinedBefore(linked, first, second);
  });

  std::vector<Root> roots;
  for (const FunctionId id : called)
    roots.push_back(
        {id, linked.symbols.functions[id.index].chosen()->isMain ? Root::Main
             : linked.functions[id.index].isEntry ? Root::Entry
                                                  : Root::Callable});
  return roots;
}

} // namespace pathverify
