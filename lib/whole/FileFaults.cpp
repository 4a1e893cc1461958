#include "whole/FileFaults.h"

#include "verdict/Rulings.h"
#include "whole/Record.h"
#include "whole/Silences.h"
#include "llvm/Support/ThreadPool.h"

namespace pathverify {

static ResultList judgeAlone(const LinkedFile &file, Options options,
                             LinkOptions linking) {
  const Input input = inputOf(Input::Object, file.input.name, {file.model});
  linking.lacksFiles = true;
  std::unique_ptr<LinkedProgram> alone;
  // It is the link of the whole program that reports mistakes.
  if (llvm::errorToBool(
          LinkedProgram::link({{&input}}, linking).moveInto(alone)))
    return {};
  options.reportsProofs = false;
  const std::vector<FunctionId> &ids =
      alone->files.front().renumbering.functions;
  ResultList found;
  for (auto &[key, result] : verify(alone->program, alone->rules.merged,
                                    options, includedRoots(*alone)))
    if (!result.violations.empty())
      found.emplace_back(
          llvm::find(ids, alone->program.roots[key.first].function) -
              ids.begin(),
          std::move(result));
  return found;
}

static ResultList recallAlone(const LinkedFile &file, const Options &options,
                              const ProgramCheck &check, Digest context) {
  Digest key = digestOf("file", context, file.model.checksum, file.hasFolder);
  for (const std::string &glob : options.disabled)
    key = digestOf(key, glob);
  ResultList found;
  if (!readRecord(check.cache.load(key).value_or(""), found)) {
    found = judgeAlone(file, options, check.linking);
    check.cache.store(key, writeRecord(found));
  }
  return found;
}

std::vector<FileFault> findFileFaults(LinkedProgram &linked,
                                      const Options &options,
                                      const ProgramCheck &check,
                                      Digest context) {
  std::vector<ResultList> byFile(linked.files.size());
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(check.jobs));
  for (const size_t index : llvm::seq(byFile.size()))
    if (!linked.selection.borrowed.contains(&linked.files[index].input))
      pool.async([&, index] {
        byFile[index] =
            recallAlone(linked.files[index], options, check, context);
      });
  pool.wait();
  std::vector<FileFault> faults;
  for (auto [file, found] : llvm::zip(linked.files, byFile))
    for (auto &[stored, result] : found)
      // The linker may have taken another definition.
      if (const FunctionId function = file.renumbering.functions[stored];
          linked.functions[function.index].file == &file)
        faults.push_back({function, std::move(result)});
  return faults;
}

void addFileFaults(const LinkedProgram &linked, Analysis &analysis,
                   llvm::ArrayRef<FileFault> faults, Results &results) {
  std::set<Position> shown;
  for (const Result &result : llvm::make_second_range(results))
    for (const Violation &violation : result.violations)
      shown.insert(violation.position);
  Rulings rulings(analysis);
  const auto isCleared = [&](FunctionId function) {
    if (analysis.property.isAcyclic)
      return false;
    std::optional<Result> own = rulings.judge({function});
    rulings.addFaultsBeside(function, own);
    return !own || own->verdict == Verdict::Verified ||
           llvm::any_of(rulings.otherHalvesOf(function), [&](FunctionId half) {
             return linked.functions[half.index].file !=
                    linked.functions[function.index].file;
           });
  };
  for (const auto &[function, own] : faults) {
    if (own.property != analysis.property.name)
      continue;
    std::vector<Violation> missing = own.violations;
    std::erase_if(missing, [&](const Violation &violation) {
      return shown.contains(violation.position);
    });
    if (missing.empty())
      continue;
    const auto callers = analysis.users.leadingTo(function);
    std::vector<Result *> unproved;
    for (auto &[key, result] : results)
      if (const FunctionId root = analysis.program.roots[key.first].function;
          result.verdict != Verdict::Verified && callers.contains(root))
        unproved.push_back(&result);
    if (unproved.empty() || isCleared(function))
      continue;
    for (Result *result : unproved) {
      for (const Violation &violation : missing)
        addViolation(*result, violation);
      result->doubtfulPath.clear();
      result->culprits = {};
    }
  }
}

} // namespace pathverify
