// Any bytes as an embedded model give a linked program or an error.
#include "link/LinkedProgram.h"
#include "store/Format.h"
#include "store/Tables.h"

using namespace pathverify;

/// No mutation gets past a checksum, so bytes without the header of a model
/// stand for its decompressed tables.
static std::vector<FileModel> modelsIn(llvm::StringRef bytes) {
  if (looksLikeModel(bytes))
    return llvm::expectedToOptional(readModels(bytes))
        .value_or(std::vector<FileModel>());
  FileModel model{.version = FormatVersion};
  Archive archive = Archive::reading(bytes);
  describe(archive, model);
  if (!archive.isFinished() || !hasValidIndices(model))
    return {};
  return {std::move(model)};
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer gives the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const Input input =
      inputOf(Input::Object, "fuzzed.o",
              modelsIn(llvm::toStringRef(llvm::ArrayRef(data, size))));
  // Linking decodes every body.
  if (!input.models.empty())
    llvm::consumeError(
        LinkedProgram::link({.inputs = {&input}}, {}).takeError());
  return 0;
}
