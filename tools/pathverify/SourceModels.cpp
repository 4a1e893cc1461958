#include "SourceModels.h"
#include "driver/Store.h"
#include "store/Format.h"
#include "whole/Observations.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ThreadPool.h"

namespace pathverify {
namespace {

struct Models {
  std::vector<FileModel> all;
  /// Of their bytes.
  Digest digest = 0;
};

struct Entry {
  void describe(Archive &archive) {
    observations.describe(archive);
    archive.text(model);
  }

  Observations observations;
  std::string model;
};

Digest keyOf(const Compilation &compilation,
             llvm::ArrayRef<std::string> settings) {
  Digest key = digestOf("model", compilation.source, compilation.folder,
                        compilation.problem);
  for (const std::string &flag : compilation.flags)
    key = digestOf(key, flag);
  for (const std::string &setting : settings)
    if (setting.starts_with("rules="))
      key = digestOf(key, setting);
  for (const char *name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    key = digestOf(key, llvm::sys::Process::GetEnv(name).value_or(""));
  return key;
}

Models recall(const Cache &cache, Digest key, DiskState &disk) {
  const std::string bytes = cache.load(key).value_or("");
  Archive archive = Archive::reading(bytes);
  Entry entry;
  entry.describe(archive);
  if (!archive.isFinished() || !disk.agreesWith(entry.observations))
    return {};
  return {llvm::expectedToOptional(readModels(entry.model))
              .value_or(std::vector<FileModel>()),
          digestOf(entry.model)};
}

llvm::Error makeModel(const ParsedFile &file, Cache &cache, Digest key,
                      Models &models) {
  Entry entry;
  if (llvm::Error error =
          storeTranslationUnit(file.context, file.preprocessor, file.macros,
                               file.settings, Packing::Quick)
              .moveInto(entry.model))
    return error;
  entry.observations = file.observations;
  std::string bytes;
  Archive archive = Archive::writing(bytes);
  entry.describe(archive);
  cache.store(key, bytes);
  models.digest = digestOf(entry.model);
  return readModels(entry.model).moveInto(models.all);
}

} // namespace

SourceModels modelsOf(llvm::ArrayRef<Compilation> compilations,
                      llvm::ArrayRef<std::string> settings, unsigned jobs,
                      Cache &cache) {
  std::vector<Models> models(compilations.size());
  DiskState disk;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  for (const size_t index : llvm::seq(compilations.size()))
    pool.async([&, index] {
      models[index] = recall(cache, keyOf(compilations[index], settings), disk);
    });
  pool.wait();

  std::vector<Compilation> changed;
  std::vector<Models *> places;
  for (auto [compilation, known] : llvm::zip(compilations, models))
    if (known.all.empty()) {
      changed.push_back(compilation);
      places.push_back(&known);
    }
  SourceModels all{.fromCache = compilations.size() - changed.size()};
  all.failures = parseAll(
      changed, settings, jobs, [&](size_t index, const ParsedFile &file) {
        return makeModel(file, cache, keyOf(changed[index], settings),
                         *places[index]);
      });
  // Most flags make no difference to the model.
  std::set<std::pair<Digest, llvm::StringRef>> seen;
  for (auto [compilation, made] : llvm::zip(compilations, models)) {
    all.lacksFiles |= made.all.empty();
    if (made.all.empty() ||
        !seen.emplace(made.digest, compilation.doubt).second)
      continue;
    all.inputs.push_back(
        inputOf(Input::Source, compilation.source, std::move(made.all)));
    all.inputs.back().doubt = compilation.doubt;
  }
  return all;
}

} // namespace pathverify
