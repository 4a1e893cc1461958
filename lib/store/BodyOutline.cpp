#include "store/BodyOutline.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

void forEachExpr(const Program &program, const Body &body,
                 llvm::function_ref<void(const Expr &)> visit) {
  const auto walk = [&](auto... roots) { (program.walk(roots, visit), ...); };
  for (const Node &node : body.nodes) {
    if (const auto *assign = node.as<Assign>()) {
      walk(assign->address, assign->value);
    } else if (const auto *assume = node.as<Assume>()) {
      walk(assume->condition);
    } else if (const auto *overwrite = node.as<Overwrite>()) {
      walk(overwrite->address, overwrite->source);
    } else if (const auto *call = node.as<Call>()) {
      walk(call->pointer, call->dynamicType);
      for (const Argument &argument : call->arguments)
        walk(argument.value);
    }
  }
}

Outline outlineOf(const Program &program, const Body &body) {
  Outline outline;
  for (const Node &node : body.nodes)
    if (const auto *call = node.as<Call>()) {
      for (const FunctionId callee : {call->callee, call->namedAs})
        if (callee)
          outline.callees.push_back(callee);
      llvm::append_range(outline.callees, call->candidates);
      llvm::append_range(outline.mentions, call->callbacks);
    }
  outline.throws = llvm::any_of(
      body.nodes, [](const Node &node) { return node.as<Throw>(); });
  forEachExpr(program, body, [&](const Expr &expr) {
    if (expr.op == Op::FunctionAddress)
      outline.mentions.push_back(expr.function());
  });
  sortAndDeduplicate(outline.callees);
  sortAndDeduplicate(outline.mentions);
  return outline;
}

void sortAndDeduplicate(std::vector<FunctionId> &functions) {
  llvm::sort(functions);
  functions.erase(llvm::unique(functions), functions.end());
}

} // namespace pathverify
