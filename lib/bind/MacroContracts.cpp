#include "bind/MacroContracts.h"

#include "bind/BindingExprs.h"
#include "bind/Names.h"
#include "rules/MacroAttribute.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace pathverify::binding {

static bool hasMacroAttribute(const Protocol &protocol) {
  const std::string prefix = macroAttribute("");
  return llvm::any_of(protocol.events, [&](const Event &event) {
    return llvm::any_of(event.patterns, [&](const CallPattern &pattern) {
      return pattern.name.text.starts_with(prefix);
    });
  });
}

static bool mayComeFirst(Acceptor &acceptor, EventId event) {
  return acceptor.step(acceptor.start(), event).kind == Transition::Moves;
}

/// Null unless the pattern names a function that takes its object by address.
static const RecordDecl *structureTakenBy(const CallPattern &pattern,
                                          const ASTContext &context) {
  if (pattern.object != CallPattern::ObjectPlace::Argument)
    return nullptr;
  const auto *function =
      dyn_cast_or_null<FunctionDecl>(lookUp(pattern.name.text, context));
  if (!function)
    return nullptr;
  for (const auto [argument, parameter] :
       llvm::zip(pattern.arguments, function->parameters()))
    if (argument.kind == ArgumentPattern::Object &&
        parameter->getType()->isPointerType())
      return parameter->getType()->getPointeeType()->getAsRecordDecl();
  return nullptr;
}

MacroContracts::MacroContracts(const ASTContext &context, const MacroLog &log,
                               const RuleSet &rules, const Patterns &patterns,
                               PatternBinder &binder, Program &program,
                               Storage &storage)
    : context(context), rules(rules), patterns(patterns), binder(binder),
      program(program), storage(storage) {
  if (llvm::any_of(rules.protocols, hasMacroAttribute))
    macros.emplace(context, log, [&](StringRef name) {
      return !patterns.attributes.find(macroAttribute(name)).empty();
    });
}

ArrayRef<ProtocolId> MacroContracts::protocolsOf(const Decl *type) {
  if (!takers) {
    takers.emplace();
    for (const auto [index, protocol] : llvm::enumerate(rules.protocols))
      for (const Event &event : protocol.events)
        for (const CallPattern &pattern : event.patterns)
          if (const RecordDecl *taken = structureTakenBy(pattern, context))
            (*takers)[taken->getCanonicalDecl()].emplace_back(index);
  }
  return (*takers)[type];
}

std::vector<MacroContracts::Declared>
MacroContracts::read(ArrayRef<DeclarationMacro> written,
                     const Signature &signature) {
  std::vector<Declared> all;
  for (const DeclarationMacro &macro : written) {
    const SpelledObject object =
        objectSpelled(macro.argument, *macro.declaration, signature, program,
                      storage)
            .value_or(SpelledObject());
    const ArrayRef<ProtocolId> owners = protocolsOf(object.type);
    for (const Clause &clause :
         patterns.attributes.find(macroAttribute(macro.name))) {
      const ArgumentPattern &wanted = clause.pattern->arguments.front();
      const bool isOwn = llvm::is_contained(owners, clause.protocol);
      const bool isOfAnother =
          rules[clause.protocol].hasObject() && !owners.empty() && !isOwn;
      if (!clause.protocol || isOfAnother ||
          (wanted.kind == ArgumentPattern::Name &&
           macro.argument != Words{wanted.name}))
        continue;
      const bool isExact = isOwn && wanted.kind == ArgumentPattern::Object;
      const Declared one{clause, isExact ? object.address : ExprId()};
      // A definition repeats what its prototype says.
      if (llvm::none_of(all, [&](const Declared &earlier) {
            return earlier.clause.pattern == clause.pattern &&
                   earlier.object == one.object;
          }))
        all.push_back(one);
    }
  }
  return all;
}

void MacroContracts::bind(const FunctionDecl &decl, bool returnsThroughAddress,
                          Function &function) {
  if (!macros)
    return;
  const auto written = macros->on(decl);
  if (written.empty())
    return;
  const Signature signature = signatureOf(decl, returnsThroughAddress);
  std::vector<Declared> all = read(written, signature);
  std::erase_if(all, [&](const Declared &one) {
    return function.isNamedBy(one.clause.protocol);
  });
  BindingExprs build(program);
  for (const Declared &one : all) {
    // A result may tell that the object was not taken after all. Of unseen
    // code it may tell anything.
    const bool mayBeConditional =
        !decl.getReturnType()->isVoidType() &&
        (!function.hasBody ||
         mayComeFirst(*rules[one.clause.protocol].acceptor, one.clause.event));
    // Two macros for one object do not say which event comes first.
    const bool isCertain =
        one.object && !mayBeConditional &&
        llvm::count_if(all, [&](const Declared &other) {
          return other.clause.protocol == one.clause.protocol &&
                 (!other.object || other.object == one.object);
        }) == 1;
    if (isCertain) {
      binder.bindAttribute(one.clause, signature, one.object, {},
                           function.hasBody ? function.promises
                                            : function.bindings);
    } else if (function.hasBody) {
      // An event that happens any number of times holds the body to nothing.
      std::vector<Binding> vague;
      binder.bindAttribute(one.clause, signature,
                           build.unknown(ScalarType::pointer()), {}, vague);
      for (Binding &binding : vague)
        binding.times = build.unknown(ScalarType::integer());
      llvm::append_range(function.promises, vague);
    }
  }
}

} // namespace pathverify::binding
