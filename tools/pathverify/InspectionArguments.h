// `FILE --function F --property P`: what `graph` and `paths` look at.
#pragma once

#include "DatabaseArgument.h"
#include "SettingArguments.h"
#include "inspect/Inspect.h"

namespace pathverify {

class InspectionArguments {
public:
  /// The command gives the setting `redefined` a meaning of its own.
  explicit InspectionArguments(llvm::cl::SubCommand &command,
                               llvm::StringRef redefined = {});

  llvm::Error requireFunction() const;
  /// Parses the file, and lets `look` at it.
  llvm::Error
  inspect(const TrailingFlags &flags,
          llvm::function_ref<llvm::Error(const Inspection &)> look) const;
  /// Links the file, or all those of the database that lie in the folder.
  llvm::Expected<Picture> drawOrder(const TrailingFlags &flags) const;

private:
  llvm::cl::opt<std::string> source, function, property;
  DatabaseArgument database;
  SettingArguments options;
};

} // namespace pathverify
