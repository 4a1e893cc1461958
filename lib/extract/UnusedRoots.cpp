#include "extract/UnusedRoots.h"

#include "extract/StatementWalk.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify {
namespace {

class UsedFunctions {
public:
  explicit UsedFunctions(Unit &unit) : unit(unit) {
    for (const FunctionDecl *function : unit.survey.definitions()) {
      if (const DeclContext *outer = function->getParentFunctionOrMethod())
        parts[outer].push_back(function);
      if (const auto *method = dyn_cast<CXXMethodDecl>(function);
          method && method->isVirtual())
        parts[method->getParent()].push_back(function);
    }
  }

  void add(const Decl *decl) {
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(decl))
      reached.insert(unit.functions.idOf(*function));
  }

  void addUsesOf(const VarDecl &global) {
    if (const FunctionId destructor =
            unit.functions.destructorOf(global.getType()))
      reached.insert(destructor);
    walkStatements(global.getInit(), [&](const Stmt &statement) {
      if (const auto *name = dyn_cast<DeclRefExpr>(&statement))
        add(name->getDecl());
      else if (const auto *member = dyn_cast<MemberExpr>(&statement))
        add(member->getMemberDecl());
      else if (const auto *made = dyn_cast<CXXConstructExpr>(&statement))
        add(made->getConstructor());
      else if (const auto *lambda = dyn_cast<LambdaExpr>(&statement))
        for (const Decl *body : callOperators(*lambda->getLambdaClass()))
          add(body);
    });
  }

  /// The definitions of those that were added, and of all that they lead to.
  llvm::DenseSet<const FunctionDecl *> close() {
    llvm::DenseSet<const FunctionDecl *> used;
    for (size_t next = 0; next < reached.size(); ++next) {
      const FunctionId id = reached[next];
      if (!unit.program[id].hasBody)
        continue;
      reached.set_union(unit.program.outline(id).callees);
      reached.set_union(unit.program.outline(id).mentions);
      const FunctionDecl *function = unit.functions.originOf(id).decl;
      used.insert(function);
      addPartsOf(function);
      if (const auto *maker = dyn_cast_or_null<CXXConstructorDecl>(function))
        addPartsOf(maker->getParent());
    }
    return used;
  }

private:
  void addPartsOf(const DeclContext *whole) {
    for (const FunctionDecl *part : parts.lookup(whole))
      add(part);
  }

  Unit &unit;
  llvm::SetVector<FunctionId> reached;
  /// What unseen code may call once it has an object: the lambdas of each
  /// function, and the virtual methods of each class.
  llvm::DenseMap<const DeclContext *, llvm::SmallVector<const FunctionDecl *>>
      parts;
};

} // namespace

llvm::BitVector findUnusedRoots(Unit &unit) {
  const auto isOptional = [&](const FunctionDecl *function) {
    return !unit.context.getSourceManager().isInMainFile(
               function->getLocation()) &&
           isDiscardableGVALinkage(
               unit.context.GetGVALinkageForFunction(function)) &&
           !function->hasAttr<UsedAttr>() &&
           !function->hasAttr<ConstructorAttr>() &&
           !function->hasAttr<DestructorAttr>() &&
           !unit.binder.isEntry(*function);
  };
  const auto definitionOf = [&](size_t root) {
    return unit.functions.originOf(unit.program.roots[root].function).decl;
  };
  llvm::BitVector unused(unit.program.roots.size());
  for (size_t root = 0; root < unused.size(); ++root)
    unused[root] = isOptional(definitionOf(root));
  if (unused.none())
    return unused;

  UsedFunctions functions(unit);
  for (const FunctionDecl *function : unit.survey.definitions())
    if (!isOptional(function))
      functions.add(function);
  for (const VarDecl *global : unit.survey.globals())
    functions.addUsesOf(*global);
  const llvm::DenseSet<const FunctionDecl *> used = functions.close();
  for (size_t root = 0; root < unused.size(); ++root)
    if (used.contains(definitionOf(root)))
      unused.reset(root);
  return unused;
}

size_t fingerprintOf(const FunctionDecl &function) {
  std::string name;
  llvm::raw_string_ostream out(name);
  function.getNameForDiagnostic(
      out, function.getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  return llvm::hash_combine(name, function.getType().getAsString(),
                            const_cast<FunctionDecl &>(function).getODRHash());
}

} // namespace pathverify
