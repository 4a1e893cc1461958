#include "driver/Check.h"
#include "bind/InlineRules.h"
#include "driver/Locations.h"
#include "driver/Suppression.h"
#include "engine/Verify.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {
namespace {

llvm::Error addResults(clang::ASTContext &context,
                       clang::Preprocessor &preprocessor,
                       const MacroLog &macros, Findings &findings) {
  const RuleSet &rules = findings.rules;
  std::unique_ptr<Extraction> extraction;
  {
    llvm::TimeTraceScope scope("pathverify extract");
    extraction = extract(context, preprocessor, macros, rules);
  }
  llvm::TimeTraceScope scope("pathverify verify");
  findings.results = verify(extraction->program(), rules, findings.options);
  findings.patterns = extraction->patternUses();
  return extraction->takeErrors();
}

} // namespace

llvm::Error applySettings(llvm::ArrayRef<std::string> settings,
                          Options &options) {
  llvm::Error errors = llvm::Error::success();
  for (const std::string &setting : settings)
    errors = llvm::joinErrors(std::move(errors), options.set(setting));
  return errors;
}

llvm::Expected<RuleSet> rulesForPath(llvm::StringRef source,
                                     llvm::ArrayRef<std::string> settings,
                                     std::vector<InlineRules> inlineRules,
                                     llvm::vfs::FileSystem &files) {
  Options given;
  if (llvm::Error error = applySettings(settings, given))
    return error;
  return loadRules({source.str(), given.rulesFile, std::move(inlineRules)},
                   files);
}

llvm::Expected<RuleSet> rulesFor(clang::ASTContext &context,
                                 clang::FileManager &files,
                                 const std::string &source,
                                 llvm::ArrayRef<std::string> settings) {
  llvm::TimeTraceScope scope("pathverify rules");
  return rulesForPath(source, settings, findInlineRules(context),
                      files.getVirtualFileSystem());
}

bool canBeChecked(const clang::ASTContext &context) {
  const clang::DiagnosticsEngine &diagnostics = context.getDiagnostics();
  return context.TUKind == clang::TU_Complete &&
         !diagnostics.hasUncompilableErrorOccurred() &&
         !diagnostics.hasFatalErrorOccurred();
}

llvm::Error readRulesAndOptions(clang::ASTContext &context,
                                clang::Preprocessor &preprocessor,
                                llvm::ArrayRef<std::string> settings,
                                Findings &findings) {
  clang::SourceManager &sources = preprocessor.getSourceManager();
  findings.source = mainFilePath(sources);
  if (llvm::Error error =
          rulesFor(context, sources.getFileManager(), findings.source, settings)
              .moveInto(findings.rules))
    return error;
  if (llvm::Error error =
          applySettings(findings.rules.options, findings.options))
    return error;
  return applySettings(settings, findings.options);
}

llvm::Expected<Findings>
checkTranslationUnit(clang::ASTContext &context,
                     clang::Preprocessor &preprocessor, const MacroLog &macros,
                     llvm::ArrayRef<std::string> settings) {
  Findings findings;
  if (llvm::Error error =
          readRulesAndOptions(context, preprocessor, settings, findings))
    return error;
  findings.rules.isPartial = findings.options.embed;
  if (llvm::Error error = addResults(context, preprocessor, macros, findings))
    return error;
  suppress(findings.results, findings.rules, preprocessor.getSourceManager());
  return findings;
}

} // namespace pathverify
