#include "link/IndirectCalls.h"

namespace pathverify {

/// Whether an object of an unknown class may come out of the function.
static bool mayGiveObjects(const StoredFunction &stored,
                           const Function &function) {
  if (function.hasBody || function.inSystemHeader || stored.isPureVirtual ||
      stored.aliasOf || !function.bindings.empty() ||
      function.role != Role::None || stored.forms.empty())
    return false;
  const binding::Signature &signature = stored.forms.front().signature;
  return signature.result.isPointer || signature.constructs ||
         signature.receiver ||
         llvm::any_of(signature.parameters, [](const auto &parameter) {
           return parameter.type.isPointer && parameter.pointee.bits != 8;
         });
}

IndirectCalls::IndirectCalls(const SymbolTable &symbols,
                             const Exposure &exposure, Program &program)
    : symbols(symbols), program(program), seesAllClasses(exposure.isSealed()) {
  for (const auto [index, entity] : llvm::enumerate(symbols.functions)) {
    const FunctionId id(index);
    const auto &chosen = entity.chosen();
    for (const StoredMethod &base : chosen->overridden)
      directOverriders[chosen.file->renumbering.functions[base.function]]
          .push_back({id, base.receiverOffset});
    seesAllClasses &= !mayGiveObjects(*chosen.stored, program[id]);
    const bool hasAlias = llvm::any_of(entity.entries, [](const auto &entry) {
      return entry->aliasOf.has_value();
    });
    if (program[id].hasBody && !hasAlias &&
        !exposure.isExposed(chosen->symbol) &&
        !entity.anySays(&StoredFunction::isHandedOut) &&
        !entity.anySays(&StoredFunction::isEntry))
      enclosed.insert(chosen->symbol);
  }
  for (const auto [index, entity] : llvm::enumerate(symbols.cells))
    if (entity.chosen()->definedness != Definedness::Undefined &&
        (program[CellId(index)].isConstant ||
         !exposure.isExposed(entity.chosen()->symbol)))
      enclosed.insert(entity.chosen()->symbol);
}

bool IndirectCalls::seesAllStores(const Entity<StoredHolder> &holder) const {
  return !holder.anySays(&StoredHolder::hasUnknownSource) &&
         !holder.chosen()->symbol.empty() &&
         enclosed.contains(holder.chosen()->symbol);
}

const IndirectCalls::Targets &IndirectCalls::contentsOf(FunctionId holder) {
  const auto [known, isNew] = contents.try_emplace(holder);
  Targets &targets = known->second;
  if (!isNew)
    return targets;
  llvm::SetVector<FunctionId> sources;
  sources.insert(holder);
  for (size_t next = 0; next < sources.size(); ++next) {
    const Entity<StoredHolder> &source = holderOf(sources[next]);
    // The parameter of a function that nothing here calls gets anything.
    targets.isComplete &= seesAllStores(source) &&
                          llvm::any_of(source.entries, [](const auto &entry) {
                            return !entry->parameter ||
                                   !entry->functions.empty() ||
                                   !entry->holders.empty();
                          });
    for (const auto &entry : source.entries) {
      for (const uint32_t function : entry->functions)
        targets.functions.insert(entry.file->renumbering.functions[function]);
      for (const uint32_t other : entry->holders)
        sources.insert(entry.file->renumbering.holders[other]);
    }
  }
  return targets;
}

const IndirectCalls::Targets &IndirectCalls::overridersOf(FunctionId method) {
  const auto [known, isNew] = overriders.try_emplace(method);
  Targets &targets = known->second;
  if (!isNew)
    return targets;
  targets.isComplete = seesAllClasses && !program[method].inSystemHeader;
  targets.functions.insert(method);
  for (size_t next = 0; next < targets.functions.size(); ++next)
    for (const Dispatch &overrider :
         directOverriders.lookup(targets.functions[next])) {
      targets.functions.insert(overrider.function);
      // A candidate is given the receiver as it is.
      targets.isComplete &= overrider.receiverOffset == 0;
    }
  targets.functions.remove_if([&](FunctionId function) {
    return symbols.functions[function.index].chosen()->isPureVirtual;
  });
  return targets;
}

IndirectCalls::Targets
IndirectCalls::expand(llvm::ArrayRef<FunctionId> functions) {
  Targets all;
  for (const FunctionId function : functions) {
    if (!isHolder(function)) {
      all.functions.insert(function);
      continue;
    }
    const Targets &held = contentsOf(function);
    all.functions.insert(held.functions.begin(), held.functions.end());
    all.isComplete &= held.isComplete;
  }
  return all;
}

bool IndirectCalls::resolve(Call &call) {
  if (!call.callbacks.empty())
    call.callbacks = expand(call.callbacks).functions.getArrayRef().vec();
  if (!call.pointer && !call.dynamicType)
    return false;
  const bool wasComplete =
      call.candidatesComplete &&
      llvm::none_of(call.candidates,
                    [&](FunctionId candidate) { return isHolder(candidate); });
  Targets targets = expand(call.candidates);
  if (call.pointer) {
    targets.isComplete &= call.candidatesComplete;
  } else {
    const Targets &more = overridersOf(call.callee);
    targets.functions.insert(more.functions.begin(), more.functions.end());
    targets.isComplete = wasComplete || more.isComplete;
  }
  call.candidates = targets.functions.getArrayRef().vec();
  call.candidatesComplete = targets.isComplete && !call.candidates.empty();
  return call.candidatesComplete && !wasComplete;
}

void IndirectCalls::resolve(Outline &hidden) {
  Targets callees = expand(hidden.callees);
  for (const FunctionId callee : callees.functions.getArrayRef().vec())
    if (directOverriders.contains(callee))
      callees.functions.set_union(overridersOf(callee).functions);
  hidden.callees = callees.functions.getArrayRef().vec();
  hidden.mentions = expand(hidden.mentions).functions.getArrayRef().vec();
}

} // namespace pathverify
