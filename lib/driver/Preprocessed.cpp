#include "driver/Preprocessed.h"

#include "bind/Declarations.h"
#include "bind/Names.h"
#include "driver/Locations.h"
#include "report/Doubt.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include <set>

namespace pathverify {

bool isPreprocessed(const clang::SourceManager &sources) {
  const clang::FileID main = sources.getMainFileID();
  const auto [first, rest] =
      sources.getBufferDataOrNone(main).value_or("").split('\n');
  // `-frewrite-includes` keeps the macros, and begins so.
  constexpr llvm::StringLiteral BuiltIn = "\"<built-in>\"";
  if (first.contains(BuiltIn))
    return false;
  // GCC may name its folder before the built-in macros.
  const auto [second, later] = rest.split('\n');
  const llvm::StringRef name =
      sources.getNonBuiltinFilenameForID(main).value_or("");
  return name.ends_with(".i") || name.ends_with(".ii") ||
         (first.starts_with("# ") &&
          (second.contains(BuiltIn) ||
           later.split('\n').first.contains(BuiltIn)));
}

std::vector<std::string> declaredNames(const clang::ASTContext &context) {
  std::set<std::string> names;
  binding::walkDeclarations(context, [&](const clang::Decl &decl) {
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
        function && !llvm::isa<clang::CXXMethodDecl>(function) &&
        !function->isTemplated())
      for (const binding::FunctionName &name : binding::namesOf(*function))
        names.insert(name.text);
    return binding::Walk::Enter;
  });
  // No macro has a qualified name.
  std::erase_if(names,
                [](llvm::StringRef name) { return name.contains("::"); });
  return {names.begin(), names.end()};
}

void doubtLostMacros(std::vector<Result> &results, const RuleSet &rules,
                     const clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  const std::string source = sourceName(sources).str();
  for (const auto &[protocol, reason] :
       lostMacros(rules, source, declaredNames(context))) {
    const Protocol &lacking = rules[protocol];
    const bool bearsOnAll = !protocol || lacking.isConstraint;
    bool isSaid = false;
    for (Result &result : results)
      if (bearsOnAll || result.property == lacking.name) {
        makeInconclusive(result, reason);
        isSaid = true;
      }
    if (!isSaid && !bearsOnAll)
      results.push_back({.property = lacking.name,
                         .function = source,
                         .position = {source, 1, 1},
                         .reason = reason});
  }
}

} // namespace pathverify
