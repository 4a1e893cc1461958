#include "bind/Capabilities.h"

#include "bind/ExprBuilder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Version.h"

using namespace clang;

namespace pathverify::binding {
namespace {

constexpr unsigned MaxPathLength = 32;

/// One attribute, under the modern one of its spellings.
struct Capability {
  std::string name;
  /// None stands for `this`.
  ArrayRef<clang::Expr *> objects;
  const clang::Expr *successValue = nullptr;
};

template <class Attribute>
Capability describe(StringRef verb, bool isShared, const Attribute &attribute) {
  Capability capability{verb.str() +
                            (isShared ? "_shared_capability" : "_capability"),
                        {attribute.args_begin(), attribute.args_end()}};
  if constexpr (requires { attribute.getSuccessValue(); })
    capability.successValue = attribute.getSuccessValue();
  return capability;
}

std::optional<Capability> capabilityOf(const Attr &attribute,
                                       const Patterns &patterns) {
  if (const auto *acquire = dyn_cast<AcquireCapabilityAttr>(&attribute))
    return describe("acquire", acquire->isShared(), *acquire);
  if (const auto *attempt = dyn_cast<TryAcquireCapabilityAttr>(&attribute))
    return describe("try_acquire", attempt->isShared(), *attempt);
  if (const auto *check = dyn_cast<AssertCapabilityAttr>(&attribute))
    return describe("assert", check->isShared(), *check);
  if (const auto *release = dyn_cast<ReleaseCapabilityAttr>(&attribute)) {
    const bool isGeneric =
        release->isGeneric() &&
        !patterns.attributes.find("release_generic_capability").empty();
    return describe(isGeneric ? "release_generic" : "release",
                    release->isShared(), *release);
  }
#if CLANG_VERSION_MAJOR < 21
  if (const auto *attempt = dyn_cast<ExclusiveTrylockFunctionAttr>(&attribute))
    return describe("try_acquire", false, *attempt);
  if (const auto *attempt = dyn_cast<SharedTrylockFunctionAttr>(&attribute))
    return describe("try_acquire", true, *attempt);
  if (const auto *check = dyn_cast<AssertExclusiveLockAttr>(&attribute))
    return describe("assert", false, *check);
  if (const auto *check = dyn_cast<AssertSharedLockAttr>(&attribute))
    return describe("assert", true, *check);
#endif
  return std::nullopt;
}

/// Elsewhere the body tells more than the attribute. And the attributes of a
/// guard speak of the guard, where they mean the lock that it was given.
bool isJudgedByAttributes(const FunctionDecl &decl) {
  const auto *owner = dyn_cast<CXXRecordDecl>(decl.getDeclContext());
  if (owner && owner->hasAttr<ScopedLockableAttr>())
    return false;
  if (owner && owner->hasAttr<CapabilityAttr>())
    return true;
  const FunctionDecl *pattern = decl.getTemplateInstantiationPattern();
  return !(pattern ? pattern : &decl)->isDefined();
}

/// The addresses that attribute arguments stand for. None for one that must be
/// read from a field or a global, since only the extractor knows their cells.
class AddressReader {
public:
  AddressReader(const ASTContext &context, const Signature &signature,
                ExprBuilder &build)
      : context(context), signature(signature), build(build) {}

  ExprId receiver() {
    return signature.receiver
               ? build.argument(*signature.receiver, ScalarType::pointer())
               : ExprId();
  }

  ExprId object(const clang::Expr &written) {
    const clang::Expr &expr = *written.IgnoreParenImpCasts();
    if (++steps > MaxPathLength || expr.isInstantiationDependent())
      return {};
    return expr.getType()->isPointerType() ? pointer(expr) : place(expr);
  }

private:
  ExprId parameter(const clang::Expr &expr, bool isReference) {
    const auto *name = dyn_cast<DeclRefExpr>(&expr);
    const auto *decl = name ? dyn_cast<ParmVarDecl>(name->getDecl()) : nullptr;
    if (!decl || decl->getType()->isReferenceType() != isReference ||
        decl->getFunctionScopeIndex() >= signature.parameters.size())
      return {};
    return build.argument(
        signature.parameters[decl->getFunctionScopeIndex()].argument,
        ScalarType::pointer());
  }

  ExprId pointer(const clang::Expr &expr) {
    if (isa<CXXThisExpr>(expr))
      return receiver();
    const auto *unary = dyn_cast<UnaryOperator>(&expr);
    if (unary && unary->getOpcode() == UO_AddrOf)
      return place(*unary->getSubExpr()->IgnoreParenImpCasts());
    return parameter(expr, false);
  }

  ExprId place(const clang::Expr &expr) {
    const auto *unary = dyn_cast<UnaryOperator>(&expr);
    if (unary && unary->getOpcode() == UO_Deref)
      return object(*unary->getSubExpr());
    const auto *member = dyn_cast<MemberExpr>(&expr);
    return member ? field(*member) : parameter(expr, true);
  }

  ExprId field(const MemberExpr &member) {
    const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
    if (!field || field->getType()->isReferenceType() ||
        field->getParent()->isInvalidDecl())
      return {};
    QualType written = member.getBase()->IgnoreParenImpCasts()->getType();
    if (member.isArrow())
      written = written->getPointeeType();
    const ExprId base = object(*member.getBase());
    if (!base || written.isNull())
      return {};
    int64_t offset = context
                         .toCharUnitsFromBits(static_cast<int64_t>(
                             context.getFieldOffset(field)))
                         .getQuantity();
    if (const CXXRecordDecl *derived = written->getAsCXXRecordDecl())
      offset +=
          offsetOfBase(*derived, *cast<CXXRecordDecl>(field->getParent()));
    return build.advance(base, offset);
  }

  const ASTContext &context;
  const Signature &signature;
  ExprBuilder &build;
  unsigned steps = 0;
};

llvm::SmallVector<ExprId, 2> objectsOf(const Capability &capability,
                                       const ASTContext &context,
                                       const Signature &signature,
                                       ExprBuilder &build) {
  llvm::SmallVector<ExprId, 2> objects;
  if (capability.objects.empty())
    objects.push_back(AddressReader(context, signature, build).receiver());
  for (const clang::Expr *written : capability.objects)
    objects.push_back(
        AddressReader(context, signature, build).object(*written));
  llvm::erase(objects, ExprId());
  return objects;
}

ExprId successOf(const clang::Expr &value, const ASTContext &context,
                 const Signature &signature, ExprBuilder &build) {
  const std::optional<Constant> success = constantOf(value, context);
  if (!success || signature.result.bits == 0)
    return build.unknown(ScalarType::boolean());
  const ExprId result = build.result(signature.result);
  return success->value != 0 ? build.isTrue(result) : build.isFalse(result);
}

} // namespace

bool hasCapabilityEvents(const FunctionDecl &decl, const Patterns &patterns) {
  return llvm::any_of(decl.getMostRecentDecl()->attrs(),
                      [&](const Attr *attribute) {
                        const auto found = capabilityOf(*attribute, patterns);
                        return found &&
                               !patterns.attributes.find(found->name).empty();
                      }) &&
         isJudgedByAttributes(decl);
}

void bindCapabilities(const FunctionDecl &decl, const Signature &signature,
                      const Patterns &patterns, PatternBinder &binder,
                      Program &program, std::vector<Binding> &bindings) {
  if (!hasCapabilityEvents(decl, patterns))
    return;
  const ASTContext &context = decl.getASTContext();
  ExprBuilder build(program);
  std::vector<Binding> added;
  for (const Attr *attribute : decl.getMostRecentDecl()->attrs()) {
    const auto capability = capabilityOf(*attribute, patterns);
    if (!capability)
      continue;
    const ExprId success =
        capability->successValue
            ? successOf(*capability->successValue, context, signature, build)
            : ExprId();
    for (const ExprId object :
         objectsOf(*capability, context, signature, build))
      for (const Clause &clause : patterns.attributes.find(capability->name))
        binder.bindAttribute(clause, signature, object, success, added);
  }
  llvm::erase_if(added, [&](const Binding &binding) {
    return llvm::any_of(bindings, [&](const Binding &named) {
      return named.protocol == binding.protocol;
    });
  });
  llvm::append_range(bindings, added);
}

} // namespace pathverify::binding
