#include "WholeProgram.h"
#include "Errors.h"
#include "SourceModels.h"
#include "report/FileNames.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fmt/format.h>

namespace pathverify {

namespace cl = llvm::cl;

/// Of the very program that runs, since any change in it may change a verdict.
static Digest toolVersion() {
  const std::string path = llvm::sys::fs::getMainExecutable(
      "pathverify", reinterpret_cast<void *>(&toolVersion));
  const auto tool = llvm::MemoryBuffer::getFile(path);
  return digestOf(path, tool ? (*tool)->getBuffer() : PATHVERIFY_VERSION,
                  clang::getClangFullVersion());
}

WholeProgram::WholeProgram(cl::SubCommand &command)
    : folder("cache",
             cl::desc("Where to keep the results for whole programs; by "
                      "default ~/.cache/pathverify"),
             cl::value_desc("folder"), cl::sub(command)),
      noCache("no-cache", cl::desc("Neither read nor write the cache"),
              cl::sub(command)),
      showsReuse("cache-stats", cl::desc("Say how much came from the cache"),
                 cl::sub(command)) {}

std::string WholeProgram::cacheFolder() const {
  if (noCache)
    return {};
  if (!folder.empty())
    return pathFrom(currentFolder(), folder);
  llvm::SmallString<128> usual;
  return llvm::sys::path::cache_directory(usual) ? (usual + "/pathverify").str()
                                                 : "";
}

llvm::Expected<Report>
WholeProgram::check(llvm::ArrayRef<Input> inputs, const ProgramCheck &job,
                    std::vector<Failure> failures,
                    std::vector<Note> *missingEntries) const {
  llvm::Expected<ProgramFindings> findings = checkPrograms(inputs, job);
  if (llvm::Error error = job.cache.close())
    printNote(llvm::toString(std::move(error)));
  if (!findings)
    return findings.takeError();
  for (const auto &[entry, isDefined] : findings->entries)
    if (!isDefined && missingEntries)
      missingEntries->push_back(
          {entry.first,
           "no function with a body matches '" + entry.second + "'"});
  for (const std::string &note : findings->notes)
    printNote(note);
  if (showsReuse) {
    printNote(fmt::format("{} of {} verdicts came from the cache",
                          findings->judgementsFromCache, findings->judgements));
    printNote(fmt::format("{} of {} summaries came from the cache",
                          findings->passesFromCache, findings->passes));
  }
  for (UnitReport &unit : findings->units)
    unit.folder = currentFolder();
  return assemble(std::move(findings->units), std::move(failures),
                  currentFolder());
}

llvm::Expected<Report>
WholeProgram::checkLinked(llvm::ArrayRef<Input> inputs,
                          llvm::ArrayRef<std::string> settings, unsigned jobs,
                          const WatchList &watchList) const {
  llvm::Expected<RuleSet> added = rulesForPath("", settings);
  if (!added)
    return added.takeError();
  Cache cache(cacheFolder(), toolVersion());
  return check(inputs,
               {{.addedRules = added->texts}, settings, jobs, cache, watchList},
               {}, nullptr);
}

llvm::Expected<Report>
WholeProgram::checkSources(llvm::ArrayRef<Compilation> compilations,
                           llvm::ArrayRef<std::string> settings, unsigned jobs,
                           const WatchList &watchList,
                           std::vector<Note> &missingEntries) const {
  Cache cache(cacheFolder(), toolVersion());
  SourceModels models = modelsOf(compilations, settings, jobs, cache);
  if (showsReuse)
    printNote(fmt::format("{} of {} files came from the cache",
                          models.fromCache, compilations.size()));
  return check(
      models.inputs,
      {{.lacksFiles = models.lacksFiles}, settings, jobs, cache, watchList},
      std::move(models.failures), &missingEntries);
}

} // namespace pathverify
