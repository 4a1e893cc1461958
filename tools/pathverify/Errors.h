// What the tool says on standard error.
#pragma once

#include "CurrentFolder.h"
#include "report/Messages.h"
#include "llvm/Support/Error.h"

namespace pathverify {

/// Each error's text, and its place if it has one. Places name their files as
/// seen from `folder`; the notes name them for the user.
std::vector<Note> flatten(llvm::Error errors,
                          llvm::StringRef folder = currentFolder());

void printErrors(llvm::ArrayRef<Note> errors);
void printNote(const llvm::Twine &text);

} // namespace pathverify
