#include "bind/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify::binding {
namespace {

/// A scope's declarations are a linked list, which is too long to copy.
struct Pending {
  const Decl *decl;
  bool bringsSiblings = false;
};
using Worklist = std::vector<Pending>;

template <class Template>
void addInstances(const Template &pattern, Worklist &work) {
  if (!pattern.isCanonicalDecl())
    return;
  for (const auto *instance : pattern.specializations()) {
    const TemplateSpecializationKind kind =
        instance->getTemplateSpecializationKind();
    // The source has its own declaration of the others.
    if (kind == TSK_Undeclared || kind == TSK_ImplicitInstantiation ||
        (isa<FunctionDecl>(instance) && kind != TSK_ExplicitSpecialization))
      work.push_back({instance});
  }
}

void addChildren(const Decl &decl, Worklist &work) {
  if (const auto *scope = dyn_cast<DeclContext>(&decl)) {
    if (const Decl *first = *scope->decls_begin())
      work.push_back({first, true});
  } else if (const auto *function = dyn_cast<FunctionTemplateDecl>(&decl)) {
    work.push_back({function->getTemplatedDecl()});
    addInstances(*function, work);
  } else if (const auto *record = dyn_cast<ClassTemplateDecl>(&decl)) {
    work.push_back({record->getTemplatedDecl()});
    addInstances(*record, work);
  } else if (const auto *befriended = dyn_cast<FriendDecl>(&decl)) {
    if (const NamedDecl *named = befriended->getFriendDecl())
      work.push_back({named});
  }
}

} // namespace

void walkDeclarations(const ASTContext &context,
                      llvm::function_ref<Walk(const Decl &)> visit) {
  Worklist work;
  addChildren(*context.getTranslationUnitDecl(), work);
  while (!work.empty()) {
    const Pending pending = work.back();
    const Decl &decl = *pending.decl;
    if (pending.bringsSiblings && decl.getNextDeclInContext())
      work.back().decl = decl.getNextDeclInContext();
    else
      work.pop_back();
    const Walk next = visit(decl);
    if (next == Walk::Stop)
      return;
    if (next == Walk::Skip)
      continue;
    const auto waiting = std::ssize(work);
    addChildren(decl, work);
    std::reverse(work.begin() + waiting, work.end());
  }
}

llvm::SmallVector<const Stmt *, 2> codeOf(const Decl &decl) {
  llvm::SmallVector<const Stmt *, 2> code;
  if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    if (!function->doesThisDeclarationHaveABody())
      return code;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initialiser : constructor->inits())
        code.push_back(initialiser->getInit());
    code.push_back(function->getBody());
  } else if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
    if (variable->isFileVarDecl())
      code.push_back(variable->getInit());
  }
  llvm::erase(code, nullptr);
  return code;
}

bool isInSystemHeader(const Decl &decl) {
  return decl.getLocation().isValid() &&
         decl.getASTContext().getSourceManager().isInSystemHeader(
             decl.getLocation());
}

} // namespace pathverify::binding
