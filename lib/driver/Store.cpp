#include "driver/Store.h"

#include "driver/Check.h"
#include "driver/Locations.h"
#include "driver/Preprocessed.h"
#include "driver/Silencing.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/TimeProfiler.h"

namespace pathverify {

static void addSilences(clang::FileEntryRef file, llvm::StringRef text,
                        const clang::SourceManager &sources, FileModel &model) {
  for (const llvm::StringRef comment : silencingComments(text)) {
    const clang::PresumedLoc place =
        sources.getPresumedLoc(sources.getComposedLoc(
            sources.translateFile(file), comment.data() - text.data()));
    const auto known = place.isValid()
                           ? llvm::find(model.files, place.getFilename())
                           : model.files.end();
    if (known != model.files.end())
      model.silences.push_back(
          {static_cast<uint32_t>(known - model.files.begin()), place.getLine(),
           comment.str()});
  }
}

static void addSilences(const clang::SourceManager &sources, FileModel &model) {
  for (const auto &[file, contents] :
       llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    if (const auto text = contents->getBufferDataIfLoaded())
      addSilences(file, *text, sources, model);
  llvm::sort(model.silences, [](const auto &a, const auto &b) {
    return std::tie(a.file, a.line) < std::tie(b.file, b.line);
  });
}

llvm::Expected<std::string>
storeTranslationUnit(clang::ASTContext &context,
                     clang::Preprocessor &preprocessor, const MacroLog &macros,
                     llvm::ArrayRef<std::string> settings, Packing packing) {
  const llvm::TimeTraceScope scope("pathverify store");
  const clang::SourceManager &sources = preprocessor.getSourceManager();
  llvm::Expected<RuleSet> rules = rulesFor(context, sources.getFileManager(),
                                           mainFilePath(sources), settings);
  if (!rules)
    return rules.takeError();
  rules->isPartial = true;
  llvm::Expected<FileModel> model =
      extractForLinking(context, preprocessor, macros, *rules);
  if (!model)
    return model.takeError();
  model->directory = absolutePath(".", sources);
  // In preprocessed text, a line marker names the real source.
  model->source =
      sources
          .getPresumedLoc(sources.getLocForEndOfFile(sources.getMainFileID()))
          .getFilename();
  model->wasPreprocessed = isPreprocessed(sources);
  if (model->wasPreprocessed)
    model->declaredNames = declaredNames(context);
  addSilences(sources, *model);
  return writeModel(std::move(*model), packing);
}

} // namespace pathverify
