#include "unfold/Outsiders.h"

namespace pathverify::threads {

static llvm::SetVector<FunctionId>
reachedFrom(Program &program, llvm::ArrayRef<FunctionId> roots,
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

llvm::ArrayRef<FunctionId> Outsiders::all() {
  if (roots)
    return *roots;
  std::vector<FunctionId> callable;
  for (const Root &root : program.roots)
    callable.push_back(root.function);
  llvm::DenseSet<FunctionId> mentioned;
  reachedFrom(program, callable, mentioned);
  roots.emplace();
  for (const Root &root : program.roots)
    if (root.kind == Root::Callable && !slice.contains(root.function) &&
        !mentioned.contains(root.function))
      roots->push_back(root.function);
  return *roots;
}

bool Outsiders::mayWrite(FunctionId function, CellId cell) {
  return slice.calls.isSearched(function) &&
         slice.calls.writes(function).mayChange(program, cell);
}

bool Outsiders::write(CellId cell) {
  return slice.callsUnseenUserCode && llvm::any_of(all(), [&](FunctionId root) {
           return mayWrite(root, cell);
         });
}

bool Outsiders::writeForCaller(CellId cell) {
  return llvm::any_of(program.roots, [&](const Root &root) {
    return root.kind == Root::Callable && root.function != this->root &&
           mayWrite(root.function, cell);
  });
}

/// The globals and fields that the node names.
static void addCellsNamed(Program &program, const Node &node,
                          llvm::DenseSet<CellId> &cells) {
  for (const ExprId operand : operandsOf(node))
    program.walk(operand, [&](const Expr &part) {
      if ((part.op == Op::Load || part.op == Op::VariableAddress) &&
          llvm::is_contained({Cell::Global, Cell::Field},
                             program[part.cell()].kind))
        cells.insert(part.cell());
    });
}

bool Outsiders::signal(CellId holder) {
  const auto signals = [&](FunctionId function) {
    return function &&
           llvm::any_of(program[function].operations, [](const Binding &each) {
             return each.operation() == Sync::Post ||
                    each.operation() == Sync::CountDown;
           });
  };
  if (!signalled) {
    signalled.emplace();
    llvm::DenseSet<FunctionId> mentioned;
    for (const FunctionId function : reachedFrom(program, all(), mentioned))
      if (program[function].hasBody && !program[function].inSystemHeader &&
          !slice.contains(function) &&
          llvm::any_of(program.outline(function).callees, signals))
        for (const Node &node : program.body(function).nodes)
          addCellsNamed(program, node, *signalled);
  }
  return signalled->contains(holder);
}

} // namespace pathverify::threads
