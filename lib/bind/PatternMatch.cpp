// The part of `PatternBinder` that fits one pattern to one signature.
#include "bind/PatternBinder.h"

#include "bind/BindingExprs.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

namespace pathverify::binding {
namespace {

bool usesResult(const Condition &condition) {
  return condition.contains(
      [](const Condition &part) { return part.kind == Condition::Result; });
}

/// `ignore fd < 0` shows that the objects are numbers.
bool hasNumbersAsObjects(const Protocol &protocol) {
  return protocol.ignore &&
         protocol.ignore->contains([&](const Condition &part) {
           return llvm::is_contained({Condition::Less, Condition::LessEqual,
                                      Condition::Greater,
                                      Condition::GreaterEqual},
                                     part.kind) &&
                  part.mentions(protocol.objectName);
         });
}

bool hasFittingArity(const CallPattern &pattern, const Signature &signature) {
  const size_t written = pattern.arguments.size();
  const size_t declared = signature.parameters.size();
  return written == declared ||
         (written < declared ? pattern.acceptsMoreArguments
                             : signature.firstVariadic.has_value());
}

} // namespace

/// One attempt to fit a pattern to a signature.
class PatternBinder::Match {
public:
  Match(PatternBinder &binder, const Clause &clause, const Signature &signature)
      : binder(binder), build(binder.program), clause(clause),
        pattern(*clause.pattern), protocol(binder.rules[clause.protocol]),
        signature(signature), isPacked(isFromPack(pattern.name.position)) {}

  void readCall() {
    fits = hasFittingArity(pattern, signature);
    for (size_t i = 0; fits && i < pattern.arguments.size(); ++i)
      readArgument(pattern.arguments[i], i);
    if (pattern.object == CallPattern::ObjectPlace::Result)
      readResult();
    else if (pattern.object == CallPattern::ObjectPlace::Receiver)
      readReceiver();
    else if (pattern.object == CallPattern::ObjectPlace::Number)
      addObject(Binding::Passed, build.literal(pattern.number));
    else if (pattern.object == CallPattern::ObjectPlace::None)
      addObject(Binding::NoObject, {});
    if (pattern.returnsOwner) {
      fits &= signature.result.bits != 0;
      taskArgument = build.result(signature.result);
    }
  }

  void readStored(ExprId value) { addObject(Binding::Passed, value); }

  void readAttribute(ExprId object, ExprId condition) {
    required = condition;
    if (protocol.hasObject())
      addObject(Binding::Passed, object);
    else
      addObject(Binding::NoObject, {});
  }

  void finish(bool isCalled, std::vector<Binding> &bindings) {
    for (Binding &binding : found)
      if (fits && binding.effect != Binding::Hides)
        addConditions(binding);
    if (!fits)
      return;
    binder.matchedPatterns.insert(&pattern);
    if (undefined.empty())
      llvm::append_range(bindings, found);
    else if (isCalled && !isPacked)
      for (const auto &[name, position] : undefined)
        binder.mistakes.add(
            position,
            fmt::format("'{}' is neither an integer constant of this file nor "
                        "an argument that 'when' or 'times' uses",
                        name));
  }

private:
  Parameter parameterAt(size_t index, ArgumentPattern::Kind use) const {
    const bool isDeclared = index < signature.parameters.size();
    if (isDeclared && !(use == ArgumentPattern::ObjectOutput &&
                        signature.parameters[index].isUntyped()))
      return signature.parameters[index];
    // The call's own argument is converted to the type given here.
    const ScalarType object = hasNumbersAsObjects(protocol)
                                  ? ScalarType::integer()
                                  : ScalarType::pointer();
    Parameter parameter{
        .argument = isDeclared ? signature.parameters[index].argument
                               : static_cast<unsigned>(
                                     signature.firstVariadic.value_or(0) +
                                     index - signature.parameters.size()),
        .type = use == ArgumentPattern::Object ? object : ScalarType::offset()};
    if (use == ArgumentPattern::ObjectOutput) {
      parameter.type = ScalarType::pointer();
      parameter.pointee = object;
      parameter.pointeeBytes = object.bits / 8;
    }
    return parameter;
  }

  void readArgument(const ArgumentPattern &argument, size_t index) {
    if (argument.kind == ArgumentPattern::Any ||
        (argument.kind == ArgumentPattern::Name &&
         argument.name == pattern.stored.holder))
      return;
    const Parameter parameter = parameterAt(index, argument.kind);
    if (parameter.type.bits == 0 ||
        (argument.kind == ArgumentPattern::Text && parameter.isReference &&
         parameter.pointee.bits == 0))
      return readUnfollowed(argument);
    const ExprId passed = build.argument(parameter.argument, parameter.type);
    if (argument.kind == ArgumentPattern::Text) {
      fits = parameter.type.isPointer || index >= signature.parameters.size();
      require(build.matchesText(passed, argument.name));
    } else if (argument.kind == ArgumentPattern::Address) {
      const ExprId address =
          binder.findVariable ? binder.findVariable(argument.name) : ExprId();
      fits = address && parameter.type.isPointer;
      if (fits)
        require(build.equal(passed, address));
    } else if (!clause.protocol && argument.name == TaskName) {
      task = passed;
      fits = parameter.type.isPointer && !hasReadReference;
    } else if (clause.protocol ? clause.effect == Binding::Links &&
                                     argument.name == protocol.ownerName
                               : argument.name == ArgumentName) {
      taskArgument = passed;
    } else if (argument.kind == ArgumentPattern::Object) {
      if (pattern.object == CallPattern::ObjectPlace::Argument)
        addObject(Binding::Passed, passed);
    } else if (argument.kind == ArgumentPattern::ObjectOutput) {
      fits = parameter.pointee.bits != 0;
      const auto offset = static_cast<int64_t>(
          static_cast<uint64_t>(argument.value) * parameter.pointeeBytes);
      addObject(Binding::Written, build.advance(passed, offset),
                parameter.pointee);
    } else {
      const bool isIndirect =
          parameter.isReference && parameter.pointee.bits != 0;
      hasReadReference |= parameter.isReference;
      readValue(argument,
                isIndirect ? build.load(passed, parameter.pointee) : passed);
    }
  }

  /// Whether a user's event still counts if a value is not followed. A pack
  /// means another overload then.
  bool keepsEvent() const {
    return !isPacked && clause.protocol && clause.effect == Binding::Emits;
  }

  /// For a structure or a floating-point number.
  void readUnfollowed(const ArgumentPattern &argument) {
    fits = keepsEvent();
    if (argument.kind == ArgumentPattern::Object ||
        argument.kind == ArgumentPattern::ObjectOutput)
      found.push_back({.protocol = clause.protocol, .effect = Binding::Hides});
    else if (argument.kind == ArgumentPattern::Name && isUsed(argument.name))
      named[argument.name] = build.unknown(ScalarType::offset());
    else
      require(build.unknown(ScalarType::boolean()));
  }

  bool isUsed(llvm::StringRef name) const {
    return llvm::any_of(
        std::array{&pattern.condition, &pattern.times, &pattern.given},
        [&](const auto *clause) {
          return *clause && (*clause)->mentions(name);
        });
  }

  void readValue(const ArgumentPattern &argument, ExprId value) {
    if (argument.kind == ArgumentPattern::Integer)
      require(build.equal(value, build.literal(argument.value)));
    else if (isUsed(argument.name))
      named[argument.name] = value;
    else if (const auto constant = binder.findConstant(argument.name))
      require(build.equal(value, build.constant(*constant)));
    else
      undefined.emplace_back(argument.name, argument.position);
  }

  void readResult() {
    if (signature.constructs)
      addObject(Binding::Passed, build.argument(0, ScalarType::pointer()));
    else if (signature.result.bits != 0)
      addObject(Binding::Returned, {});
    else
      fits = false;
  }

  void readReceiver() {
    if (!signature.receiver) {
      fits = false;
      return;
    }
    const ExprId self =
        build.argument(*signature.receiver, ScalarType::pointer());
    addObject(Binding::Passed, build.advance(self, signature.receiverOffset));
  }

  void addObject(Binding::Place place, ExprId address, ScalarType output = {}) {
    found.push_back(
        {.protocol = clause.protocol,
         .effect = clause.effect,
         .event = clause.event,
         .place = pattern.isOnOwner ? Binding::Owner : place,
         .object = address,
         .outputType = output,
         .isPromise =
             !isPacked || pattern.form == CallPattern::Form::Attribute});
  }

  void require(ExprId condition) { required = build.both(required, condition); }

  ExprId valueOfObject(const Binding &binding) {
    if (binding.place == Binding::Returned)
      return build.result(signature.result);
    return binding.place == Binding::Written ? build.result(binding.outputType)
                                             : binding.object;
  }

  void addConditions(Binding &binding) {
    object = pattern.isOnOwner ? ExprId() : valueOfObject(binding);
    if (object && isPacked && !wantsUntyped(pattern) &&
        build.typeOf(object).isPointer && hasNumbersAsObjects(protocol))
      fits = false;
    if (object && protocol.ignore)
      binding.ignored = build.isTrue(translate(*protocol.ignore));
    binding.condition = required;
    binding.task = task;
    binding.argument = taskArgument;
    if (pattern.condition)
      addCondition(*pattern.condition, binding);
    if (pattern.times)
      binding.times = translateOutsideIgnore(*pattern.times, binding);
  }

  void addCondition(const Condition &condition, Binding &binding) {
    if (condition.kind == Condition::And) {
      for (const Condition &operand : condition.operands)
        addCondition(operand, binding);
    } else if (condition.kind == Condition::IsDefined) {
      fits &= binder.findConstant(condition.name).has_value();
    } else if (binding.place == Binding::Written && !usesResult(condition) &&
               condition.mentions(protocol.objectName)) {
      // Only `ignored` is evaluated with the new object at hand.
      binding.ignored =
          build.either(binding.ignored, build.isFalse(translate(condition)));
    } else {
      // No test of a result that is not followed can be seen.
      const bool isAssumed = pattern.assumed && (signature.result.bits != 0 ||
                                                 !usesResult(condition));
      ExprId &target = isAssumed ? binding.assumed : binding.condition;
      target = build.both(target, translateOutsideIgnore(condition, binding));
    }
  }

  ExprId translateOutsideIgnore(const Condition &condition,
                                const Binding &binding) {
    const ExprId saved = object;
    if (binding.place == Binding::Written)
      object = build.load(binding.object, binding.outputType);
    const ExprId translated = translate(condition);
    object = saved;
    return translated;
  }

  /// None for a constant that this translation unit lacks.
  ExprId find(const Condition &name) {
    if (object && name.name == protocol.objectName)
      return object;
    if (const ExprId argument = named.lookup(name.name))
      return argument;
    const auto constant = binder.findConstant(name.name);
    return constant ? build.constant(*constant) : ExprId();
  }

  ExprId translateName(const Condition &name) {
    if (const ExprId value = find(name))
      return value;
    // A pack serves every platform, so it may name what this one lacks.
    if (!isPacked)
      undefined.emplace_back(name.name, name.position);
    return build.unknown(ScalarType::integer());
  }

  ExprId translateEquality(const Condition &condition) {
    const auto isMissing = [&](const Condition &operand) {
      return operand.kind == Condition::Name && !find(operand);
    };
    // A library may return a code that the program has no name for, but the
    // program does not pass one.
    if (isPacked && !usesResult(condition) &&
        llvm::any_of(condition.operands, isMissing))
      return build.constant({0, ScalarType::boolean()});
    const ExprId left = translate(condition.operands[0]);
    return build.equal(left, translate(condition.operands[1]));
  }

  ExprId translate(const Condition &condition) {
    switch (condition.kind) {
    case Condition::Integer:
      return build.literal(condition.value);
    case Condition::Name:
      return translateName(condition);
    case Condition::Result:
      if (signature.result.bits != 0)
        return build.result(signature.result);
      fits &= keepsEvent();
      return build.unknown(ScalarType::offset());
    case Condition::IsDefined:
      return build.constant(
          {binder.findConstant(condition.name) ? 1 : 0, ScalarType::boolean()});
    case Condition::HasTrait:
    case Condition::IsUntyped:
      return build.unknown(ScalarType::boolean());
    case Condition::Not:
      return build.isFalse(translate(condition.operands[0]));
    case Condition::Equal:
      return translateEquality(condition);
    case Condition::NotEqual:
      return build.isFalse(translateEquality(condition));
    default:
      ExprId value = translate(condition.operands[0]);
      for (const Condition &operand : llvm::drop_begin(condition.operands))
        value = combine(condition.kind, value, translate(operand));
      return value;
    }
  }

  ExprId combine(Condition::Kind kind, ExprId first, ExprId second) {
    switch (kind) {
    case Condition::And:
      return build.both(first, second);
    case Condition::Or:
      return build.either(first, second);
    case Condition::Less:
      return build.less(first, second);
    case Condition::LessEqual:
      return build.isFalse(build.less(second, first));
    case Condition::Greater:
      return build.less(second, first);
    case Condition::GreaterEqual:
      return build.isFalse(build.less(first, second));
    case Condition::Add:
    case Condition::Subtract:
      return build.arithmetic(kind == Condition::Add ? Op::Add : Op::Subtract,
                              first, second);
    default:
      return build.bitAnd(first, second);
    }
  }

  PatternBinder &binder;
  BindingExprs build;
  const Clause &clause;
  const CallPattern &pattern;
  const Protocol &protocol;
  const Signature &signature;
  bool isPacked;

  bool fits = true;
  /// One for each place where the pattern has the object.
  std::vector<Binding> found;
  /// That the constant arguments are as written.
  ExprId required;
  ExprId object;
  ExprId task, taskArgument;
  /// An earlier parameter is a reference, and so may be the real task.
  bool hasReadReference = false;
  llvm::StringMap<ExprId> named;
  std::vector<std::pair<std::string, Position>> undefined;
};

void PatternBinder::bind(const Clause &clause, const Signature &signature,
                         bool isCalled, std::vector<Binding> &bindings) {
  if (clause.pattern->object == CallPattern::ObjectPlace::Stored)
    return;
  Match match(*this, clause, signature);
  match.readCall();
  const size_t known = bindings.size();
  match.finish(isCalled, bindings);
  if (!clause.pattern->needsWrittenCall() ||
      (bindings.size() == known && clause.pattern->given))
    return;
  // The call itself must not pass for unseen code that is handed the object.
  bindings.resize(known);
  const bool isMissed = clause.effect == Binding::Emits &&
                        !isFromPack(clause.pattern->name.position) &&
                        (signature.receiver || signature.constructs ||
                         llvm::any_of(signature.parameters,
                                      std::mem_fn(&Parameter::isReference)));
  if (clause.protocol)
    bindings.push_back(
        {.protocol = clause.protocol,
         .effect = isMissed ? Binding::Hides : Binding::Borrows});
}

void PatternBinder::bindGiven(const Clause &clause, const Signature &signature,
                              std::vector<Binding> &bindings) {
  Match match(*this, clause, signature);
  match.readCall();
  match.finish(true, bindings);
}

void PatternBinder::bindStored(const Clause &clause, const Signature &signature,
                               ExprId object, std::vector<Binding> &bindings) {
  Match match(*this, clause, signature);
  match.readCall();
  match.readStored(object);
  match.finish(true, bindings);
}

void PatternBinder::bindAttribute(const Clause &clause,
                                  const Signature &signature, ExprId object,
                                  ExprId condition,
                                  std::vector<Binding> &bindings) {
  Match match(*this, clause, signature);
  match.readAttribute(object, condition);
  match.finish(true, bindings);
}

} // namespace pathverify::binding
