// Conversions between a class and its bases.
#include "extract/Lowering.h"

#include "clang/AST/CXXInheritance.h"

using namespace clang;

namespace pathverify {

/// Where a virtual base lies depends on the most derived class.
ExprId Lowering::virtualBase(ExprId address, const CXXRecordDecl &base) {
  return exprs.opaque("virtual base " + base.getQualifiedNameAsString(),
                      ScalarType::pointer(), address);
}

ExprId Lowering::toBase(ExprId address, const CXXRecordDecl &derived,
                        const CXXBaseSpecifier &base) {
  const CXXRecordDecl &record = *base.getType()->getAsCXXRecordDecl();
  return base.isVirtual()
             ? virtualBase(address, record)
             : exprs.advance(address, layout.offset(derived, record));
}

static const CXXRecordDecl *classOf(QualType type) {
  return (type->isPointerType() ? type->getPointeeType() : type)
      ->getAsCXXRecordDecl();
}

static bool mayPassNull(const CastExpr &cast) {
  return cast.getType()->isPointerType() &&
         cast.getCastKind() != CK_UncheckedDerivedToBase &&
         !isa<CXXThisExpr>(cast.getSubExpr()->IgnoreParenImpCasts());
}

/// The cast looks into the object, which therefore has to be alive.
void Lowering::readMark(const CastExpr &cast, ExprId address) {
  const NodeId end = graph.label();
  if (mayPassNull(cast)) {
    const NodeId exists = graph.label();
    graph.branch(address, {exists}, {end});
    graph.enter(exists);
  }
  graph.assign(
      graph.temporary(Hierarchy::MarkType),
      exprs.load(address, unit.hierarchy.markCell(), Hierarchy::MarkType),
      spanOf(cast));
  graph.enter(end);
}

ExprId Lowering::convertClass(const CastExpr &cast, ExprId address) {
  const clang::Expr &operand = *cast.getSubExpr();
  const bool goesDown = cast.getCastKind() == CK_BaseToDerived;
  const CXXRecordDecl *derived =
      classOf(goesDown ? cast.getType() : operand.getType());
  if (llvm::any_of(cast.path(), std::mem_fn(&CXXBaseSpecifier::isVirtual)))
    readMark(cast, address = graph.pin(address));
  ExprId moved = goesDown ? exprs.null() : address;
  for (const CXXBaseSpecifier *base : cast.path()) {
    moved = toBase(moved, *derived, *base);
    derived = classOf(base->getType());
  }
  if (goesDown)
    moved = exprs.advance(address, -exprs.constantValue(moved).value_or(0));
  return mayPassNull(cast) && moved != address
             ? select(address, moved, exprs.null())
             : moved;
}

static bool isPublicBase(const CXXRecordDecl &base,
                         const CXXRecordDecl &derived) {
  CXXBasePaths paths;
  return !derived.isDerivedFrom(&base, paths) ||
         paths.front().Access == AS_public;
}

/// In a small hierarchy the object's mark decides, if it is a known one.
ExprId Lowering::downcastSucceeds(const CastExpr &cast, ExprId address,
                                  ExprId otherwise) {
  constexpr size_t MaxClasses = 16;
  const CXXRecordDecl *to = classOf(cast.getType())->getDefinition();
  const auto marks =
      unit.hierarchy.marksOf(*classOf(cast.getSubExpr()->getType()));
  if (marks.size() > MaxClasses ||
      !isPublicBase(*classOf(cast.getSubExpr()->getType()), *to))
    return otherwise;
  const CellId succeeds = graph.temporary(ScalarType::boolean());
  const ExprId found =
      exprs.load(address, unit.hierarchy.markCell(), Hierarchy::MarkType);
  const NodeId end = graph.label();
  const auto decide = [&](ExprId test, bool outcome) {
    const NodeId holds = graph.label();
    const NodeId fails = graph.label();
    graph.branch(test, {holds}, {fails});
    graph.enter(holds);
    graph.assign(succeeds, exprs.offset(outcome ? 1 : 0));
    graph.jump(end);
    graph.enter(fails);
  };
  decide(exprs.isFalse(address), false);
  for (const auto &[whole, mark] : marks)
    decide(exprs.binary(Op::Equal, found, mark.index),
           whole == to || whole->isDerivedFrom(to));
  graph.assign(succeeds, otherwise);
  graph.enter(end);
  return exprs.read(succeeds);
}

ExprId Lowering::dynamicCast(const CastExpr &cast, ExprId address) {
  const CXXRecordDecl *to = classOf(cast.getType());
  const std::string name = "dynamic_cast to " + cast.getType().getAsString();
  const auto offset = to ? unit.hierarchy.baseOffset(
                               *to, *classOf(cast.getSubExpr()->getType()))
                         : std::nullopt;
  address = graph.pin(address);
  readMark(cast, address);
  const ExprId moved = offset
                           ? exprs.advance(address, -*offset)
                           : exprs.opaque(name, ScalarType::pointer(), address);
  if (cast.isGLValue()) {
    finishCall(beginCall(unit.functions.marker({.name = "dynamic_cast",
                                                .inSystemHeader = true,
                                                .isPure = true,
                                                .mayThrow = true,
                                                .throwsByDesign = true}),
                         spanOf(cast)),
               false);
    return moved;
  }
  const ExprId succeeds = exprs.binary(
      Op::And, exprs.isTrue(address),
      exprs.opaque(name + " succeeds", ScalarType::boolean(), address));
  return select(offset ? downcastSucceeds(cast, address, succeeds) : succeeds,
                moved, exprs.null());
}

} // namespace pathverify
