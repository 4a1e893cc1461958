#include "advice/Usage.h"

#include "advice/Verbs.h"
#include "bind/Declarations.h"
#include "bind/Names.h"
#include "driver/Locations.h"
#include "extract/Extract.h"
#include "extract/StatementWalk.h"
#include "graph/CallGraph.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace pathverify {
namespace {

Grip::Gives kindOfResult(QualType type) {
  if (type->isBooleanType())
    return Grip::Boolean;
  if (type->isIntegerType())
    return Grip::Number;
  // What has no type is a block of memory, and no one kind of object.
  return type->isPointerType() && !type->isVoidPointerType() &&
                 !type->getPointeeType()->isAnyCharacterType()
             ? Grip::Pointer
             : Grip::Nothing;
}

std::string withoutBrackets(std::string text) {
  std::erase_if(text,
                [](char each) { return StringRef(" ()").contains(each); });
  return text;
}

class UsageReader {
public:
  UsageReader(ASTContext &context, Preprocessor &preprocessor,
              const MacroLog &macros)
      : context(context), sources(context.getSourceManager()),
        preprocessor(preprocessor) {
    for (const MacroLog::Expansion &expansion : macros.expansions()) {
      const SourceLocation place =
          sources.getExpansionLoc(expansion.range.getBegin());
      if (!sources.isInSystemHeader(place) &&
          isVerbal(expansion.name->getName()))
        expansions.emplace(place, &expansion);
    }
  }

  Usage read() {
    binding::walkDeclarations(context, [&](const Decl &decl) {
      if (binding::isInSystemHeader(decl))
        return binding::Walk::Skip;
      if (const auto *function = dyn_cast<FunctionDecl>(&decl);
          function && function->doesThisDeclarationHaveABody() &&
          !function->isDependentContext() && function->getBody())
        readFunction(*function);
      return binding::Walk::Enter;
    });
    return std::move(usage);
  }

private:
  bool isVerbal(StringRef name) {
    const auto [known, isNew] = verbal.try_emplace(name);
    if (isNew)
      known->second = hasVerb(name);
    return known->second;
  }

  /// Empty for a constant.
  std::string spellingOf(const clang::Expr &value) const {
    const clang::Expr &plain = *value.IgnoreParenCasts();
    if (!isa<DeclRefExpr, MemberExpr, UnaryOperator, ArraySubscriptExpr,
             CXXThisExpr>(plain))
      return {};
    if (const auto *name = dyn_cast<DeclRefExpr>(&plain))
      return isa<VarDecl>(name->getDecl()) ? name->getDecl()->getNameAsString()
                                           : "";
    std::string text;
    llvm::raw_string_ostream out(text);
    plain.printPretty(out, nullptr, context.getPrintingPolicy());
    return withoutBrackets(std::move(text));
  }

  std::string macroAround(SourceLocation place) {
    for (; place.isMacroID(); place = sources.getImmediateMacroCallerLoc(place))
      if (!sources.isMacroArgExpansion(place))
        if (const StringRef name = Lexer::getImmediateMacroName(
                place, sources, context.getLangOpts());
            isVerbal(name))
          return name.str();
    return {};
  }

  void touch(SourceLocation place, Grip grip, std::string value) {
    if (!value.empty() || grip.place == Grip::NoObject)
      touches.emplace(
          sources.getExpansionLoc(place),
          Touch{std::move(grip), std::move(value), macroAround(place)});
  }

  /// None for what no plain pattern can name.
  static std::optional<Grip> gripOf(const FunctionDecl *callee) {
    if (!callee || !callee->getIdentifier())
      return std::nullopt;
    Grip grip{.name = binding::qualifiedNameOf(*callee),
              .arguments = callee->getNumParams(),
              .gives = kindOfResult(callee->getReturnType()),
              .returnsPointer = callee->getReturnType()->isPointerType(),
              .isOwn = !binding::isDeclaredBySystem(*callee) &&
                       callee->getBuiltinID() == 0};
    if (StringRef(grip.name).find_first_of("(< ") != StringRef::npos)
      return std::nullopt;
    grip.arguments += callee->isVariadic() ? 1 : 0;
    return grip;
  }

  static Grip at(Grip grip, Grip::Place place, unsigned index, QualType type) {
    grip.place = place;
    grip.index = index;
    grip.isOnPointer = !type->isIntegerType();
    return grip;
  }

  void readCall(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    const std::optional<Grip> grip = gripOf(callee);
    if (!grip)
      return;
    if (!callee->hasBody() && grip->isOwn)
      usage.calledUnseen.insert(grip->name);
    const SourceLocation place = call.getBeginLoc();
    const bool hasVerb = isVerbal(grip->name);
    if (const auto *method = dyn_cast<CXXMemberCallExpr>(&call)) {
      const clang::Expr &receiver = *method->getImplicitObjectArgument();
      touch(place, at(*grip, Grip::Receiver, 0, receiver.getType()),
            spellingOf(receiver));
    } else if (hasVerb) {
      touch(place, *grip, "");
    }
    for (unsigned index = 0;
         index < std::min(call.getNumArgs(), callee->getNumParams()); ++index) {
      const clang::Expr &argument = *call.getArg(index)->IgnoreParenCasts();
      touch(place, at(*grip, Grip::Argument, index, argument.getType()),
            spellingOf(argument));
      if (const auto *address = dyn_cast<UnaryOperator>(&argument);
          hasVerb && address && address->getOpcode() == UO_AddrOf &&
          kindOfResult(address->getSubExpr()->getType()) != Grip::Nothing)
        touch(place,
              at(*grip, Grip::Output, index, address->getSubExpr()->getType()),
              spellingOf(*address->getSubExpr()));
    }
  }

  void readResult(const clang::Expr *value, std::string target) {
    const auto *call =
        value ? dyn_cast<CallExpr>(value->IgnoreParenCasts()) : nullptr;
    if (const auto grip = gripOf(call ? call->getDirectCallee() : nullptr);
        grip && (grip->gives == Grip::Pointer || grip->gives == Grip::Number))
      touch(call->getBeginLoc(), at(*grip, Grip::Result, 0, call->getType()),
            std::move(target));
  }

  void readMacro(const MacroLog::Expansion &expansion) {
    const MacroInfo *macro = preprocessor.getMacroInfo(expansion.name);
    Grip grip{.name = expansion.name->getName().str(),
              .arguments = expansion.argumentCount,
              .isOnPointer = true,
              .isOwn = macro &&
                       !sources.isInSystemHeader(macro->getDefinitionLoc())};
    const SourceLocation place = expansion.range.getBegin();
    touch(place, grip, "");
    grip.place = Grip::Argument;
    std::string value;
    for (const SourceLocation token : expansion.arguments) {
      if (llvm::SmallString<32> buffer; token.isValid()) {
        value += Lexer::getSpelling(sources.getSpellingLoc(token), buffer,
                                    sources, context.getLangOpts());
        continue;
      }
      if (!value.empty() && !llvm::isDigit(value.front()))
        touch(place, grip, withoutBrackets(value));
      value.clear();
      ++grip.index;
    }
  }

  void readHandOvers(const FunctionDecl &function, FunctionUsage &out) const {
    const auto *block = dyn_cast<CompoundStmt>(function.getBody());
    const std::optional<Grip> own = gripOf(&function);
    if (!block || !own || !function.isExternallyVisible() ||
        function.isCXXClassMember())
      return;
    for (const Stmt *statement : block->body()) {
      bool mayLeave = false;
      walkStatements(statement, [&](const Stmt &part) {
        mayLeave |= isa<ReturnStmt, GotoStmt>(part);
      });
      if (mayLeave)
        return;
      const auto *call = dyn_cast<CallExpr>(statement);
      const auto callee = gripOf(call ? call->getDirectCallee() : nullptr);
      for (unsigned index = 0; callee && index < call->getNumArgs(); ++index)
        if (const auto *parameter = dyn_cast_or_null<ParmVarDecl>(
                call->getArg(index)->getReferencedDeclOfCallee());
            parameter &&
            isa<DeclRefExpr>(call->getArg(index)->IgnoreImpCasts()))
          out.handOvers.emplace_back(
              at(*own, Grip::Argument, parameter->getFunctionScopeIndex(),
                 parameter->getType()),
              at(*callee, Grip::Argument, index, parameter->getType()));
    }
  }

  void readFunction(const FunctionDecl &function) {
    walkStatements(function, [&](const Stmt &statement) {
      if (const auto *call = dyn_cast<CallExpr>(&statement)) {
        readCall(*call);
      } else if (const auto *assign = dyn_cast<BinaryOperator>(&statement)) {
        if (assign->getOpcode() == BO_Assign &&
            isa<CallExpr>(assign->getRHS()->IgnoreParenCasts()))
          readResult(assign->getRHS(), spellingOf(*assign->getLHS()));
      } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
        for (const Decl *declared : declarations->decls())
          if (const auto *variable = dyn_cast<VarDecl>(declared))
            readResult(variable->getInit(), variable->getNameAsString());
      }
    });
    const CharSourceRange body =
        sources.getExpansionRange(function.getBody()->getSourceRange());
    for (auto next = expansions.lower_bound(body.getBegin());
         next != expansions.end() && next->first < body.getEnd(); ++next)
      readMacro(*next->second);
    const PresumedLoc place = sources.getPresumedLoc(body.getBegin());
    FunctionUsage found{.sources = {mainFilePath(sources)}};
    for (auto &[at, each] : std::exchange(touches, {}))
      found.touches.push_back(std::move(each));
    readHandOvers(function, found);
    if (place.isValid())
      usage.functions.try_emplace({absolutePath(place.getFilename(), sources),
                                   place.getLine(), place.getColumn()},
                                  std::move(found));
  }

  ASTContext &context;
  const SourceManager &sources;
  Preprocessor &preprocessor;

  std::multimap<SourceLocation, const MacroLog::Expansion *> expansions;
  llvm::StringMap<bool> verbal;
  /// Of the function that is being read.
  std::multimap<SourceLocation, Touch> touches;
  Usage usage;
};

} // namespace

void Usage::merge(Usage other) {
  functions.merge(other.functions);
  for (auto &[place, again] : other.functions)
    functions[place].sources.merge(again.sources);
  halting.merge(other.halting);
  calledUnseen.merge(other.calledUnseen);
}

Usage usageOf(ASTContext &context, Preprocessor &preprocessor,
              const MacroLog &macros, const RuleSet &rules) {
  Usage usage = UsageReader(context, preprocessor, macros).read();
  const auto extraction =
      extract(context, preprocessor, macros, rules, /*alwaysFindsRoots=*/true);
  Program &program = extraction->program();
  CallGraph calls(program, rules, ProtocolId());
  for (const Root &root : program.roots)
    if (const Function &function = program[root.function];
        root.kind == Root::Callable && function.role == Role::None &&
        function.resultType.bits == 0 && calls.reach(root.function).halts &&
        !calls.reach(root.function).throws &&
        !calls.reach(root.function).jumps && !calls.mayReturn(root.function))
      usage.halting.insert(function.name);
  // `check` reports these.
  llvm::consumeError(extraction->takeErrors());
  return usage;
}

} // namespace pathverify
