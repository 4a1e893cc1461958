// The proofs of a baseline as JSON: one line each, so that a diff shows which
// function has changed and how.
#pragma once

#include "report/Proofs.h"
#include "llvm/Support/JSON.h"

namespace pathverify {

/// Writes the field `proofs`.
void printProofs(llvm::json::OStream &json, llvm::ArrayRef<KnownProof> proofs);

/// From the `proofs` of a baseline or the `results` of a report. `proofs` stays
/// none if the document has neither.
bool readProofs(const llvm::json::Object &document, llvm::json::Path path,
                std::optional<std::vector<KnownProof>> &proofs);

} // namespace pathverify
