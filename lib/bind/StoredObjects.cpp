#include "bind/StoredObjects.h"

#include "bind/BindingExprs.h"
#include "bind/Names.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace pathverify::binding {

static ExprId load(Program &program, ExprId address, CellId cell) {
  if (!cell || program[cell].type.bits == 0)
    return {};
  return program.intern(
      {Op::Load, program[cell].type, address, {}, cell.index});
}

static ExprId ofVariable(StringRef name, const ASTContext &context,
                         Program &program, Storage &storage) {
  const auto *variable = dyn_cast_or_null<VarDecl>(lookUp(name, context));
  // This keeps `printf` from being an event in every file.
  if (!variable || !variable->isReferenced())
    return {};
  const CellId cell = storage.cellOf(*variable);
  return load(
      program,
      program.intern(
          {Op::VariableAddress, ScalarType::pointer(), {}, {}, cell.index}),
      cell);
}

/// With no `name`, it is all that `holder` points to.
static ExprId ofField(StringRef name, const ParmVarDecl &holder,
                      unsigned argument, Program &program, Storage &storage) {
  const QualType pointee = holder.getType()->getPointeeType();
  BindingExprs build(program);
  if (name.empty() && !pointee.isNull() && pointee->isScalarType())
    return load(program, build.argument(argument, ScalarType::pointer()),
                storage.pointeeCell(pointee));
  const RecordDecl *record =
      pointee.isNull() ? nullptr : pointee->getAsRecordDecl();
  if (!record || !record->getDefinition() || record->isInvalidDecl())
    return {};
  const ASTContext &context = holder.getASTContext();
  for (const FieldDecl *field : record->getDefinition()->fields()) {
    if (field->getName() != name || field->isBitField() ||
        scalarTypeOf(field->getType(), context).bits == 0)
      continue;
    const auto bits = static_cast<int64_t>(context.getFieldOffset(field));
    return load(program,
                build.advance(build.argument(argument, ScalarType::pointer()),
                              context.toCharUnitsFromBits(bits).getQuantity()),
                storage.cellOf(*field));
  }
  return {};
}

ExprId storedObjectOf(const CallPattern &pattern, const FunctionDecl &callee,
                      const Signature &signature, Program &program,
                      Storage &storage) {
  const auto &[holder, name] = pattern.stored;
  if (pattern.stored.isAny())
    return BindingExprs(program).unknown(ScalarType::integer());
  if (holder.empty())
    return ofVariable(name, callee.getASTContext(), program, storage);
  for (const auto [written, declared, parameter] :
       llvm::zip(pattern.arguments, callee.parameters(), signature.parameters))
    if (written.name == holder)
      return ofField(name, *declared, parameter.argument, program, storage);
  return {};
}

} // namespace pathverify::binding
