// Jumps to labels, which are completed once every label has its scope.
#include "extract/Lowering.h"

#include "extract/StatementWalk.h"
#include <fmt/format.h>

using namespace clang;

namespace pathverify {

void Lowering::jumpTo(const LabelDecl &label) {
  gotos.push_back({{graph.cursor(), scope}, &label});
  graph.stop();
}

ExprId Lowering::labelAddress(const LabelDecl &label) {
  return exprs.addressOf(
      unit.globals.unnamed(&label, label.getNameAsString(), context.CharTy));
}

void Lowering::computedGoto(const IndirectGotoStmt &jump) {
  const ExprId target = graph.pin(value(*jump.getTarget()));
  llvm::SmallSetVector<const LabelDecl *, 8> taken;
  walkStatements(decl, [&](const Stmt &part) {
    if (const auto *address = dyn_cast<AddrLabelExpr>(&part))
      taken.insert(address->getLabel());
  });
  const NodeId split = graph.add(Skip{});
  for (const LabelDecl *label : taken) {
    graph.moveTo(split);
    graph.add(Assume{exprs.binary(Op::Equal, target, labelAddress(*label))},
              spanOf(jump));
    jumpTo(*label);
  }
  graph.stop();
}

void Lowering::completeGotos() {
  for (const auto &[from, label] : gotos) {
    graph.moveTo(from.node);
    scope = from.scope;
    const Target to = labels.lookup(label);
    const Span span = graph.all()[from.node.index].span;
    if (to.node)
      jumpOut({to.node, commonScope(from.scope, to.scope)}, span);
    else
      graph.add(Unmodelled{"a jump into code that is not modelled"}, span);
  }
}

/// The compiler takes such a statement for a function of its inputs, and so may
/// run it once for two uses.
void Lowering::askAssembly(const GCCAsmStmt &assembly,
                           llvm::ArrayRef<Place> outputs) {
  llvm::SmallVector<ExprId, 4> inputs{exprs.offset(0)};
  for (const clang::Expr *input : assembly.inputs())
    inputs.push_back(graph.pin(value(*input)));
  const bool readsMemory =
      llvm::any_of(assembly.inputs(),
                   [](const clang::Expr *input) { return input->isGLValue(); });
  for (const auto [index, output] : llvm::enumerate(outputs)) {
    PendingCall pending =
        beginCall(unit.functions.marker(
                      {.name = fmt::format("asm {} {} {}", index, readsMemory,
                                           assembly.generateAsmString(context)),
                       .inSystemHeader = true,
                       .isPure = true,
                       .role = readsMemory ? Role::None : Role::Pure}),
                  spanOf(assembly));
    pending.resultType = layout.scalar(output.type);
    for (const ExprId input : inputs)
      pending.operands.push_back({{input}, {}});
    store(output, finishCall(std::move(pending), true), spanOf(assembly));
  }
}

void Lowering::assembly(const GCCAsmStmt &assembly) {
  const Span span = spanOf(assembly);
  bool writesMemory = false;
  for (unsigned index = 0; index < assembly.getNumClobbers(); ++index)
    writesMemory |= assembly.getClobber(index) == "memory";
  llvm::SmallVector<Place> written;
  for (const clang::Expr *output : assembly.outputs())
    written.push_back(place(*output->IgnoreParenNoopCasts(context)));
  const auto isScalar = [&](const clang::Expr *operand) {
    return operand->getType()->isPointerType() ||
           operand->getType()->isIntegerType();
  };
  if (!assembly.isVolatile() && !writesMemory && !written.empty() &&
      !assembly.isAsmGoto() && assembly.getNumPlusOperands() == 0 &&
      llvm::all_of(assembly.outputs(), isScalar) &&
      llvm::all_of(assembly.inputs(), isScalar))
    return askAssembly(assembly, written);
  for (const clang::Expr *input : assembly.inputs()) {
    if (writesMemory && input->isPRValue() && input->getType()->isPointerType())
      graph.add(Overwrite{value(*input)}, span);
    else
      discard(*input);
  }
  for (const Place &output : written)
    forget(output, span);
  for (const AddrLabelExpr *label : assembly.labels()) {
    const NodeId fallsThrough = graph.label();
    graph.fork(fallsThrough);
    jumpTo(*label->getLabel());
    graph.enter(fallsThrough);
  }
}

} // namespace pathverify
