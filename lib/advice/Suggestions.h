// Candidates are tried by the verifier, and those that the code keeps become a
// rule file.
#pragma once

#include "advice/Candidates.h"
#include "report/Assemble.h"

namespace pathverify {

/// The results of those among `candidates` that concern the file.
llvm::Expected<std::vector<Result>>
tryCandidates(clang::ASTContext &context, clang::Preprocessor &preprocessor,
              const MacroLog &macros, llvm::ArrayRef<std::string> settings,
              llvm::ArrayRef<Candidate> candidates);

/// The best first, each with its evidence as a comment. `trial` has the results
/// of all files.
void printSuggestions(llvm::ArrayRef<Candidate> candidates, const Report &trial,
                      llvm::raw_ostream &out);

} // namespace pathverify
