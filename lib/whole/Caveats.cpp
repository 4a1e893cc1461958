#include "whole/Caveats.h"

#include "link/Roots.h"
#include "report/Doubt.h"
#include "rules/LostMacros.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify {

Caveats::Caveats(LinkedProgram &linked)
    : linked(linked), users(linked.functions.size()) {
  for (const FunctionId function : linked.allFunctions())
    if (linked.program[function].hasBody) {
      const Outline &outline = linked.program.outline(function);
      for (const FunctionId used :
           llvm::concat<const FunctionId>(outline.callees, outline.mentions))
        users[used.index].push_back(function);
    }
  assumeNoOtherCode =
      withCallers(std::mem_fn(&LinkedFunction::assumesNoOtherCode));
  for (const BlindSpot &spot : linked.blindSpots)
    blind.push_back(
        {spot.protocol,
         fmt::format("'{}' was compiled without the rule that names '{}'",
                     llvm::sys::path::filename(spot.file->model.source).str(),
                     spot.name),
         reaching(*spot.file)});
  addFilesInDoubt();
  addOldModels();
  addSymbolsInDoubt();
  addUntriedCombinations();
}

void Caveats::addFilesInDoubt() {
  for (const LinkedFile &file : linked.files) {
    if (!file.input.doubt.empty())
      blind.push_back({{}, file.input.doubt, reaching(file)});
    if (file.model.wasPreprocessed)
      for (const auto &[protocol, reason] :
           lostMacros(linked.rules.merged, file.model.source,
                      file.model.declaredNames))
        blind.push_back({protocol, reason, reaching(file)});
  }
}

// Version 1 has no phases around `main`, and no cleanups of threads. What runs
// in a phase is handed out there, and has no caller.
void Caveats::addOldModels() {
  Program &program = linked.program;
  std::vector<FunctionId> mains;
  for (const Root &root : program.roots)
    if (root.kind == Root::Main)
      mains.push_back(root.function);
  const auto isOld = [&](FunctionId function) {
    const LinkedFile *file = linked.functions[function.index].file;
    return file && file->model.version == 1;
  };
  const auto reasonFor = [&](FunctionId function) {
    return fmt::format(
        "a file was compiled by an older version, which does not "
        "say when '{}' runs",
        program[function].name);
  };
  for (const FunctionId function : linked.allFunctions()) {
    std::vector<FunctionId> callers = users[function.index];
    if (program[function].loweredAs == Role::SetsCleanup) {
      llvm::erase_if(callers, std::not_fn(isOld));
      if (!callers.empty())
        blind.push_back({{}, reasonFor(function), withCallers(callers)});
    }
    if (!isOld(function) || !callers.empty() || mains.empty() ||
        !linked.symbols.functions[function.index].anySays(
            &StoredFunction::isHandedOut))
      continue;
    std::set<ProtocolId> protocols;
    for (const FunctionId reached : reachedFrom(program, function))
      for (const Binding &binding : program[reached].bindings)
        protocols.insert(binding.protocol);
    for (const ProtocolId protocol : protocols)
      blind.push_back({protocol, reasonFor(function), withCallers(mains)});
  }
}

void Caveats::addSymbolsInDoubt() {
  llvm::StringMap<std::string> reasons;
  for (const std::string &symbol : linked.selection.ambiguous)
    reasons[symbol] = fmt::format("the build may link any of several "
                                  "definitions of '{}'",
                                  llvm::demangle(symbol));
  for (const std::string &symbol : linked.selection.wrapped)
    reasons[symbol] = reasons["__real_" + symbol] =
        fmt::format("the linker's --wrap may redirect the calls of '{}'",
                    llvm::demangle(symbol));
  for (const auto [index, entity] : llvm::enumerate(linked.symbols.functions)) {
    const auto reason = reasons.find(entity.chosen()->symbol);
    if (reason != reasons.end() && !users[index].empty())
      blind.push_back({{}, reason->second, withCallers(users[index])});
  }
}

// Each configuration was tried once, which is all that a root needs that
// reaches only one such file.
void Caveats::addUntriedCombinations() {
  Functions reachesOne(linked.functions.size());
  undertried = reachesOne;
  for (const LinkedFile &file : linked.files) {
    if (!llvm::is_contained(linked.selection.sampled, &file.input))
      continue;
    const Functions reachesThis = reaching(file);
    undertried |= Functions(reachesThis) &= reachesOne;
    reachesOne |= reachesThis;
  }
}

Caveats::Functions Caveats::reaching(const LinkedFile &file) {
  return withCallers(
      [&](const LinkedFunction &function) { return function.file == &file; });
}

Caveats::Functions
Caveats::withCallers(llvm::function_ref<bool(const LinkedFunction &)> isSeed) {
  std::vector<FunctionId> seeds;
  for (const FunctionId function : linked.allFunctions())
    if (isSeed(linked.functions[function.index]))
      seeds.push_back(function);
  return withCallers(std::move(seeds));
}

Caveats::Functions Caveats::withCallers(std::vector<FunctionId> pending) const {
  Functions found(users.size());
  while (!pending.empty()) {
    const FunctionId function = pending.back();
    pending.pop_back();
    if (!found.test(function.index))
      llvm::append_range(pending, users[function.index]);
    found.set(function.index);
  }
  return found;
}

void Caveats::apply(FunctionId root, ProtocolId property,
                    Result &result) const {
  if (assumeNoOtherCode.test(root.index))
    result.assumptions.emplace_back(
        "pointers and virtual calls lead only to code that was linked");
  for (const auto &[protocol, reason, affected] : blind)
    if (affected.test(root.index) &&
        (!protocol || protocol == property ||
         linked.rules.merged[protocol].isConstraint)) {
      makeInconclusive(result, reason);
      return;
    }
  if (undertried.test(root.index) && result.verdict < Verdict::Inconclusive)
    makeInconclusive(result, "the files that it reaches are compiled in too "
                             "many ways to try each combination");
}

std::vector<std::string> Caveats::notes() const {
  std::vector<std::string> all;
  for (const Blindness &each : blind)
    all.push_back(each.reason +
                  ", so the results that rest on it are inconclusive");
  return all;
}

} // namespace pathverify
