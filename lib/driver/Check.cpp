#include "driver/Check.h"
#include "bind/Declarations.h"
#include "bind/InlineRules.h"
#include "driver/Edits.h"
#include "driver/Fixes.h"
#include "driver/Locations.h"
#include "driver/Preprocessed.h"
#include "driver/Suppression.h"
#include "driver/WatchedRoots.h"
#include "graph/CallGraph.h"
#include "verdict/Verify.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {
namespace {

/// Any file that includes a header may call its static functions.
void offerStaticFunctions(clang::ASTContext &context) {
  binding::walkDeclarations(context, [&](const clang::Decl &decl) {
    if (!context.getSourceManager().isInMainFile(decl.getLocation()))
      return binding::Walk::Skip;
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
    if (!function)
      return binding::Walk::Enter;
    if (!function->isExternallyVisible() && !function->isCXXClassMember())
      const_cast<clang::FunctionDecl *>(function)->addAttr(
          clang::UsedAttr::CreateImplicit(context));
    return binding::Walk::Skip;
  });
}

llvm::Expected<RuleSet> loadRulesOf(llvm::StringRef source,
                                    llvm::ArrayRef<std::string> settings,
                                    std::vector<InlineRules> inlineRules,
                                    llvm::vfs::FileSystem &files) {
  Options given;
  if (llvm::Error error = applySettings(settings, given))
    return error;
  return loadRules({source.str(), given.rulesFile, std::move(inlineRules)},
                   files);
}

/// Reads the options, and takes the properties that they disable out of force.
llvm::Error applyOptions(RuleSet &rules, llvm::ArrayRef<std::string> settings,
                         Options &options) {
  if (llvm::Error error = applySettings(rules.options, options))
    return error;
  if (llvm::Error error = applySettings(settings, options))
    return error;
  rules.switchOff([&](const Protocol &protocol) {
    return !protocol.isConstraint && options.disables(protocol.name);
  });
  return llvm::Error::success();
}

/// Asks about each unused root among `wanted`, and returns the fingerprints of
/// those that stay, by their places.
llvm::DenseMap<size_t, size_t>
pickUnused(Extraction &extraction, const RuleSet &rules,
           clang::SourceManager &sources,
           llvm::function_ref<bool(size_t)> isWanted, llvm::BitVector &wanted) {
  llvm::hash_code context = 0;
  for (const RuleText &part : rules.texts)
    context = llvm::hash_combine(context, part.text);
  Program &program = extraction.program();
  llvm::DenseMap<size_t, size_t> fingerprints;
  for (const size_t index : wanted.set_bits()) {
    if (!program.roots[index].isUnused)
      continue;
    const FunctionId root = program.roots[index].function;
    const Position place = program.source().position(program[root].span);
    const size_t fingerprint = llvm::hash_combine(
        context, absolutePath(place.file, sources), place.line, place.column,
        extraction.fingerprint(root));
    if (isWanted(fingerprint))
      fingerprints[index] = fingerprint;
    else
      wanted.reset(index);
  }
  return fingerprints;
}

llvm::Error addResults(clang::ASTContext &context,
                       clang::Preprocessor &preprocessor,
                       const MacroLog &macros, UnusedFunctions unused,
                       const WatchList &watchList, EditMemory *memory,
                       Findings &findings) {
  const RuleSet &rules = findings.rules;
  if (context.getLangOpts().IsHeaderFile)
    offerStaticFunctions(context);
  std::unique_ptr<Extraction> extraction;
  {
    llvm::TimeTraceScope scope("pathverify extract");
    extraction = extract(context, preprocessor, macros, rules);
  }
  llvm::TimeTraceScope scope("pathverify verify");
  clang::SourceManager &sources = context.getSourceManager();
  llvm::BitVector wanted = includedRoots(extraction->program(), rules, sources);
  const llvm::BitVector unusedRoots = extraction->unusedRoots();
  for (const size_t index : unusedRoots.set_bits())
    extraction->program().roots[index].isUnused = true;
  llvm::DenseMap<size_t, size_t> fingerprints;
  if (unused.areSkipped)
    wanted.reset(unusedRoots);
  else if (unused.isWanted)
    fingerprints =
        pickUnused(*extraction, rules, sources, unused.isWanted, wanted);
  for (auto &[key, result] :
       memory && !findings.options.reportsProofs
           ? verifyEdited(*extraction, rules, findings.options, wanted, *memory)
           : verify(extraction->program(), rules, findings.options, wanted)) {
    if (const auto found = fingerprints.find(key.first);
        found != fingerprints.end())
      findings.fingerprints[findings.results.size()] = found->second;
    findings.results.push_back(std::move(result));
  }
  findings.watched =
      watchedRoots(extraction->program(), rules, wanted, watchList);
  // A file that has lost its last event. This comes apart from the verdicts, so
  // that watching changes none.
  if (wanted.empty() && !watchList.empty()) {
    const auto all = extract(context, preprocessor, macros, rules,
                             /*alwaysFindsRoots=*/true);
    findings.watched =
        watchedRoots(all->program(), rules,
                     includedRoots(all->program(), rules, sources), watchList);
    // The first extraction has the same errors.
    llvm::consumeError(all->takeErrors());
  }
  if (isPreprocessed(sources))
    doubtLostMacros(findings.results, rules, context);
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
  llvm::Expected<RuleSet> rules =
      loadRulesOf(source, settings, std::move(inlineRules), files);
  if (Options options; rules)
    if (llvm::Error error = applyOptions(*rules, settings, options))
      return error;
  return rules;
}

llvm::Expected<RuleSet> rulesFor(clang::ASTContext &context,
                                 clang::FileManager &files,
                                 const std::string &source,
                                 llvm::ArrayRef<std::string> settings) {
  llvm::TimeTraceScope scope("pathverify rules");
  return loadRulesOf(source, settings, findInlineRules(context),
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
  return applyOptions(findings.rules, settings, findings.options);
}

llvm::Expected<Findings> matchPatterns(clang::ASTContext &context,
                                       clang::Preprocessor &preprocessor,
                                       const MacroLog &macros,
                                       llvm::ArrayRef<std::string> settings) {
  Findings findings;
  if (llvm::Error error =
          readRulesAndOptions(context, preprocessor, settings, findings))
    return error;
  const auto extraction =
      extract(context, preprocessor, macros, findings.rules);
  // A function is bound when an outline first calls it.
  CallGraph calls(extraction->program(), findings.rules, ProtocolId());
  for (const Root &root : extraction->program().roots)
    calls.eventsLedTo(root.function);
  findings.patterns = extraction->patternUses();
  if (llvm::Error error = extraction->takeErrors())
    return error;
  return findings;
}

llvm::Expected<Findings>
checkTranslationUnit(clang::ASTContext &context,
                     clang::Preprocessor &preprocessor, const MacroLog &macros,
                     llvm::ArrayRef<std::string> settings,
                     UnusedFunctions unused, Shown shown,
                     const WatchList &watchList, EditMemory *memory) {
  Findings findings;
  if (llvm::Error error =
          readRulesAndOptions(context, preprocessor, settings, findings))
    return error;
  Options &options = findings.options;
  options.reportsProofs = shown == Shown::Everything || options.remarks ||
                          options.strict || !options.jsonPath.empty() ||
                          !watchList.empty();
  findings.rules.isPartial = options.embed;
  if (llvm::Error error = addResults(context, preprocessor, macros, unused,
                                     watchList, memory, findings))
    return error;
  suppress(findings.results, findings.rules, preprocessor.getSourceManager());
  suppress(findings.watched, findings.rules, preprocessor.getSourceManager());
  offerFixes(context, preprocessor, macros, findings.rules, options,
             findings.results);
  return findings;
}

} // namespace pathverify
