#include "bind/Traits.h"

#include "bind/Declarations.h"
#include "bind/Matchers.h"
#include "bind/Names.h"
#include "bind/PatternBinder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace pathverify::binding {
namespace {

/// Leaves out casts, copies and the brackets around an array's elements.
const clang::Expr *coreOf(const clang::Expr *value) {
  while (true) {
    value = value->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
    const auto *list = dyn_cast<InitListExpr>(value);
    if (const auto *literal = dyn_cast<CompoundLiteralExpr>(value))
      value = literal->getInitializer();
    else if (list && list->getType()->isArrayType() &&
             list->getNumInits() != 0 && list->getInit(0))
      value = list->getInit(0);
    else
      return value;
  }
}

const clang::Expr *initialiserOf(const ValueDecl &decl) {
  if (const auto *field = dyn_cast<FieldDecl>(&decl))
    return field->getInClassInitializer();
  const auto *variable = dyn_cast<VarDecl>(&decl);
  return variable && !isa<ParmVarDecl>(variable) ? variable->getAnyInitializer()
                                                 : nullptr;
}

bool needsTrait(const Condition &condition) {
  return condition.kind == Condition::HasTrait ||
         (condition.kind == Condition::And &&
          llvm::any_of(condition.operands, needsTrait));
}

/// `when 0` takes the trait away for what follows in the same function.
bool onlyResets(const CallPattern &pattern) {
  return pattern.condition && pattern.condition->kind == Condition::Integer &&
         pattern.condition->value == 0;
}

/// The constant in `result == CONSTANT`; null for any other condition.
const Condition *wantedResult(const Condition &condition) {
  return condition.kind == Condition::Equal &&
                 condition.operands.front().kind == Condition::Result
             ? &condition.operands.back()
             : nullptr;
}

/// Whether `code` compares something with `value`, or has a `case` for it.
bool testsFor(int64_t value, const Stmt &code, const ASTContext &context) {
  const auto isValue = [&](const clang::Expr *operand) {
    const auto constant = constantOf(*operand, context);
    return constant && constant->value == value;
  };
  std::vector<const Stmt *> work{&code};
  while (!work.empty()) {
    const Stmt *statement = work.back();
    work.pop_back();
    if (!statement)
      continue;
    const auto *test = dyn_cast<BinaryOperator>(statement);
    const auto *label = dyn_cast<CaseStmt>(statement);
    if ((label && isValue(label->getLHS())) ||
        (test && test->isEqualityOp() &&
         (isValue(test->getLHS()) || isValue(test->getRHS()))))
      return true;
    llvm::append_range(work, statement->children());
  }
  return false;
}

/// Whether every run of `code` that gets to `later` has passed `earlier`, which
/// stands before it.
bool isOnWayTo(const Stmt &earlier, const Stmt &later, const Stmt &code) {
  const ParentMap parents(const_cast<Stmt *>(&code));
  llvm::SmallPtrSet<const Stmt *, 16> around;
  for (const Stmt *outer = &later; outer; outer = parents.getParent(outer))
    around.insert(outer);
  for (const Stmt *part = &earlier; !around.contains(part);) {
    const Stmt *outer = parents.getParent(part);
    const auto *choice = dyn_cast_or_null<IfStmt>(outer);
    if (!outer || (choice && part != choice->getCond()) ||
        isa<SwitchCase>(outer) ||
        (isa<SwitchStmt, ForStmt, WhileStmt, ConditionalOperator>(outer) &&
         part != *outer->child_begin()))
      return false;
    part = outer;
  }
  return true;
}

/// The variable and the offset of `&variable.field`; null for anything else.
std::pair<const Decl *, int64_t> memberAt(const clang::Expr *object) {
  const auto *address =
      object ? dyn_cast<UnaryOperator>(object->IgnoreParenCasts()) : nullptr;
  int64_t offset = 0;
  for (object = address ? address->getSubExpr()->IgnoreParens() : nullptr;
       isa_and_nonnull<MemberExpr>(object);) {
    const auto &member = cast<MemberExpr>(*object);
    const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
    if (!field || member.isArrow() || field->getParent()->isInvalidDecl())
      break;
    offset +=
        static_cast<int64_t>(field->getASTContext().getFieldOffset(field) / 8);
    object = member.getBase()->IgnoreParens();
    if (const auto *name = dyn_cast<DeclRefExpr>(object))
      return {name->getDecl()->getCanonicalDecl(), offset};
  }
  return {};
}

} // namespace

const ValueDecl *declarationOf(const clang::Expr *expr) {
  while (expr) {
    expr = expr->IgnoreParenCasts();
    if (const auto *name = dyn_cast<DeclRefExpr>(expr))
      return dyn_cast<VarDecl>(name->getDecl());
    if (const auto *member = dyn_cast<MemberExpr>(expr))
      return member->getMemberDecl();
    const auto *binary = dyn_cast<BinaryOperator>(expr);
    if (const auto *unary = dyn_cast<UnaryOperator>(expr))
      expr = unary->getSubExpr();
    else if (const auto *element = dyn_cast<ArraySubscriptExpr>(expr))
      expr = element->getBase();
    else
      expr = binary && binary->isAdditiveOp() ? binary->getLHS() : nullptr;
  }
  return nullptr;
}

/// What `type` is, points to or has as elements.
static const Type *objectTypeOf(QualType type) {
  const QualType pointee = type->getBaseElementTypeUnsafe()->getPointeeType();
  return (pointee.isNull() ? type : pointee)
      ->getBaseElementTypeUnsafe()
      ->getCanonicalTypeUnqualified()
      .getTypePtr();
}

struct Traits::CallSite {
  const clang::Expr *call;
  const FunctionDecl *callee = nullptr;
  ArrayRef<const clang::Expr *> arguments;
  const ValueDecl *receiver = nullptr;
  /// What the result is assigned to.
  const ValueDecl *target = nullptr;
  /// The body that the call stands in, if known.
  const Stmt *code = nullptr;
  llvm::SmallVector<Rule, 1> rules;

  CallSite(const clang::Expr &expr, const ValueDecl *target,
           const NameIndex<Rule> &index)
      : call(&expr), target(target) {
    if (const auto *construction = dyn_cast<CXXConstructExpr>(&expr)) {
      callee = construction->getConstructor();
      arguments = {construction->getArgs(), construction->getNumArgs()};
      receiver = target;
    } else {
      const auto &call = cast<CallExpr>(expr);
      callee = call.getDirectCallee();
      arguments = {call.getArgs(), call.getNumArgs()};
      if (const auto *method = dyn_cast<CXXMemberCallExpr>(&call)) {
        receiver = declarationOf(method->getImplicitObjectArgument());
      } else if (isa<CXXOperatorCallExpr>(call) &&
                 isa_and_nonnull<CXXMethodDecl>(callee)) {
        receiver = declarationOf(arguments.front());
        arguments = arguments.drop_front();
      }
    }
    if (callee)
      for (const FunctionName &name : namesOf(*callee))
        llvm::append_range(rules, index.find(name.text));
  }

  /// Null unless the object is an argument.
  const clang::Expr *argumentFor(const CallPattern &pattern) const {
    for (const auto [written, passed] : llvm::zip(pattern.arguments, arguments))
      if (written.kind == ArgumentPattern::Object ||
          written.kind == ArgumentPattern::ObjectOutput)
        return passed;
    return nullptr;
  }

  const ValueDecl *objectFor(const CallPattern &pattern) const {
    if (const clang::Expr *passed = argumentFor(pattern))
      return declarationOf(passed);
    return pattern.object == CallPattern::ObjectPlace::Result ? target
                                                              : receiver;
  }
};

Traits::Traits(ASTContext &context, Preprocessor &preprocessor,
               const RuleSet &rules, Constants &constants)
    : context(context), preprocessor(preprocessor), constants(constants),
      calls(preprocessor), declarations(preprocessor) {
  for (const auto [index, trait] : llvm::enumerate(rules.traits))
    for (const CallPattern &pattern : trait.patterns) {
      const Rule rule{1U << index, &trait, &pattern};
      if (pattern.form == CallPattern::Form::Initialiser)
        initialisers[pattern.name.text] |= rule.bit;
      else if (pattern.form == CallPattern::Form::Declaration)
        declarations.add(pattern.name, rule);
      else
        calls.add(pattern.name, rule);
      if (pattern.form == CallPattern::Form::Initialiser &&
          isUsed(pattern.name.text))
        byInitialisers |= rule.bit;
      needsSearch |= mayStartFrom(pattern);
      unseenPatterns.push_back(&pattern);
    }
}

void Traits::noteObjectType(const CallPattern &pattern) {
  const auto *function =
      dyn_cast_or_null<FunctionDecl>(lookUp(pattern.name.text, context));
  if (!function)
    return;
  if (pattern.object == CallPattern::ObjectPlace::Result)
    objectTypes.insert(objectTypeOf(function->getReturnType()));
  else if (const auto *method = dyn_cast<CXXMethodDecl>(function);
           method && pattern.object == CallPattern::ObjectPlace::Receiver)
    objectTypes.insert(objectTypeOf(method->getFunctionObjectParameterType()));
  for (const auto [written, parameter] :
       llvm::zip(pattern.arguments, function->parameters()))
    if (written.kind == ArgumentPattern::Object ||
        written.kind == ArgumentPattern::ObjectOutput)
      objectTypes.insert(objectTypeOf(parameter->getType()));
}

bool Traits::mayBeGivenTo(const ValueDecl &decl) {
  for (const CallPattern *pattern : std::exchange(unseenPatterns, {}))
    noteObjectType(*pattern);
  return objectTypes.contains(objectTypeOf(decl.getType())) &&
         !isInSystemHeader(decl);
}

bool Traits::isSetUp(const ValueDecl &decl) {
  if (!hasSearched)
    needsSearch = true;
  const auto isTold = [](const Tally &tally) {
    return (tally.given | tally.withheld) != 0;
  };
  if (isTold(tallyOf(decl)) || spelledOut.contains(decl.getCanonicalDecl()))
    return true;
  // A pointer may lead to any that the file sets up.
  return !decl.getType()->getPointeeType().isNull() &&
         llvm::any_of(llvm::make_second_range(known), isTold);
}

bool Traits::isUsed(StringRef macroName) const {
  const IdentifierInfo *name = preprocessor.getIdentifierInfo(macroName);
  const MacroInfo *macro = preprocessor.getMacroInfo(name);
  return macro ? macro->isUsed() : name->hadMacroDefinition();
}

/// Whether the pattern may give a trait that nothing else had before.
bool Traits::mayStartFrom(const CallPattern &pattern) const {
  if (pattern.form == CallPattern::Form::Declaration)
    return true;
  if (pattern.form == CallPattern::Form::Initialiser)
    return isUsed(pattern.name.text);
  if (onlyResets(pattern) ||
      (pattern.condition && needsTrait(*pattern.condition)))
    return false;
  if (const Condition *wanted =
          pattern.condition ? wantedResult(*pattern.condition) : nullptr;
      wanted && wanted->kind == Condition::Name && !isUsed(wanted->name) &&
      !lookUp(wanted->name, context))
    return false;
  if (pattern.name.isGlob || StringRef(pattern.name.text).contains(':'))
    return true;
  const std::string name = renamedByMacro(pattern.name.text, preprocessor)
                               .value_or(pattern.name.text);
  return mayBeSpelled(name, context) &&
         llvm::any_of(
             context.getTranslationUnitDecl()->lookup(
                 &context.Idents.get(name)),
             [](const NamedDecl *decl) { return decl->isReferenced(); });
}

bool Traits::Tally::add(Tally other) {
  const bool grows =
      ((other.given & ~given) | (other.withheld & ~withheld)) != 0;
  given |= other.given;
  withheld |= other.withheld;
  return grows;
}

Traits::Tally &Traits::tallyOf(const ValueDecl &decl) {
  if (std::exchange(needsSearch, false))
    search();
  const auto [entry, isNew] = known.try_emplace(decl.getCanonicalDecl());
  if (isNew)
    entry->second.given =
        ofInitialiser(initialiserOf(decl)) | declaredFor(decl);
  return entry->second;
}

uint32_t Traits::declaredFor(const ValueDecl &decl) const {
  uint32_t traits = 0;
  for (const Rule &rule : declarations.find(qualifiedNameOf(decl)))
    traits |= rule.bit;
  return traits;
}

uint32_t Traits::of(const ValueDecl &decl) {
  const Tally tally = tallyOf(decl);
  return tally.sure() | (tally.withheld != 0 ? declaredFor(decl) : 0);
}

bool Traits::isMixed(const ValueDecl &decl) {
  const uint32_t sure = of(decl);
  return tallyOf(decl).given != sure;
}

std::vector<std::pair<int64_t, uint32_t>>
Traits::ofMembers(const VarDecl &variable) {
  if (std::exchange(needsSearch, false))
    search();
  std::vector<std::pair<int64_t, uint32_t>> found;
  const Decl *whole = variable.getCanonicalDecl();
  for (const auto &[place, member] :
       llvm::make_range(members.lower_bound({whole, 0}),
                        members.upper_bound({whole, INT64_MAX})))
    if (const auto &[field, tally] = member;
        tally.sure() == tally.given && isMixed(*field))
      found.emplace_back(place.second, tally.given);
  return found;
}

uint32_t Traits::lostAt(const clang::Expr &call) {
  if (std::exchange(needsSearch, false))
    search();
  return givenToUnnamed.lookup(&call);
}

uint32_t Traits::ofInitialiser(const clang::Expr *value) const {
  if (!value || initialisers.empty())
    return 0;
  const SourceManager &sources = context.getSourceManager();
  uint32_t traits = 0;
  for (const clang::Expr *part : {value, coreOf(value)})
    for (SourceLocation at = part->getBeginLoc(); at.isMacroID();
         at = sources.getImmediateMacroCallerLoc(at))
      traits |= initialisers.lookup(
          Lexer::getImmediateMacroName(at, sources, context.getLangOpts()));
  return traits;
}

Traits::Tally Traits::tallyOfInitialiser(const clang::Expr &value) const {
  const uint32_t traits = ofInitialiser(&value);
  Tally tally{traits};
  if (const auto *list = dyn_cast<InitListExpr>(value.IgnoreImplicit());
      list && list->getType()->isArrayType()) {
    for (const clang::Expr *element : list->inits())
      if (element)
        tally.add(tallyOfInitialiser(*element));
    // Mere zeros are there to be initialised by a call.
  } else if (!value.getType()->isScalarType() &&
             coreOf(&value)->getBeginLoc().isMacroID()) {
    tally.withheld = ~traits & byInitialisers;
  }
  return tally;
}

bool Traits::give(const clang::Expr *object, const ValueDecl *decl,
                  Tally traits) {
  if (!decl || (traits.given | traits.withheld) == 0)
    return false;
  if (const auto place = memberAt(object); place.first) {
    members[place].first = decl;
    members[place].second.add(traits);
  }
  return tallyOf(*decl).add(traits);
}

void Traits::search() {
  hasSearched = true;
  Initialisations found;
  std::vector<CallSite> sites;
  const auto initialise = [&](const ValueDecl *target,
                              const clang::Expr *value) {
    if (!target || !value)
      return;
    give(nullptr, target, tallyOfInitialiser(*value));
    if (coreOf(value)->getBeginLoc().isMacroID())
      spelledOut.insert(target->getCanonicalDecl());
    if (isa<CallExpr, CXXConstructExpr>(coreOf(value)))
      sites.emplace_back(*coreOf(value), target, calls);
  };
  walkDeclarations(context, [&](const Decl &decl) {
    if (isInSystemHeader(decl))
      return Walk::Skip;
    if (decl.isTemplated())
      return Walk::Enter;
    if (const auto *value = dyn_cast<ValueDecl>(&decl))
      initialise(value, initialiserOf(*value));
    if (const auto *whole = dyn_cast<VarDecl>(&decl);
        whole && initialiserOf(*whole))
      giveToFields(*initialiserOf(*whole), whole, 0);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl))
      for (const CXXCtorInitializer *member : constructor->inits())
        initialise(member->getAnyMember(), member->getInit());
    for (const Stmt *code : codeOf(decl)) {
      findInitialisations(*code, found);
      for (const clang::Expr *call : std::exchange(found.calls, {}))
        sites.emplace_back(*call, nullptr, calls).code = code;
    }
    return Walk::Enter;
  });
  for (const auto &[target, value] : found.assignments)
    initialise(declarationOf(target), value);
  for (const clang::Expr *list : found.lists)
    giveToFields(*list, nullptr, 0);
  for (const CallSite &call : sites)
    if (!call.rules.empty())
      named.push_back(&call);
  // Nothing is withheld before all is given.
  for (const bool withholds : {false, true})
    for (bool hasGrown = true; std::exchange(hasGrown, false);)
      for (const CallSite &call : sites)
        hasGrown |= apply(call, withholds);
  named.clear();
}

void Traits::giveToFields(const clang::Expr &value, const VarDecl *whole,
                          int64_t offset) {
  const auto *list = dyn_cast<InitListExpr>(value.IgnoreImplicit());
  if (list && !list->isSemanticForm())
    list = list->getSemanticForm();
  const RecordDecl *record =
      list ? list->getType()->getAsRecordDecl() : nullptr;
  // The lists inside an initialiser macro fill the parts of the lock itself.
  if (!record || record->isUnion() || record->isInvalidDecl() ||
      list->isTransparent() || ofInitialiser(list) != 0)
    return;
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  unsigned index = derived ? derived->getNumBases() : 0;
  for (const FieldDecl *field : record->fields()) {
    if (field->isUnnamedBitField() || index == list->getNumInits())
      continue;
    const clang::Expr *init = list->getInit(index++);
    const uint32_t traits = ofInitialiser(init);
    // Mere zeros are there to be initialised by a call.
    const bool isSpelled = init && init->getBeginLoc().isMacroID();
    if (isSpelled)
      spelledOut.insert(field->getCanonicalDecl());
    if (isSpelled && !field->getType()->isScalarType())
      tallyOf(*field).add(tallyOfInitialiser(*init));
    else
      give(nullptr, field, {traits});
    if (!whole || !init)
      continue;
    const int64_t start =
        offset + static_cast<int64_t>(context.getFieldOffset(field) / 8);
    giveToFields(*init, whole, start);
    if (isSpelled)
      members[{whole->getCanonicalDecl(), start}] = {field, {traits}};
  }
}

bool Traits::apply(const CallSite &call, bool withholds) {
  bool hasGrown = false;
  const auto add = [&](const clang::Expr *object, const ValueDecl *decl,
                       Tally traits) {
    hasGrown |=
        give(object, decl, {traits.given, withholds ? traits.withheld : 0});
  };
  for (const Rule &rule : call.rules)
    if (!onlyResets(*rule.pattern)) {
      const ValueDecl *object = call.objectFor(*rule.pattern);
      const Tally outcome = outcomeOf(rule, call);
      add(call.argumentFor(*rule.pattern), object, outcome);
      if (!object && rule.pattern->object != CallPattern::ObjectPlace::Result)
        givenToUnnamed[call.call] |= outcome.given;
    }
  // What a function does to its parameter, it does to the argument.
  if (const FunctionDecl *definition =
          call.callee ? call.callee->getDefinition() : nullptr)
    for (const auto [parameter, argument] :
         llvm::zip(definition->parameters(), call.arguments))
      add(argument, declarationOf(argument), known.lookup(parameter));
  // What a factory has set up goes where its result does.
  if (const auto *body = dyn_cast_or_null<CompoundStmt>(
          call.callee && call.target ? call.callee->getBody() : nullptr))
    if (const auto *exit = dyn_cast_or_null<ReturnStmt>(body->body_back()))
      if (const ValueDecl *returned = declarationOf(exit->getRetValue());
          returned && returned->getType()->isPointerType())
        add(nullptr, call.target, known.lookup(returned->getCanonicalDecl()));
  return hasGrown;
}

Traits::Tally Traits::outcomeOf(const Rule &rule, const CallSite &call) {
  const CallPattern &pattern = *rule.pattern;
  const WrittenCall text{call.arguments, pattern, rule.trait->objectName,
                         context, constants};
  bool isSure = true;
  const auto ask = [&](const Condition &question) {
    if (const Condition *wanted = wantedResult(question)) {
      const auto value = text.evaluate(*wanted);
      return value && call.code && testsFor(*value, *call.code, context);
    }
    const uint32_t bit = 1U << question.trait.index;
    const ValueDecl *decl = declarationOf(text.argument(question.name));
    const Tally state = decl ? stateAt(*decl, bit, call) : Tally();
    isSure &= (state.withheld & bit) == 0;
    return (state.given & bit) != 0;
  };
  if (text.fits(pattern.condition) &&
      (!pattern.condition || text.shows(*pattern.condition, ask)))
    return {rule.bit, isSure ? 0 : rule.bit};
  if (text.mayFit(pattern.condition))
    return {rule.bit, rule.bit};
  // Not to test a result says nothing of the object.
  const bool isSilent = !text.hasArity() ||
                        (pattern.condition && wantedResult(*pattern.condition));
  return {0, isSilent ? 0 : rule.bit};
}

Traits::Tally Traits::stateAt(const ValueDecl &decl, uint32_t bit,
                              const CallSite &call) {
  const SourceManager &sources = context.getSourceManager();
  const auto *variable = dyn_cast<VarDecl>(&decl);
  std::optional<Tally> state;
  for (const CallSite *other : named)
    for (const Rule &rule : other->rules) {
      if (rule.bit != bit || !call.code || other->code != call.code ||
          other->objectFor(*rule.pattern) != &decl)
        continue;
      if (!state)
        state = variable && variable->isLocalVarDecl() ? Tally{0, bit}
                                                       : tallyOf(decl);
      if (!sources.isBeforeInTranslationUnit(other->call->getEndLoc(),
                                             call.call->getEndLoc()))
        continue;
      const Tally outcome = outcomeOf(rule, *other);
      if (isOnWayTo(*other->call, *call.call, *call.code))
        state = outcome;
      else
        state->add(outcome);
    }
  return state ? *state : tallyOf(decl);
}

} // namespace pathverify::binding
