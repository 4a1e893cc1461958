#include "bind/Capabilities.h"

#include "bind/AddressReader.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Version.h"

using namespace clang;

namespace pathverify::binding {
namespace {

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

/// A guard releases its lock in whichever way it took it.
std::optional<Capability> capabilityOf(const Attr &attribute,
                                       bool isOfGuard = false) {
  if (const auto *acquire = dyn_cast<AcquireCapabilityAttr>(&attribute))
    return describe("acquire", acquire->isShared(), *acquire);
  if (const auto *attempt = dyn_cast<TryAcquireCapabilityAttr>(&attribute))
    return describe("try_acquire", attempt->isShared(), *attempt);
  if (const auto *check = dyn_cast<AssertCapabilityAttr>(&attribute))
    return describe("assert", check->isShared(), *check);
  if (const auto *release = dyn_cast<ReleaseCapabilityAttr>(&attribute)) {
    const bool isGeneric =
        release->isGeneric() || (isOfGuard && !release->isShared());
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

/// Rules that have no pattern for a generic release take it for a plain one.
llvm::SmallVector<Clause, 2> clausesOf(const Capability &capability,
                                       const Patterns &patterns) {
  auto clauses = patterns.attributes.find(capability.name);
  if (capability.name != "release_generic_capability")
    return clauses;
  const auto generic = clauses;
  for (const Clause &plain : patterns.attributes.find("release_capability"))
    if (llvm::none_of(generic, [&](const Clause &other) {
          return other.protocol == plain.protocol;
        }))
      clauses.push_back(plain);
  return clauses;
}

bool isVisible(const FunctionDecl &decl) {
  const FunctionDecl *pattern = decl.getTemplateInstantiationPattern();
  return (pattern ? pattern : &decl)->isDefined();
}

/// Elsewhere the body tells more than the attribute.
bool isJudgedByAttributes(const FunctionDecl &decl) {
  const auto *owner = dyn_cast<CXXRecordDecl>(decl.getDeclContext());
  if (owner && owner->hasAttr<ScopedLockableAttr>())
    return belongsToUnseenGuard(decl);
  return (owner && owner->hasAttr<CapabilityAttr>()) || !isVisible(decl);
}

/// The made-up fields in which a guard remembers its lock. They lie far past
/// its end, where they overlap nothing.
struct GuardFields {
  GuardFields(ExprId guard, BindingExprs &build, Storage &storage)
      : lockAddress(build.advance(guard, int64_t{1} << 40)),
        ownsAddress(build.advance(guard, int64_t{1} << 41)),
        lock(storage.hiddenField("lock", ScalarType::pointer())),
        owns(storage.hiddenField("owns lock", ScalarType::boolean())) {}

  ExprId lockAddress, ownsAddress;
  CellId lock, owns;
};

/// The lock that the constructor of a guard takes, adopts or defers.
ArrayRef<clang::Expr *> locksGivenTo(const FunctionDecl &constructor) {
  for (const Attr *attribute : constructor.getMostRecentDecl()->attrs()) {
    if (const auto capability = capabilityOf(*attribute))
      return capability->objects;
    if (const auto *adopts = dyn_cast<RequiresCapabilityAttr>(attribute))
      return {adopts->args_begin(), adopts->args_end()};
    if (const auto *defers = dyn_cast<LocksExcludedAttr>(attribute))
      return {defers->args_begin(), defers->args_end()};
  }
  return {};
}

ExprId successOf(const clang::Expr &value, const ASTContext &context,
                 const Signature &signature, BindingExprs &build) {
  const std::optional<Constant> success = constantOf(value, context);
  if (!success || signature.result.bits == 0)
    return build.unknown(ScalarType::boolean());
  const ExprId result = build.result(signature.result);
  return success->value != 0 ? build.isTrue(result) : build.isFalse(result);
}

} // namespace

bool belongsToUnseenGuard(const FunctionDecl &decl) {
  const auto *method = dyn_cast<CXXMethodDecl>(&decl);
  return method && method->isInstance() &&
         method->getParent()->hasAttr<ScopedLockableAttr>() &&
         llvm::any_of(method->getParent()->methods(),
                      [](const CXXMethodDecl *one) {
                        return (one->hasAttr<AcquireCapabilityAttr>() ||
                                one->hasAttr<ReleaseCapabilityAttr>()) &&
                               !isVisible(*one);
                      });
}

GuardEffects guardEffectsOf(const FunctionDecl &decl,
                            const Signature &signature, Program &program,
                            Storage &storage) {
  const ASTContext &context = decl.getASTContext();
  BindingExprs build(program);
  AddressReader addresses(context, signature, program, storage);
  const GuardFields fields(addresses.receiver(), build, storage);
  std::vector<Assign> writes;
  const auto owns = [&](ExprId value) {
    writes.push_back({fields.ownsAddress, value, fields.owns});
  };
  const auto truth = [&](bool holds) {
    return build.constant({holds ? 1 : 0, ScalarType::boolean()});
  };
  if (isa<CXXConstructorDecl>(decl)) {
    const auto locks = locksGivenTo(decl);
    writes.push_back({fields.lockAddress,
                      locks.size() == 1 ? addresses.read(*locks.front())
                                        : build.unknown(ScalarType::pointer()),
                      fields.lock});
    owns(truth(!decl.getMostRecentDecl()->hasAttr<LocksExcludedAttr>()));
  }
  for (const Attr *attribute : decl.getMostRecentDecl()->attrs()) {
    const auto capability = capabilityOf(*attribute);
    if (capability && capability->successValue)
      owns(successOf(*capability->successValue, context, signature, build));
    else if (isa<AcquireCapabilityAttr, ReleaseCapabilityAttr>(attribute))
      owns(truth(isa<AcquireCapabilityAttr>(attribute)));
  }
  return {isa<CXXDestructorDecl>(decl)
              ? addresses.load(fields.ownsAddress, fields.owns)
              : ExprId(),
          std::move(writes)};
}

Attributes attributesOf(const FunctionDecl &decl, const Patterns &patterns) {
  if (llvm::none_of(decl.getMostRecentDecl()->attrs(),
                    [&](const Attr *attribute) {
                      const auto found = capabilityOf(*attribute);
                      return found && !clausesOf(*found, patterns).empty();
                    }))
    return Attributes::SayNothing;
  if (isJudgedByAttributes(decl))
    return Attributes::Describe;
  // What a guard does depends on whether it owns its lock.
  const auto *owner = dyn_cast<CXXRecordDecl>(decl.getDeclContext());
  return owner && owner->hasAttr<ScopedLockableAttr>() ? Attributes::SayNothing
                                                       : Attributes::Promise;
}

void bindCapabilities(const FunctionDecl &decl, const Signature &signature,
                      const Patterns &patterns, PatternBinder &binder,
                      Program &program, Storage &storage,
                      std::vector<Binding> &bindings) {
  const ASTContext &context = decl.getASTContext();
  BindingExprs build(program);
  AddressReader addresses(context, signature, program, storage);
  const bool isOfGuard = belongsToUnseenGuard(decl);
  std::vector<Binding> added;
  for (const Attr *attribute : decl.getMostRecentDecl()->attrs()) {
    const auto capability = capabilityOf(*attribute, isOfGuard);
    if (!capability)
      continue;
    const ExprId condition =
        capability->successValue
            ? successOf(*capability->successValue, context, signature, build)
            : ExprId();
    llvm::SmallVector<ExprId, 2> objects;
    for (const clang::Expr *written : capability->objects)
      objects.push_back(addresses.read(*written));
    if (objects.empty() && isOfGuard) {
      const GuardFields fields(addresses.receiver(), build, storage);
      objects.push_back(addresses.load(fields.lockAddress, fields.lock));
    } else if (objects.empty() && signature.receiver) {
      objects.push_back(addresses.receiver());
    }
    for (const ExprId object : objects)
      for (const Clause &clause : clausesOf(*capability, patterns))
        binder.bindAttribute(clause, signature, object, condition, added);
  }
  llvm::erase_if(added, [&](const Binding &binding) {
    return llvm::any_of(bindings, [&](const Binding &named) {
      return named.protocol == binding.protocol;
    });
  });
  llvm::append_range(bindings, added);
}

} // namespace pathverify::binding
