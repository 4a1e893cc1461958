#include "bind/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace pathverify::binding {
namespace {

using Worklist = std::vector<const Decl *>;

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
      work.push_back(instance);
  }
}

void addChildren(const Decl &decl, Worklist &work) {
  if (const auto *scope = dyn_cast<DeclContext>(&decl)) {
    work.insert(work.end(), scope->decls_begin(), scope->decls_end());
  } else if (const auto *function = dyn_cast<FunctionTemplateDecl>(&decl)) {
    work.push_back(function->getTemplatedDecl());
    addInstances(*function, work);
  } else if (const auto *record = dyn_cast<ClassTemplateDecl>(&decl)) {
    work.push_back(record->getTemplatedDecl());
    addInstances(*record, work);
  } else if (const auto *befriended = dyn_cast<FriendDecl>(&decl)) {
    if (const NamedDecl *named = befriended->getFriendDecl())
      work.push_back(named);
  }
}

} // namespace

void walkDeclarations(const ASTContext &context,
                      llvm::function_ref<Walk(const Decl &)> visit) {
  const TranslationUnitDecl *unit = context.getTranslationUnitDecl();
  Worklist work(unit->decls_begin(), unit->decls_end());
  std::reverse(work.begin(), work.end());
  while (!work.empty()) {
    const Decl &decl = *work.back();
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
