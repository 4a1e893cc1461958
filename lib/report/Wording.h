// The words for results, shared by every format.
#pragma once

#include "report/Result.h"
#include "llvm/ADT/StringRef.h"

namespace pathverify {

llvm::StringRef nameOf(Verdict verdict);
llvm::StringRef nameOf(Method method);

/// One phrase that gives the root, its verdict and the reason for it.
std::string describeVerdict(const Result &result);

/// Its note, or else its event; may be empty.
std::string describeStep(const TraceStep &step);

/// `FILE:LINE:COLUMN`.
std::string describePlace(const Position &position);

/// The parts of `text` that stand in single quotes.
std::vector<llvm::StringRef> quotedNames(llvm::StringRef text);
/// `text` with '...' for each of those.
std::string withoutQuotedNames(llvm::StringRef text);

/// The name of a lambda or an unnamed type may hold its file and line, up to a
/// closing parenthesis. This puts `closer` in their stead.
std::string withoutPlaces(llvm::StringRef name, llvm::StringRef closer = "");

/// A rule's message, with the quoted `name` of the object for each `{}`.
std::string fillIn(std::string text, const std::string &name);

/// The name that warnings carry and comments silence: `pathverify-PROPERTY`.
std::string checkName(llvm::StringRef property);

} // namespace pathverify
