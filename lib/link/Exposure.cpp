#include "link/Exposure.h"

namespace pathverify {

Exposure::Exposure(const Selection &selection, bool lacksFiles)
    : selection(selection),
      hasMain(llvm::any_of(selection.inputs, std::mem_fn(&Input::hasMain))) {
  // A stripped binary does not tell whether all its code has a model.
  const auto isSeen = [](const Input *input) {
    return !input->hasUnseenCode() && (!input->isLinked() || input->kept);
  };
  closed = !lacksFiles && selection.ambiguous.empty() &&
           llvm::all_of(selection.inputs, isSeen) &&
           (hasMain ||
            llvm::all_of(selection.inputs, std::mem_fn(&Input::isLinked)));
}

bool Exposure::isExposed(llvm::StringRef symbol) const {
  // An executable exports symbols for what it loads; a library that comes with
  // one is there for it.
  return !symbol.empty() &&
         (!closed || llvm::any_of(selection.inputs, [&](const Input *input) {
           return input->exported.contains(symbol) &&
                  (input->kind == Input::Executable || !hasMain);
         }));
}

bool Exposure::isDefinedUnseen(llvm::StringRef symbol) const {
  return llvm::any_of(selection.inputs, [&](const Input *input) {
    return input->kind != Input::SharedLibrary &&
           input->unseenFunctions.contains(symbol);
  });
}

} // namespace pathverify
