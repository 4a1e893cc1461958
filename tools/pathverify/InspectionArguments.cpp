#include "InspectionArguments.h"
#include "ParseAll.h"
#include "SourceModels.h"
#include "whole/DrawOrder.h"

namespace pathverify {

namespace cl = llvm::cl;

InspectionArguments::InspectionArguments(cl::SubCommand &command,
                                         llvm::StringRef redefined)
    : source(cl::Positional, cl::desc("FILE [-- FLAGS]"), cl::Required,
             cl::sub(command)),
      function("function",
               cl::desc("The function; NAME:LINE picks one of its overloads"),
               cl::value_desc("name"), cl::sub(command)),
      property("property", cl::desc("The property"), cl::value_desc("name"),
               cl::Required, cl::sub(command)),
      database(command), options(command, redefined) {}

llvm::Error InspectionArguments::requireFunction() const {
  return function.empty()
             ? llvm::createStringError("name a function with --function")
             : llvm::Error::success();
}

llvm::Expected<Picture>
InspectionArguments::drawOrder(const TrailingFlags &flags) const {
  auto settings = options.settings();
  if (!settings)
    return settings.takeError();
  auto compilations = database.compilationsOf(source.getValue(), flags);
  if (!compilations)
    return compilations.takeError();
  Cache none("", 0);
  const SourceModels models =
      modelsOf(*compilations, *settings, /*jobs=*/0, none);
  if (!models.failures.empty())
    return llvm::createStringError(
        "not every file could be read; 'pathverify check' says why");
  return drawOrderOfPrograms(models.inputs, *settings, property);
}

llvm::Error InspectionArguments::inspect(
    const TrailingFlags &flags,
    llvm::function_ref<llvm::Error(const Inspection &)> look) const {
  auto settings = options.settings();
  if (!settings)
    return settings.takeError();
  auto compilations = database.compilationsOf(source.getValue(), flags);
  if (!compilations)
    return compilations.takeError();
  if (compilations->front().source != compilations->back().source)
    return llvm::createStringError("name one file, not a folder");
  return parseOne(
      compilations->front(), *settings,
      [&](const ParsedFile &file) -> llvm::Error {
        Findings unit;
        if (llvm::Error error = readRulesAndOptions(
                file.context, file.preprocessor, file.settings, unit))
          return error;
        const std::unique_ptr<Extraction> model =
            extract(file.context, file.preprocessor, file.macros, unit.rules);
        llvm::Error error = look(
            {model->program(), unit.rules, unit.options, function, property});
        return llvm::joinErrors(model->takeErrors(), std::move(error));
      });
}

} // namespace pathverify
