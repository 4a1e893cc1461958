// The made-up bodies that Invocations.h speaks of.
#include "extract/Lowering.h"

#include "extract/Invocations.h"
#include "extract/PointerTargets.h"

using namespace clang;

namespace pathverify {

/// The `operator()` that a call with `count` arguments is seen to use; null if
/// that is not clear. It may take one more, which the library adds in front.
static const FunctionDecl *chosenOperator(const CXXRecordDecl &record,
                                          size_t count) {
  for (const size_t taken : {count, count + 1}) {
    auto fitting = callOperators(record);
    llvm::erase_if(fitting, [&](const FunctionDecl *candidate) {
      return candidate->getNumParams() != taken || !candidate->isUsed();
    });
    if (!fitting.empty())
      return fitting.size() == 1 ? fitting.front() : nullptr;
  }
  return nullptr;
}

/// The copy that a new thread gets of what the reference `parameter` refers to.
Place Lowering::copyForThread(const ParmVarDecl &parameter) {
  const Place source = referent(storageOf(parameter));
  const QualType type =
      context.getSignatureParameterType(source.type).getUnqualifiedType();
  const Place own = temporaryObject(type, "argument");
  if (!isAggregate(type)) {
    const bool decays =
        source.type->isFunctionType() || source.type->isArrayType();
    store(own, decays ? source.address : load(source), {});
    return own;
  }
  const CXXConstructorDecl *chosen = nullptr;
  const bool moves = parameter.getType()->isRValueReferenceType() &&
                     !source.type.isConstQualified();
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl())
    for (const CXXConstructorDecl *constructor : record->ctors())
      if (!constructor->isDeleted() &&
          ((moves && constructor->isMoveConstructor()) ||
           (!chosen && constructor->isCopyConstructor())))
        chosen = constructor;
  if (!chosen || isPlainMember(*chosen)) {
    copy(own, source, {});
  } else {
    PendingCall pending = beginCall(unit.functions.idOf(*chosen), {});
    passAddress(pending, own, {});
    passAddress(pending, source, {});
    finishCall(std::move(pending), false);
  }
  // A future keeps the copies for as long as it lasts.
  if (isAggregate(decl.getReturnType()))
    leaveToLibrary(own, "future", {});
  pushDestructor(own, {});
  return own;
}

/// `given`, or what it converts to by a method, as `std::ref`'s result does.
Place Lowering::unwrapFor(const Place &given, QualType wanted) {
  const CXXRecordDecl *record = given.type->getAsCXXRecordDecl();
  if (!record || context.hasSameUnqualifiedType(given.type, wanted))
    return given;
  for (const NamedDecl *found : record->getVisibleConversionFunctions()) {
    const auto *conversion = dyn_cast<CXXConversionDecl>(found);
    if (!conversion || !conversion->getConversionType()->isReferenceType())
      continue;
    PendingCall pending = beginCall(unit.functions.idOf(*conversion), {});
    passAddress(pending, given, {});
    return pointee(finishCall(std::move(pending), true),
                   conversion->getConversionType().getNonReferenceType());
  }
  return given;
}

/// The address of the `wanted` class in `object`; none if it is not there.
ExprId Lowering::partOf(const Place &object, QualType wanted) {
  if (context.hasSameUnqualifiedType(object.type, wanted))
    return object.address;
  const CXXRecordDecl *whole = object.type->getAsCXXRecordDecl();
  const CXXRecordDecl *part = wanted->getAsCXXRecordDecl();
  const auto offset =
      whole && part ? unit.hierarchy.baseOffset(*whole, *part) : std::nullopt;
  return offset ? exprs.advance(object.address, *offset) : ExprId();
}

/// The address of the `wanted` that a constructor of the user's makes of
/// `source`; none if that is a library's class.
ExprId Lowering::convertForTask(const Place &source, QualType wanted) {
  const CXXRecordDecl *record = wanted->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || isSystemOrBuiltIn(*record))
    return {};
  const auto converts = [&](const CXXConstructorDecl *constructor) {
    if (!constructor->isUsed() || constructor->getNumParams() != 1 ||
        !constructor->isConvertingConstructor(false))
      return false;
    const QualType taken =
        constructor->getParamDecl(0)->getType().getNonReferenceType();
    return context.hasSameUnqualifiedType(taken, source.type) ||
           (taken->isScalarType() && source.type->isScalarType());
  };
  llvm::SmallVector<const CXXConstructorDecl *> fitting;
  llvm::copy_if(record->ctors(), std::back_inserter(fitting), converts);
  if (fitting.size() != 1) {
    graph.add(Unmodelled{"this conversion of a task's argument"});
    return {};
  }
  const Place made = temporaryObject(wanted.getUnqualifiedType(), "argument");
  PendingCall pending = beginCall(unit.functions.idOf(*fitting.front()), {});
  passAddress(pending, made, {});
  pending.operands.push_back(
      {{adapt(source, fitting.front()->getParamDecl(0)->getType())}, {}});
  finishCall(std::move(pending), false);
  pushDestructor(made, {});
  return made.address;
}

/// `given` as the argument for a parameter of type `wanted`.
ExprId Lowering::adapt(const Place &given, QualType wanted) {
  const QualType plain = wanted.getNonReferenceType();
  const Place source = unwrapFor(given, plain);
  ExprId value;
  if (wanted->isReferenceType() || isAggregate(wanted)) {
    value = partOf(source, plain);
    value = value ? value : convertForTask(source, plain);
  } else if (wanted->isPointerType() && source.type->isPointerType()) {
    const QualType target = wanted->getPointeeType();
    const Place object = pointee(load(source), source.type->getPointeeType());
    value = target->isRecordType() ? partOf(object, target) : object.address;
  } else if (!isAggregate(source.type)) {
    value = convert(load(source), source.type, wanted);
  }
  return graph.pin(value ? value
                         : exprs.unknown(isAggregate(wanted)
                                             ? ScalarType::pointer()
                                             : layout.scalar(wanted)));
}

/// The object that a pointer to a method of `owner` is called on. Of a smart
/// pointer, that is its first word.
ExprId Lowering::receiverIn(const Place &given, QualType owner) {
  if (given.type->isPointerType())
    return adapt(given, context.getPointerType(owner));
  if (const ExprId own = partOf(unwrapFor(given, owner), owner))
    return own;
  const auto leaves = layout.leaves(given.type, {});
  return !leaves.empty() && leaves.front().type.isPointer
             ? graph.pin(exprs.load(given.address, leaves.front().cell,
                                    ScalarType::pointer()))
             : graph.pin(exprs.unknown(ScalarType::pointer()));
}

void Lowering::invoke(const Place &callable, llvm::ArrayRef<Place> arguments) {
  PendingCall pending;
  QualType type = callable.type;
  ExprId receiver;
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl()) {
    const FunctionDecl *chosen = chosenOperator(*record, arguments.size());
    if (!chosen) {
      graph.add(Unmodelled{"an overloaded 'operator()' as a task"});
      return;
    }
    pending = beginCall(unit.functions.idOf(*chosen), {});
    receiver = hasReceiver(*chosen) ? callable.address : ExprId();
    type = chosen->getType();
  } else if (type->isFunctionType()) {
    pending.call.pointer = callable.address;
  } else {
    pending.call.pointer = graph.pin(load(callable));
    if (const auto *member = type->getAs<MemberPointerType>()) {
      receiver = receiverIn(arguments.front(),
                            context.getTypeDeclType(static_cast<TypeDecl *>(
                                member->getMostRecentCXXRecordDecl())));
      arguments = arguments.drop_front();
    }
    type = type->getPointeeType();
  }
  const auto *prototype = type->castAs<FunctionProtoType>();
  pending.mayThrow = unit.functions.mayThrow(type);
  const QualType returned = prototype->getReturnType();
  const bool isKept = isAggregate(returned) || returned->isScalarType();
  const Place result = isKept ? temporaryObject(returned, "result") : Place();
  if (isAggregate(returned))
    passAddress(pending, result, {});
  if (receiver)
    pending.operands.push_back({{receiver}, {.writable = true}});
  llvm::ArrayRef<QualType> wanted = prototype->getParamTypes();
  for (; wanted.size() > arguments.size(); wanted = wanted.drop_front())
    pending.operands.push_back(
        {{graph.pin(exprs.unknown(ScalarType::pointer()))}, {}});
  for (const auto [given, parameter] : llvm::zip(arguments, wanted))
    pending.operands.push_back({{adapt(given, parameter)}, {}});
  if (const ExprId scalar = finishCall(std::move(pending), isKept))
    store(result, scalar, {});
  // A future may pass it on.
  if (isKept && isAggregate(decl.getReturnType())) {
    PendingCall keeping = beginCall(
        unit.functions.marker({.name = "future", .inSystemHeader = true}), {});
    keeping.operands.push_back(
        {{isAggregate(returned) ? result.address : load(result)}, {}});
    finishCall(std::move(keeping), false);
  }
}

void Lowering::lowerInvocation() {
  const Binding &launch = *launchOf(program[unit.functions.idOf(decl)]);
  const bool startsThread = launch.operation() == Sync::Start;
  llvm::SmallVector<Place, 4> operands;
  for (const ParmVarDecl *parameter : decl.parameters().drop_front(
           parameterIndex(decl, program[launch.task].value)))
    operands.push_back(startsThread && parameter->getType()->isReferenceType()
                           ? copyForThread(*parameter)
                           : referent(variables.lookup(parameter)));
  if (startsThread)
    graph.add(Call{.callee = unit.functions.fork()});
  invoke(operands.front(), llvm::ArrayRef(operands).drop_front());
}

} // namespace pathverify
