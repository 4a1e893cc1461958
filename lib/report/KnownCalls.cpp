#include "report/KnownCalls.h"
#include "report/FileNames.h"
#include "llvm/Support/FileSystem.h"

namespace pathverify {

/// Takes out of `known` one entry for each of the warning's calls, and returns
/// the calls that find none. Of those that share a hash, the last are left.
static std::vector<const FaultyCall *>
takeCalls(const Warning &warning, std::vector<KnownCall> &known) {
  auto left = llvm::to_vector(llvm::make_pointer_range(warning.calls));
  for (const bool needsSameFile : {true, false})
    llvm::erase_if(left, [&](const FaultyCall *call) {
      const auto found = llvm::find_if(known, [&](const KnownCall &old) {
        return old.hash == call->name.hash &&
               (!needsSameFile || old.file == call->name.file);
      });
      if (found == known.end())
        return false;
      known.erase(found);
      return true;
    });
  return {left.begin(), left.end()};
}

void showNewCalls(const KnownWarning &known, Warning &warning, Report &report,
                  std::set<std::pair<size_t, size_t>> &told) {
  std::vector<KnownCall> accepted = known.calls;
  const std::vector<const FaultyCall *> added = takeCalls(warning, accepted);
  if (known.calls.empty() || added.empty() ||
      !told.insert(added.front()->violations.front()).second)
    return;
  warning.status = Warning::Status::New;
  Message &message = warning.message;
  const auto [result, number] = added.front()->violations.front();
  const Violation &violation = report.results[result].violations[number];
  message.result = result;
  message.violation = number;
  message.text = violation.message;
  message.notes = notesOnPath(violation);
  for (const FaultyCall &call : warning.calls)
    if (llvm::is_contained(added, &call))
      message.notes.push_back(
          {call.position, "this call is not in the baseline"});
    else
      for (const auto &[root, index] : call.violations)
        report.results[root].violations[index].suppressed = true;
}

void keepUnseenCalls(const KnownWarning &old, const Warning &warning,
                     llvm::StringRef folder, WasSearched wasSearched,
                     std::vector<KnownCall> &renewed) {
  // An entry without calls has accepted them all, also those elsewhere.
  if (old.calls.empty() && !wasSearched(old.property, old.file))
    renewed.clear();
  std::vector<KnownCall> unseen = old.calls;
  takeCalls(warning, unseen);
  for (KnownCall &call : unseen)
    if (!wasSearched(old.property, call.file) &&
        llvm::sys::fs::exists(pathFrom(folder, call.file)))
      renewed.push_back(std::move(call));
  llvm::sort(renewed);
}

} // namespace pathverify
