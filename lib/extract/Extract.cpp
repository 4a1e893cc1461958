#include "extract/Extract.h"
#include "extract/AccessPath.h"

#include "bind/Markers.h"
#include "extract/Export.h"
#include "extract/Lowering.h"
#include "extract/Outline.h"
#include "extract/Startup.h"
#include "extract/UnusedRoots.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace pathverify {
namespace {

class AstSource final : public Extraction,
                        public ProgramSource,
                        public Storage {
public:
  AstSource(ASTContext &context, Preprocessor &preprocessor,
            const MacroLog &macros, const RuleSet &rules)
      : binder(makeBinder(context, preprocessor, macros, rules, model, *this)),
        unit(context, model, *binder) {
    model.isBigEndian = context.getTargetInfo().isBigEndian();
    model.pointerBits =
        std::min<uint64_t>(context.getTypeSize(context.VoidPtrTy), 64);
  }

  void findRoots(bool always);
  void amend(const Amendment &amendment);
  FileModel exportAll(const MacroLog &macros, const RuleSet &rules) {
    return exportUnit(unit, macros, rules);
  }

  Program &program() override { return model; }
  llvm::BitVector unusedRoots() override { return findUnusedRoots(unit); }
  size_t amendedRoot() override { return amended; }
  size_t fingerprint(FunctionId root) override {
    return fingerprintOf(*unit.functions.originOf(root).decl);
  }
  size_t originOf(CellId cell) override;
  llvm::Error takeErrors() override { return binder->takeErrors(); }
  std::vector<PatternUse> patternUses() const override {
    return binder->patternUses();
  }

  Outline outline(FunctionId function) override {
    return outlineOf(unit, function);
  }
  Body body(FunctionId function) override {
    const llvm::TimeTraceScope scope("pathverify lower", model[function].name);
    unit.binder.enter(*unit.functions.originOf(function).decl);
    return Lowering(unit, function).run();
  }
  ExprId initialValue(CellId global, int64_t offset, ScalarType type) override {
    model.tell({Question::InitialValue, {}, global, offset, 0, type});
    if (!startup)
      startup = startupOf(unit);
    return startup->changed.contains(global)
               ? ExprId()
               : unit.globals.initialValue(global, offset, type);
  }
  bool catches(TypeId handler, TypeId thrown) override {
    model.tell({Question::Catches, {}, {}, handler.index, thrown.index});
    return unit.hierarchy.catches(handler, thrown);
  }
  bool isSetUpElsewhere(CellId declaration) override {
    model.tell({Question::IsSetUpElsewhere, {}, declaration});
    const FieldDecl *field = unit.layout.fieldDeclaredAs(declaration);
    return field && model[declaration].isExported &&
           unit.binder.isSetUpElsewhere(*field);
  }
  Dispatch dispatch(FunctionId method, TypeId dynamicType) override;
  std::vector<FunctionId> methodsMarkedBy(CellId cell, int64_t value,
                                          bool withDestructor) override;
  Position position(Span span) override;
  std::string text(Span span) override;
  std::string signature(FunctionId function) override;

  CellId cellOf(const VarDecl &global) override {
    return unit.globals.cellOf(global);
  }
  CellId cellOf(const FieldDecl &scalar) override {
    return unit.layout.cell(scalar);
  }
  CellId pointeeCell(const clang::QualType &type) override {
    return unit.layout.pointeeCell(type);
  }
  CellId hiddenField(StringRef name, ScalarType type) override {
    return unit.layout.hiddenField(name, type);
  }

  TypeId exceptionType(const CXXRecordDecl &thrown) override {
    return unit.hierarchy.exceptionType(
        unit.context.getTypeDeclType(static_cast<const TypeDecl *>(&thrown)));
  }

private:
  Program model{*this};
  std::unique_ptr<Binder> binder;
  Unit unit;
  std::optional<Startup> startup;
  size_t amended = 0;
};

} // namespace

void AstSource::findRoots(bool always) {
  if (!always && !binder->mayHaveEvents())
    return;
  unit.survey.run(unit.context, *binder);
  for (const FunctionDecl *function : unit.survey.definitions()) {
    Root::Kind kind = Root::Callable;
    if (isMain(*function))
      kind = Root::Main;
    else if (binder->isEntry(*function))
      kind = Root::Entry;
    else if (!unit.survey.unseenCodeMayCall(*function) &&
             !binder->isInterrupt(*function))
      continue;
    model.roots.push_back({unit.functions.idOf(*function), kind});
  }
}

void AstSource::amend(const Amendment &amendment) {
  unit.repetitions = amendment.repetitions;
  for (const Repetition &repetition : amendment.repetitions)
    binder->enter(*repetition.home);
  const FunctionId function = unit.functions.idOf(*amendment.function);
  amended = llvm::find_if(
                model.roots,
                [&](const Root &root) { return root.function == function; }) -
            model.roots.begin();
  if (amended == model.roots.size())
    model.roots.push_back({function});
}

size_t AstSource::originOf(CellId cell) {
  if (const StringLiteral *literal = unit.globals.literalOf(cell))
    return llvm::hash_value(literal->getBytes());
  const auto [record, offset] = unit.layout.originOf(cell);
  const VarDecl *variable = unit.globals.variableOf(cell);
  const NamedDecl *owner =
      variable ? dyn_cast<NamedDecl>(variable->getDeclContext()) : record;
  return llvm::hash_combine(offset, owner ? owner->getNameAsString() : "");
}

Dispatch AstSource::dispatch(FunctionId method, TypeId dynamicType) {
  model.tell({Question::Dispatch, method, {}, dynamicType.index});
  const auto *decl =
      dyn_cast_or_null<CXXMethodDecl>(unit.functions.originOf(method).decl);
  const Overrider found =
      decl ? unit.hierarchy.dispatch(*decl, dynamicType) : Overrider();
  if (!found.method)
    return {};
  return {unit.functions.idOf(*found.method), found.receiverOffset};
}

std::vector<FunctionId> AstSource::methodsMarkedBy(CellId cell, int64_t value,
                                                   bool withDestructor) {
  std::vector<FunctionId> methods;
  if (!unit.context.getLangOpts().CPlusPlus ||
      cell != unit.hierarchy.markCell())
    return methods;
  model.tell(
      {Question::MethodsMarkedBy, {}, cell, value, withDestructor ? 1 : 0});
  const CXXRecordDecl *record = unit.hierarchy.classMarkedBy(TypeId(value));
  if (!record)
    return methods;
  for (const auto &[part, offset] : unit.hierarchy.parts(*record))
    for (const CXXMethodDecl *method : part->methods())
      // A library's own class matters only as a wrapper of the user's callable.
      if (method->size_overridden_methods() != 0 &&
          (isSystemOrBuiltIn(*part)
               ? method->getOverloadedOperator() == OO_Call
               : withDestructor || !isa<CXXDestructorDecl>(method)))
        methods.push_back(unit.functions.idOf(*method));
  return methods;
}

Position AstSource::position(Span span) {
  const SourceManager &sources = unit.context.getSourceManager();
  return binding::positionOf(
      sources.getFileLoc(SourceLocation::getFromRawEncoding(span.begin)),
      sources);
}

std::string AstSource::text(Span span) {
  if (span.begin == 0 || span.end == 0)
    return {};
  const SourceManager &sources = unit.context.getSourceManager();
  const LangOptions &language = unit.context.getLangOpts();
  const SourceRange range(SourceLocation::getFromRawEncoding(span.begin),
                          SourceLocation::getFromRawEncoding(span.end));
  CharSourceRange written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(range), sources, language);
  if (written.isInvalid()) {
    if (const auto found = unit.argumentsInMacros.find(span);
        found != unit.argumentsInMacros.end())
      if (std::string path = accessPath(*found->second); !path.empty())
        return path;
    written = sources.getExpansionRange(range);
  }
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(Lexer::getSourceText(written, sources, language), words);
  llvm::erase(words, "\\");
  return llvm::join(words, " ");
}

std::string AstSource::signature(FunctionId function) {
  const FunctionDecl *decl = unit.functions.originOf(function).decl;
  return decl ? decl->getType().getAsString(unit.context.getPrintingPolicy())
              : std::string();
}

std::unique_ptr<Extraction>
extract(ASTContext &context, Preprocessor &preprocessor, const MacroLog &macros,
        const RuleSet &rules, bool alwaysFindsRoots) {
  auto source =
      std::make_unique<AstSource>(context, preprocessor, macros, rules);
  source->findRoots(alwaysFindsRoots);
  return source;
}

std::unique_ptr<Extraction> extractAmended(ASTContext &context,
                                           Preprocessor &preprocessor,
                                           const MacroLog &macros,
                                           const RuleSet &rules,
                                           const Amendment &amendment) {
  auto source =
      std::make_unique<AstSource>(context, preprocessor, macros, rules);
  source->findRoots(/*always=*/true);
  source->amend(amendment);
  return source;
}

llvm::Expected<FileModel> extractForLinking(ASTContext &context,
                                            Preprocessor &preprocessor,
                                            const MacroLog &macros,
                                            const RuleSet &rules) {
  AstSource source(context, preprocessor, macros, rules);
  FileModel model = source.exportAll(macros, rules);
  if (llvm::Error error = source.takeErrors())
    return error;
  return model;
}

} // namespace pathverify
