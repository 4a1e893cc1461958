// Records of the model are taken apart by structured bindings, so that a new
// member does not compile until it is stored.
#include "store/Tables.h"

namespace pathverify {

using binding::Annotation;
using binding::CallForm;

constexpr Definedness Definednesses[] = {Definedness::Undefined,
                                         Definedness::Inline, Definedness::Weak,
                                         Definedness::Strong};
constexpr Cell::Kind CellKinds[] = {Cell::Local, Cell::Global, Cell::Field,
                                    Cell::Pointee};
constexpr Role Roles[] = {
    Role::None,     Role::NoReturn,     Role::Allocates,  Role::AllocatesZeroed,
    Role::Frees,    Role::StartsThread, Role::EndsThread, Role::Waits,
    Role::SetsJump, Role::Jumps,        Role::Pure,       Role::CancelsThread,
    Role::Suspends};
constexpr CallPattern::ObjectPlace ObjectPlaces[] = {
    CallPattern::ObjectPlace::None, CallPattern::ObjectPlace::Result,
    CallPattern::ObjectPlace::Receiver, CallPattern::ObjectPlace::Argument};
constexpr ArgumentPattern::Kind AnnotatedArguments[] = {
    ArgumentPattern::Any, ArgumentPattern::Object,
    ArgumentPattern::ObjectOutput};

void describe(Archive &archive, ScalarType &type) {
  // These take one byte, and any other is spelled out.
  static constexpr ScalarType Usual[] = {
      {},         {1},  {8},        {8, true},        {16}, {16, true}, {32},
      {32, true}, {64}, {64, true}, {64, false, true}};
  size_t index = llvm::find(Usual, type) - Usual;
  archive.number(index);
  if (index >= std::size(Usual)) {
    auto &[bits, isSigned, isPointer] = type;
    archive.number(bits);
    archive.flags({&isSigned, &isPointer});
    if (bits > 64)
      archive.fail();
  } else if (archive.isReading()) {
    type = Usual[index];
  }
}

void describe(Archive &archive, Position &position) {
  archive.text(position.file);
  archive.number(position.line);
  archive.number(position.column);
}

void describe(Archive &archive, Cell &cell) {
  [[maybe_unused]] auto &[kind, name, type, bytes, owner, inMemory, isTemporary,
                          isConstant, isExported, isScoped, isThreadLocal,
                          isGuard, isHidden, isErrorNumber, startCount] = cell;
  archive.choice(kind, CellKinds);
  bool hasCount = startCount.has_value();
  archive.flags({&inMemory, &isTemporary, &isConstant, &isExported,
                 &isThreadLocal, &isGuard, &hasCount, &isHidden, &isScoped,
                 &isErrorNumber});
  if (hasCount)
    archive.number(startCount ? *startCount : startCount.emplace());
  describe(archive, type);
  archive.number(bytes);
  archive.text(name);
}

void describe(Archive &archive, Function &function) {
  [[maybe_unused]] auto &[name, span, resultType, hasBody, inSystemHeader,
                          isPure, isLeaf, isObserver, setsHandler, keepsBuffer,
                          keepsCallbacks, returns, mayThrow, mayJump,
                          throwsByDesign, isPhase, role, loweredAs, model,
                          thrown, bindings, promises, operations, invocation] =
      function;
  archive.text(name);
  describe(archive, resultType);
  archive.flags({&hasBody, &inSystemHeader, &isPure, &isLeaf, &isObserver,
                 &mayThrow, &throwsByDesign, &isPhase, &setsHandler,
                 &keepsBuffer, &keepsCallbacks, &mayJump});
  archive.choice(role, Roles);
}

static void describe(Archive &archive, binding::Signature &signature) {
  auto &[receiver, receiverOffset, parameters, firstVariadic, result,
         constructs] = signature;
  archive.number(receiver);
  archive.number(receiverOffset);
  archive.list(parameters, [&](binding::Parameter &parameter) {
    auto &[argument, type, pointee, pointeeBytes, isReference] = parameter;
    archive.number(argument);
    describe(archive, type);
    describe(archive, pointee);
    archive.number(pointeeBytes);
    archive.flags({&isReference});
  });
  archive.number(firstVariadic);
  describe(archive, result);
  archive.flags({&constructs});
}

static void describe(Archive &archive, Annotation &annotation) {
  auto &[event, pattern, position] = annotation;
  archive.text(event);
  archive.flags({&pattern.acceptsMoreArguments});
  archive.choice(pattern.object, ObjectPlaces);
  archive.list(pattern.arguments, [&](ArgumentPattern &argument) {
    archive.choice(argument.kind, AnnotatedArguments);
  });
  describe(archive, position);
}

static void describe(Archive &archive, StoredMethod &method) {
  archive.number(method.function);
  archive.number(method.receiverOffset);
}

/// Without its code.
static void describe(Archive &archive, StoredFunction &stored) {
  describe(archive, stored.function);
  archive.text(stored.symbol, stored.function.name);
  archive.choice(stored.definedness, Definednesses);
  archive.flags({&stored.isMain, &stored.isEntry, &stored.isCallable,
                 &stored.isHandedOut, &stored.isPureVirtual,
                 &stored.runsBeforeMain, &stored.isStartup,
                 &stored.isShutdown});
  archive.text(stored.signature);
  archive.list(stored.forms, [&](CallForm &form) {
    archive.text(form.name, stored.function.name);
    describe(archive, form.signature);
    archive.flags({&form.mayBelongToLibrary});
    archive.list(form.annotations,
                 [&](Annotation &each) { describe(archive, each); });
  });
  archive.list(stored.overridden,
               [&](StoredMethod &method) { describe(archive, method); });
  archive.number(stored.aliasOf);
}

/// Without its code.
static void describe(Archive &archive, StoredCell &stored) {
  describe(archive, stored.cell);
  archive.text(stored.symbol, stored.cell.name);
  archive.choice(stored.definedness, Definednesses);
  archive.flags({&stored.changesBeforeMain});
}

static void describe(Archive &archive, StoredType &type) {
  archive.text(type.symbol);
  archive.numbers(type.caughtBy);
  archive.flags({&type.isPointer, &type.isNullPointer});
  archive.list(type.virtualTable, [&](StoredType::Slot &slot) {
    archive.number(slot.method);
    describe(archive, slot.overrider);
  });
}

static void describe(Archive &archive, StoredHolder &holder) {
  archive.text(holder.symbol);
  archive.number(holder.parameter);
  archive.numbers(holder.functions);
  archive.numbers(holder.holders);
  archive.flags({&holder.hasUnknownSource});
  archive.number(holder.traits);
  archive.numbers(holder.passedTo);
}

static void describeRules(Archive &archive, FileModel &model) {
  archive.list(model.rules, [&](RuleText &rules) {
    archive.text(rules.text);
    describe(archive, rules.start);
  });
  archive.list(model.protocols, [&](StoredProtocol &protocol) {
    archive.text(protocol.name);
    archive.texts(protocol.events);
  });
  archive.texts(model.traits);
  archive.list(model.constants, [&](StoredConstant &stored) {
    archive.text(stored.name);
    archive.number(stored.constant.value);
    describe(archive, stored.constant.type);
  });
  archive.texts(model.dissolvedNames);
  if (model.version >= 2) {
    archive.flags({&model.wasPreprocessed});
    archive.texts(model.declaredNames);
    archive.number(model.pointerBits);
    archive.flags({&model.isBigEndian});
    if (model.pointerBits < 8 || model.pointerBits > 64)
      archive.fail();
  }
}

void describe(Archive &archive, FileModel &model) {
  const auto each = [&](auto &record) { describe(archive, record); };
  archive.text(model.directory);
  archive.text(model.source);
  archive.texts(model.files);
  describeRules(archive, model);
  archive.list(model.functions, each);
  archive.list(model.cells, each);
  archive.list(model.types, each);
  archive.list(model.holders, each);
  archive.texts(model.opaqueNames);
  archive.list(model.silences, [&](StoredSilence &silence) {
    archive.number(silence.file);
    archive.number(silence.line);
    archive.text(silence.comment);
  });
  for (const auto stream : {&Code::words, &Code::places, &Code::operations}) {
    for (StoredCell &cell : model.cells)
      archive.text(cell.image.*stream);
    for (StoredFunction &function : model.functions)
      archive.text(function.declaration.*stream);
    for (StoredFunction &function : model.functions)
      archive.text(function.definition.*stream);
  }
}

bool hasValidIndices(const FileModel &model) {
  bool isValid = model.traits.size() <= RuleSet::MaxTraits;
  const auto check = [&](llvm::ArrayRef<uint32_t> indices, const auto &table) {
    for (const uint32_t index : indices)
      isValid &= index < table.size();
  };
  for (const StoredFunction &function : model.functions) {
    for (const StoredMethod &method : function.overridden)
      check(method.function, model.functions);
    check(function.aliasOf.value_or(0), model.functions);
  }
  for (const StoredType &type : model.types) {
    check(type.caughtBy, model.types);
    for (const StoredType::Slot &slot : type.virtualTable)
      check({slot.method, slot.overrider.function}, model.functions);
  }
  for (const StoredHolder &holder : model.holders) {
    check(holder.functions, model.functions);
    check(holder.holders, model.holders);
    check(holder.passedTo, model.holders);
  }
  for (const StoredSilence &silence : model.silences)
    check(silence.file, model.files);
  return isValid;
}

} // namespace pathverify
