// What functions outside the slice may do to it.
#include "unfold/Slice.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

llvm::SetVector<FunctionId>
Slice::reachedFrom(llvm::ArrayRef<FunctionId> roots,
                   llvm::DenseSet<FunctionId> &mentioned) {
  llvm::SetVector<FunctionId> found(roots.begin(), roots.end());
  for (size_t next = 0; next < found.size(); ++next) {
    const Function &function = program[found[next]];
    if (!function.hasBody || function.inSystemHeader)
      continue;
    const Outline &outline = program.outline(found[next]);
    found.insert(outline.callees.begin(), outline.callees.end());
    found.insert(outline.mentions.begin(), outline.mentions.end());
    mentioned.insert(outline.mentions.begin(), outline.mentions.end());
  }
  return found;
}

llvm::ArrayRef<FunctionId> Slice::outsiders() {
  if (outsideRoots)
    return *outsideRoots;
  std::vector<FunctionId> all;
  for (const Root &root : program.roots)
    all.push_back(root.function);
  llvm::DenseSet<FunctionId> mentioned;
  reachedFrom(all, mentioned);
  outsideRoots.emplace();
  for (const Root &root : program.roots)
    if (root.kind == Root::Callable && !members.contains(root.function) &&
        !mentioned.contains(root.function))
      outsideRoots->push_back(root.function);
  return *outsideRoots;
}

Slice::Hidden Slice::hiddenIn(FunctionId id) {
  const auto [entry, isNew] = hidden.try_emplace(id, Hidden::Nothing);
  if (!isNew || !program[id].hasBody)
    return entry->second;
  if (calls.leadsToEvents(id) && !program[id].isNamedBy(property))
    return entry->second = Hidden::Acts;
  llvm::SetVector<FunctionId> found;
  found.insert(id);
  for (size_t next = 0; next < found.size(); ++next) {
    const Function &function = program[found[next]];
    for (const Binding &each : function.operations)
      if (llvm::is_contained({Sync::Post, Sync::CountDown, Sync::Fulfil},
                             each.operation()))
        entry->second = Hidden::Acts;
      else if (each.operation() == Sync::Join)
        entry->second = std::max(entry->second, Hidden::Waits);
    if (function.hasBody && (next == 0 || function.operations.empty()))
      for (const FunctionId callee : program.outline(found[next]).callees)
        found.insert(callee);
  }
  return entry->second;
}

std::vector<FunctionId> Slice::strayMentions() const {
  llvm::DenseSet<FunctionId> placed;
  for (const FunctionId function : llvm::make_first_range(members))
    for (const Node &node : program.body(function).nodes)
      if (const auto *call = node.as<Call>()) {
        placed.insert(call->callbacks.begin(), call->callbacks.end());
        placed.insert(call->candidates.begin(), call->candidates.end());
      }
  std::vector<FunctionId> strays;
  llvm::copy_if(mentions, std::back_inserter(strays), [&](FunctionId function) {
    return !placed.contains(function) && !program[function].inSystemHeader;
  });
  return strays;
}

bool Slice::mayWrite(FunctionId function, CellId cell) {
  return calls.isSearched(function) &&
         calls.writes(function).mayChange(program, cell);
}

bool Slice::isWrittenByOutsiders(CellId cell) {
  return callsUnseenUserCode && llvm::any_of(outsiders(), [&](FunctionId root) {
           return mayWrite(root, cell);
         });
}

bool Slice::isWrittenByOtherRoots(CellId cell) {
  return llvm::any_of(program.roots, [&](const Root &root) {
    return root.kind == Root::Callable &&
           root.function != members.front().first &&
           mayWrite(root.function, cell);
  });
}

/// The globals and fields that the node names.
void Slice::addCellsNamed(const Node &node,
                          llvm::DenseSet<CellId> &cells) const {
  for (const ExprId operand : operandsOf(node))
    program.walk(operand, [&](const Expr &part) {
      if ((part.op == Op::Load || part.op == Op::VariableAddress) &&
          llvm::is_contained({Cell::Global, Cell::Field},
                             program[part.cell()].kind))
        cells.insert(part.cell());
    });
}

bool Slice::isSignalledByOutsiders(CellId holder) {
  const auto signals = [&](FunctionId function) {
    return function &&
           llvm::any_of(program[function].operations, [](const Binding &each) {
             return each.operation() == Sync::Post ||
                    each.operation() == Sync::CountDown;
           });
  };
  if (!signalledOutside) {
    signalledOutside.emplace();
    llvm::DenseSet<FunctionId> mentioned;
    for (const FunctionId function : reachedFrom(outsiders(), mentioned))
      if (program[function].hasBody && !program[function].inSystemHeader &&
          !members.contains(function) &&
          llvm::any_of(program.outline(function).callees, signals))
        for (const Node &node : program.body(function).nodes)
          addCellsNamed(node, *signalledOutside);
  }
  return signalledOutside->contains(holder);
}

} // namespace pathverify::threads
