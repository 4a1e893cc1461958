// Names for warnings that last while the code around them changes.
//
// A fingerprint is `HASH:N`. The hash covers the property, the file's name
// without its folder, the function, the names that the message quotes, and the
// text of the line without white space or a closing comment. So it survives
// moved lines, new indentation, a moved checkout and a reworded message. N
// counts the warnings with that hash.
//
// The hash of a faulty call covers the name of its file, its function and its
// line in the same way.
//
// Users keep fingerprints in baselines: to hash anything else, raise the
// version here and in Json.h, and go on reading the old one.
#pragma once

#include "report/Report.h"

namespace pathverify {

/// The key under which SARIF holds them.
constexpr llvm::StringLiteral FingerprintKey = "pathverify/v1";

/// Sets the `fingerprint`, `context` and `calls` of each warning that has none.
void addFingerprints(Report &report);

/// The hash that the warning would have with the names that `message` quotes.
std::string hashIfWorded(const Warning &warning, llvm::StringRef message);

inline llvm::StringRef hashIn(llvm::StringRef fingerprint) {
  return fingerprint.split(':').first;
}

} // namespace pathverify
