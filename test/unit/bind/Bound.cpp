#include "bind/Bound.h"

#include "bind/Binder.h"
#include "bind/Declarations.h"
#include "bind/InlineRules.h"
#include "bind/Names.h"
#include "rules/RuleError.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace pathverify {
namespace {

/// The binder asks the program nothing about bodies.
struct NoBodies final : ProgramSource {
  Outline outline(FunctionId) override { return {}; }
  Body body(FunctionId) override { return {}; }
  ExprId initialValue(CellId, int64_t, ScalarType) override { return {}; }
  Dispatch dispatch(FunctionId, TypeId) override { return {}; }
  bool catches(TypeId, TypeId) override { return false; }
  Position position(Span) override { return {}; }
  std::string text(Span) override { return {}; }
  std::string signature(FunctionId) override { return {}; }
};

std::string show(ScalarType type) {
  return type.isPointer
             ? "ptr"
             : fmt::format("{}{}", type.isSigned ? 'i' : 'u', type.bits);
}

/// Gives each use a cell of its own.
struct FreshCells final : Storage {
  explicit FreshCells(Program &program) : program(program) {}
  CellId cellOf(const VarDecl &global) override {
    return hiddenField(global.getName(), ScalarType::pointer());
  }
  CellId cellOf(const FieldDecl &scalar) override {
    return hiddenField(scalar.getName(), ScalarType::pointer());
  }
  CellId pointeeCell(const QualType &) override {
    return hiddenField("*", ScalarType::pointer());
  }
  CellId hiddenField(StringRef name, ScalarType type) override {
    return program.add(Cell{.name = name.str(), .type = type});
  }
  TypeId exceptionType(const CXXRecordDecl &) override { return {}; }
  Program &program;
};

class Describer {
public:
  Describer(CompilerInstance &compiler, const MacroLog &macros,
            const RuleSet &rules, Bound &bound)
      : context(compiler.getASTContext()), rules(rules), bound(bound),
        binder(makeBinder(context, compiler.getPreprocessor(), macros, rules,
                          program, cells)) {}

  llvm::Error run() {
    bound.mayHaveEvents = binder->mayHaveEvents();
    binding::walkDeclarations(context, [&](const Decl &decl) {
      const auto *value = dyn_cast<ValueDecl>(&decl);
      if (value && !decl.isTemplated() && decl.isCanonicalDecl())
        visit(*value);
      binder->enter(decl);
      if (!decl.isTemplated() && !binding::isInSystemHeader(decl))
        for (const Stmt *code : binding::codeOf(decl))
          visit(*code);
      return binding::Walk::Enter;
    });
    return binder->takeErrors();
  }

private:
  void visit(const ValueDecl &decl) {
    const std::string name = binding::qualifiedNameOf(decl);
    Function function;
    if (const auto *callee = dyn_cast<FunctionDecl>(&decl)) {
      binder->bind(*callee, callee->getReturnType()->isRecordType(), function);
      if (binder->isEntry(*callee))
        bound.entries.push_back(name);
    } else if (binder->traitsOf(decl) != 0) {
      bound.withTraits.push_back(name);
    }
    if (const auto *field = dyn_cast<FieldDecl>(&decl))
      if (const FunctionId id = binder->namedPointer(*field, false))
        function = program[id];
    if (function.role != Role::None)
      bound.roles[name] = function.role;
    for (const Binding &binding : function.bindings)
      bound.functions[name].push_back(describe(binding));
  }

  void visit(const Stmt &statement) {
    if (const SourceEvent *event = binder->eventAt(statement)) {
      const Function &function = program[event->function];
      Lines arguments, bindings;
      for (const clang::Expr *argument : event->arguments) {
        llvm::raw_string_ostream out(arguments.emplace_back());
        if (argument)
          argument->printPretty(out, nullptr, context.getPrintingPolicy());
      }
      for (const Binding &binding : function.bindings)
        bindings.push_back(describe(binding));
      if (function.role == Role::NoReturn)
        bindings.emplace_back("noreturn");
      bound.statements.push_back(fmt::format(
          "{}({}) at {}: {}", function.name, llvm::join(arguments, ", "),
          statement.getStmtClassName(), llvm::join(bindings, "; ")));
    }
    for (const Stmt *child : statement.children())
      if (child)
        visit(*child);
  }

  std::string describe(const Binding &binding) {
    const Protocol &protocol = rules[binding.protocol];
    std::string text = protocol.name;
    if (binding.effect == Binding::Emits)
      text += "." + protocol.events[binding.event.index].name;
    else
      text += binding.effect == Binding::Borrows ? " borrows"
              : binding.effect == Binding::Hides ? " hides"
                                                 : " takes";
    if (binding.place == Binding::Passed)
      text += " on " + describe(binding.object);
    else if (binding.place == Binding::Returned)
      text += " returns";
    else if (binding.place == Binding::Written)
      text += fmt::format(" writes {} to {}", show(binding.outputType),
                          describe(binding.object));
    for (const auto &[word, expr] : {std::pair(" if ", binding.condition),
                                     std::pair(" assuming ", binding.assumed),
                                     std::pair(" unless ", binding.ignored),
                                     std::pair(" times ", binding.times)})
      if (expr)
        text += word + describe(expr);
    return text;
  }

  std::string describe(ExprId id) {
    const Expr &expr = program[id];
    switch (expr.op) {
    case Op::Constant:
      return std::to_string(expr.value);
    case Op::Unknown:
      return "?";
    case Op::Argument:
      return fmt::format("a{}", expr.value);
    case Op::Result:
      return "result";
    case Op::VariableAddress:
      return "&" + program[expr.cell()].name;
    case Op::Load:
      return "*" + describe(expr.left);
    case Op::Convert:
      return fmt::format("{}({})", show(expr.type), describe(expr.left));
    default:
      break;
    }
    if (expr.op != Op::Add)
      EXPECT_EQ(show(program[expr.left].type), show(program[expr.right].type));
    const std::map<Op, std::string> symbols{{Op::Add, "+"},
                                            {Op::And, "&"},
                                            {Op::Or, "|"},
                                            {Op::Equal, "=="},
                                            {Op::Less, "<"}};
    return fmt::format("({} {} {})", describe(expr.left), symbols.at(expr.op),
                       describe(expr.right));
  }

  ASTContext &context;
  const RuleSet &rules;
  Bound &bound;
  NoBodies source;
  Program program{source};
  FreshCells cells{program};
  std::unique_ptr<Binder> binder;
};

class Consumer final : public ASTConsumer {
public:
  Consumer(CompilerInstance &compiler, std::string rules, Bound &bound)
      : compiler(compiler), macros(watchMacros(compiler.getPreprocessor())),
        ruleText(std::move(rules)), bound(bound) {}

  void HandleTranslationUnit(ASTContext &context) override {
    bound.inlineRules = findInlineRules(context);
    RuleSources sources{.inlineRules = bound.inlineRules};
    sources.inlineRules.push_back({ruleText, {"rules.pv", 1, 1}});
    llvm::Expected<RuleSet> rules =
        loadRules(sources, *llvm::vfs::getRealFileSystem());
    if (!rules) {
      ADD_FAILURE() << llvm::toString(rules.takeError());
      return;
    }
    llvm::handleAllErrors(Describer(compiler, macros, *rules, bound).run(),
                          [&](const RuleError &error) {
                            bound.errors.push_back(
                                fmt::format("{}:{}: {}", error.position.line,
                                            error.position.column, error.text));
                          });
  }

private:
  CompilerInstance &compiler;
  const MacroLog &macros;
  std::string ruleText;
  Bound &bound;
};

struct Action final : ASTFrontendAction {
  Action(std::string rules, Bound &bound)
      : rules(std::move(rules)), bound(bound) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    return std::make_unique<Consumer>(compiler, rules, bound);
  }

  std::string rules;
  Bound &bound;
};

Bound bindFile(const std::string &rules, const std::string &code, Lines flags,
               const std::string &file) {
  flags.insert(flags.end(), {"-w", "-resource-dir=" PATHVERIFY_RESOURCE_DIR,
                             "-I" PATHVERIFY_SOURCE_DIR "/include"});
  Bound bound;
  EXPECT_TRUE(
      tooling::runToolOnCodeWithArgs(std::make_unique<Action>(rules, bound),
                                     code, flags, file, PATHVERIFY_CLANG));
  return bound;
}

} // namespace

Bound bindC(const std::string &rules, const std::string &code,
            const Lines &flags) {
  return bindFile(rules, code, flags, "input.c");
}

Bound bindCxx(const std::string &rules, const std::string &code) {
  return bindFile(rules, code, {"-std=c++23"}, "input.cpp");
}

std::string withObject(const std::string &clauses) {
  return "property p(c) {\n" + clauses + "\nall .*; }";
}

std::string withEvents(const std::string &clauses) {
  return "property p {\n" + clauses + "\nall .*; }";
}

} // namespace pathverify
