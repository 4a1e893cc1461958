#include "bind/Binder.h"

#include "bind/Annotations.h"
#include "bind/Capabilities.h"
#include "bind/Declarations.h"
#include "bind/GivenCalls.h"
#include "bind/ImpliedEvents.h"
#include "bind/MacroContracts.h"
#include "bind/MacroEvents.h"
#include "bind/Names.h"
#include "bind/StoredObjects.h"
#include "bind/Traits.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace pathverify::binding;

namespace pathverify {
namespace {

/// A virtual method is called without being named.
bool mayBeCalled(const FunctionDecl &decl) {
  const auto *method = dyn_cast<CXXMethodDecl>(&decl);
  return decl.isReferenced() || decl.isUsed(false) ||
         (method && (method->isVirtual() || isa<CXXDestructorDecl>(method)));
}

const FunctionType *calleeTypeOf(const ValueDecl &pointer) {
  const QualType pointee = pointer.getASTContext()
                               .getBaseElementType(pointer.getType())
                               ->getPointeeType();
  return pointee.isNull() ? nullptr : pointee->getAs<FunctionType>();
}

class AstBinder final : public Binder {
public:
  AstBinder(ASTContext &context, Preprocessor &preprocessor,
            const MacroLog &macros, const RuleSet &rules, Program &program,
            Storage &storage)
      : context(context), rules(rules), program(program), storage(storage),
        hasMarkers(mayHaveMarkers(context)), constants(context, preprocessor),
        patterns(rules, context, preprocessor),
        patternBinder(
            rules, program, [this](StringRef name) { return constant(name); },
            mistakes),
        annotations(context, rules, patternBinder, mistakes),
        macroEvents(context, macros, patterns, patternBinder, program),
        macroContracts(context, macros, rules, patterns, patternBinder, program,
                       storage),
        givenCalls(context, rules, patterns, constants, patternBinder, program),
        impliedEvents(context, patterns, patternBinder, program, storage),
        traits(context, preprocessor, rules, constants),
        hasAnnotatedEvents(hasMarkers && annotations.check()) {
    patternBinder.findVariable = [this](StringRef name) {
      return addressOf(name);
    };
  }

  bool mayHaveEvents() override {
    // Looking through a precompiled header would load all of it.
    if (hasAnnotatedEvents || !macroEvents.empty() ||
        !patterns.accesses.empty() ||
        context.getTranslationUnitDecl()->hasExternalLexicalStorage())
      return true;
    bool found = false;
    walkDeclarations(context, [&](const Decl &decl) {
      // Only its instances can be called.
      if (const auto *function = dyn_cast<FunctionDecl>(&decl);
          function && function->isDependentContext())
        return Walk::Skip;
      found = mayBeEvent(decl);
      return found ? Walk::Stop : Walk::Enter;
    });
    return found;
  }

  void bind(const FunctionDecl &decl, bool returnsThroughAddress,
            Function &function) override {
    std::vector<Binding> &bindings = function.bindings;
    for (const FunctionName &name : namesOf(decl)) {
      const auto clauses = patterns.calls.find(name.text);
      const auto roles = patterns.roles.find(name.text);
      if (clauses.empty() && roles.empty())
        continue;
      const Signature signature =
          signatureOf(decl, returnsThroughAddress, name);
      for (const Clause &clause : clauses)
        if (canMean(*clause.pattern, decl))
          bindClause(clause, decl, signature, bindings);
      for (const RoleRule *rule : roles)
        if (canMean(rule->role, rule->name, decl) &&
            canPlay(rule->role, signature))
          play(*rule, function);
    }
    if (hasMarkers)
      bindAnnotations(decl, returnsThroughAddress, bindings);
    if (const Attributes says = attributesOf(decl, patterns);
        says != Attributes::SayNothing)
      bindCapabilities(decl, signatureOf(decl, returnsThroughAddress), patterns,
                       patternBinder, program, storage,
                       says == Attributes::Describe ? bindings
                                                    : function.promises);
    macroContracts.bind(decl, returnsThroughAddress, function);
    bindRole(decl, returnsThroughAddress, function);
    patternBinder.normalise(function);
  }

  std::optional<GuardEffects>
  guardEffects(const FunctionDecl &decl, bool returnsThroughAddress) override {
    if (!belongsToUnseenGuard(decl))
      return std::nullopt;
    return guardEffectsOf(decl, signatureOf(decl, returnsThroughAddress),
                          program, storage);
  }

  FunctionId namedPointer(const ValueDecl &pointer,
                          bool returnsThroughAddress) override {
    const auto [entry, isNew] =
        pointers.try_emplace(pointer.getCanonicalDecl());
    const FunctionType *type = calleeTypeOf(pointer);
    if (!isNew || !type)
      return entry->second;
    const Signature signature =
        signatureOf(*type, returnsThroughAddress, context);
    Function function{.name = qualifiedNameOf(pointer),
                      .resultType = signature.result};
    for (const std::string &name : namesOfPointer(pointer)) {
      for (const Clause &clause : patterns.calls.find(name))
        patternBinder.bind(clause, signature, true, function.bindings);
      for (const RoleRule *rule : patterns.roles.find(name))
        if (canPlay(rule->role, signature))
          play(*rule, function);
    }
    patternBinder.normalise(function);
    if (!function.bindings.empty() || !function.operations.empty() ||
        function.role != Role::None)
      entry->second = program.add(std::move(function));
    return entry->second;
  }

  void enter(const Decl &decl) override { macroEvents.enter(decl); }

  const SourceEvent *eventAt(const Stmt &statement) override {
    if (const SourceEvent *event = macroEvents.at(statement))
      return event;
    if (const SourceEvent *event = impliedEvents.ofWholeAccess(statement))
      return event;
    if (const auto *call = dyn_cast<CallExpr>(&statement)) {
      const SourceEvent *event = givenCalls.at(*call);
      return event ? event : lostTraitsAt(*call);
    }
    const auto marker = hasMarkers ? markerAt(statement) : std::nullopt;
    if (marker && marker->kind == Marker::Rendezvous)
      return &rendezvousCalled(marker->text);
    if (!marker || marker->kind != Marker::Emit)
      return nullptr;
    const auto [entry, isNew] = emits.try_emplace(marker->text);
    if (isNew) {
      entry->second.function = program.add(Function{
          .name = "PV_EMIT", .bindings = annotations.bindEmit(*marker)});
      emitForms[entry->second.function] = {
          {.annotations = {annotations.readEmit(*marker)}}};
    }
    return &entry->second;
  }

  ImpliedEvents &implied() override { return impliedEvents; }

  uint32_t traitsOf(const ValueDecl &decl) override {
    return rules.traits.empty() ? 0 : traits.of(decl);
  }

  bool hasMixedTraits(const ValueDecl &decl) override {
    return !rules.traits.empty() && traits.isMixed(decl);
  }

  std::vector<std::pair<int64_t, uint32_t>>
  memberTraitsOf(const VarDecl &variable) override {
    return traits.ofMembers(variable);
  }

  bool isInterrupt(const FunctionDecl &decl) override {
    return llvm::any_of(rules.interrupts, [&](const Interrupt &each) {
      return each.handler.matches(qualifiedNameOf(decl));
    });
  }

  bool isEntry(const FunctionDecl &decl) override {
    return (hasMarkers && hasEntryMarker(decl)) ||
           (!rules.entries.empty() &&
            llvm::any_of(namesOf(decl), [&](const FunctionName &name) {
              return !patterns.entries.find(name.text).empty();
            }));
  }

  std::vector<CallForm> formsOf(const FunctionDecl &decl,
                                bool returnsThroughAddress) override {
    std::vector<CallForm> forms;
    for (const FunctionName &name : namesOf(decl)) {
      const FunctionDecl *bearer = forms.empty() ? &decl : name.overridden;
      forms.push_back({name.text,
                       signatureOf(decl, returnsThroughAddress, name),
                       mayBelongToLibrary(decl)});
      if (hasMarkers && bearer)
        forms.back().annotations = annotations.on(*bearer);
    }
    return forms;
  }
  std::vector<CallForm> formsOfEmit(FunctionId function) override {
    return emitForms.lookup(function);
  }
  std::optional<Constant> constant(StringRef name) override {
    return constants.find(name);
  }
  bool mayGetTraits(const ValueDecl &decl) override {
    return traits.mayBeGivenTo(decl);
  }
  bool isSetUpElsewhere(const ValueDecl &decl) override {
    return traits.mayBeGivenTo(decl) && !traits.isSetUp(decl);
  }

  llvm::Error takeErrors() override { return mistakes.take(); }
  std::vector<PatternUse> patternUses() const override {
    return patternBinder.patternUses();
  }

private:
  llvm::SmallVector<std::string, 2>
  namesOfPointer(const ValueDecl &pointer) const {
    if (const auto *field = dyn_cast<FieldDecl>(&pointer))
      return patterns.fieldNames.of(*field);
    if (cast<VarDecl>(pointer).isFileVarDecl())
      return {qualifiedNameOf(pointer)};
    return {};
  }

  ExprId addressOf(StringRef name) {
    const auto *variable = dyn_cast_or_null<VarDecl>(lookUp(name, context));
    return variable ? program.intern({Op::VariableAddress,
                                      ScalarType::pointer(),
                                      {},
                                      {},
                                      storage.cellOf(*variable).index})
                    : ExprId();
  }

  /// The patterns `[[allocates]]`, `[[reallocates]]` and `[[frees]]`. A name is
  /// more specific.
  void bindRole(const FunctionDecl &decl, bool returnsThroughAddress,
                Function &function) {
    const bool allocates = function.role == Role::Allocates ||
                           function.role == Role::AllocatesZeroed;
    if (!allocates && function.role != Role::Frees)
      return;
    auto clauses = patterns.attributes.find(
        function.loweredAs == Role::Reallocates ? "reallocates"
        : allocates                             ? "allocates"
                                                : "frees");
    llvm::erase_if(clauses, [&](const Clause &clause) {
      return function.isNamedBy(clause.protocol);
    });
    const size_t known = function.bindings.size();
    for (const Clause &clause : clauses)
      patternBinder.bind(clause, signatureOf(decl, returnsThroughAddress), true,
                         function.bindings);
    for (Binding &binding : llvm::drop_begin(function.bindings, known))
      binding.isPromise = false;
  }

  /// A user's trait may allow less, so no proof can do without it.
  const SourceEvent *lostTraitsAt(const CallExpr &call) {
    const uint32_t lost = hasOwnVariants ? traits.lostAt(call) : 0;
    if (lost == 0)
      return nullptr;
    const auto [entry, isNew] = lostTraits.try_emplace(lost);
    if (!isNew)
      return &entry->second;
    Function function{.name =
                          "a trait is given to what is no variable or field"};
    for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
      if (protocol.mayAllowLess() &&
          llvm::any_of(protocol.variants, [&](const Protocol::Variant &each) {
            return (lost >> each.trait.index & 1U) != 0;
          }))
        function.bindings.push_back(
            {.protocol = ProtocolId(index), .effect = Binding::Hides});
    entry->second.function = program.add(std::move(function));
    return &entry->second;
  }

  const SourceEvent &rendezvousCalled(StringRef name) {
    const auto [entry, isNew] = rendezvous.try_emplace(name);
    if (!isNew)
      return entry->second;
    // The same number in every file.
    const ExprId number = program.intern(
        {.op = Op::Constant,
         .type = ScalarType::offset(),
         .value = static_cast<int64_t>(llvm::xxh3_64bits(name))});
    const Binding meeting{.event =
                              EventId(static_cast<size_t>(Sync::Rendezvous)),
                          .place = Binding::Passed,
                          .object = number};
    entry->second.function =
        program.add(Function{.name = name.str(), .operations = {meeting}});
    return entry->second;
  }

  void play(const RoleRule &rule, Function &function) {
    function.play(rule.role);
    if (rule.role == Role::Models)
      function.model = rule.model;
    llvm::SmallVector<TypeId, 0> types;
    for (const std::string &name : rule.thrown) {
      const auto *thrown =
          dyn_cast_or_null<CXXRecordDecl>(lookUp(name, context));
      if (!thrown || !thrown->hasDefinition())
        return;
      types.push_back(storage.exceptionType(*thrown));
    }
    if (!types.empty())
      function.thrown = std::move(types);
  }

  void bindClause(const Clause &clause, const FunctionDecl &decl,
                  const Signature &signature, std::vector<Binding> &bindings) {
    if (clause.pattern->object != CallPattern::ObjectPlace::Stored)
      patternBinder.bind(clause, signature, decl.isReferenced(), bindings);
    else if (const ExprId object = storedObjectOf(*clause.pattern, decl,
                                                  signature, program, storage))
      patternBinder.bindStored(clause, signature, object, bindings);
  }

  void bindAnnotations(const FunctionDecl &decl, bool returnsThroughAddress,
                       std::vector<Binding> &bindings) {
    annotations.bind(decl, signatureOf(decl, returnsThroughAddress), bindings);
    for (const FunctionName &name : namesOf(decl))
      if (name.overridden)
        annotations.bind(*name.overridden,
                         signatureOf(decl, returnsThroughAddress, name),
                         bindings);
  }

  bool namesEvent(StringRef name) const {
    return llvm::any_of(patterns.calls.find(name), [&](const Clause &clause) {
      // Threads may wait for each other without any lock.
      if (!clause.protocol)
        return clause.event == EventId(static_cast<size_t>(Sync::Start)) &&
               llvm::any_of(rules.protocols, std::mem_fn(&Protocol::isAcyclic));
      // A file that only prints has not touched `stdout`.
      return (clause.effect == Binding::Emits ||
              clause.effect == Binding::Hides) &&
             !clause.pattern->isOnOwner &&
             (clause.pattern->object != CallPattern::ObjectPlace::Stored ||
              !clause.pattern->stored.holder.empty() ||
              !isFromPack(clause.pattern->name.position));
    });
  }

  bool mayBeEvent(const Decl &decl) const {
    if (impliedEvents.mayBeEvent(decl))
      return true;
    if (const auto *pointer = dyn_cast<ValueDecl>(&decl);
        isa<FieldDecl, VarDecl>(decl))
      return pointer->isReferenced() && calleeTypeOf(*pointer) &&
             llvm::any_of(namesOfPointer(*pointer),
                          [&](StringRef name) { return namesEvent(name); });
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    return function && mayBeCalled(*function) &&
           (attributesOf(*function, patterns) == Attributes::Describe ||
            macroContracts.annotates(*function) ||
            (!patterns.attributes.find("allocates").empty() &&
             !patterns.roles.find(qualifiedNameOf(*function)).empty()) ||
            llvm::any_of(namesOf(*function), [&](const FunctionName &name) {
              return namesEvent(name.text);
            }));
  }

  ASTContext &context;
  const RuleSet &rules;
  Program &program;
  Storage &storage;
  bool hasMarkers;

  Mistakes mistakes;
  Constants constants;
  Patterns patterns;
  PatternBinder patternBinder;
  Annotations annotations;
  MacroEvents macroEvents;
  MacroContracts macroContracts;
  GivenCalls givenCalls;
  ImpliedEvents impliedEvents;
  Traits traits;
  bool hasAnnotatedEvents;
  bool hasOwnVariants =
      llvm::any_of(rules.protocols, std::mem_fn(&Protocol::mayAllowLess));

  llvm::DenseMap<const Decl *, FunctionId> pointers;
  llvm::DenseMap<FunctionId, std::vector<CallForm>> emitForms;
  llvm::StringMap<SourceEvent> emits, rendezvous;
  std::map<uint32_t, SourceEvent> lostTraits;
};

} // namespace

std::unique_ptr<Binder> makeBinder(ASTContext &context,
                                   Preprocessor &preprocessor,
                                   const MacroLog &macros, const RuleSet &rules,
                                   Program &program, Storage &storage) {
  return std::make_unique<AstBinder>(context, preprocessor, macros, rules,
                                     program, storage);
}

} // namespace pathverify
