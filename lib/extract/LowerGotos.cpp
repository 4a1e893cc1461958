// Jumps to labels, which are completed once every label has its scope.
#include "extract/Lowering.h"

#include "extract/StatementWalk.h"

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

void Lowering::assembly(const GCCAsmStmt &assembly) {
  const Span span = spanOf(assembly);
  bool writesMemory = false;
  for (unsigned index = 0; index < assembly.getNumClobbers(); ++index)
    writesMemory |= assembly.getClobber(index) == "memory";
  llvm::SmallVector<Place> written;
  for (const clang::Expr *output : assembly.outputs())
    written.push_back(place(*output->IgnoreParenNoopCasts(context)));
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
