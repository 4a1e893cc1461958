#pragma once

#include "support/Position.h"
#include "llvm/Support/Error.h"
#include <string>
#include <utility>

namespace pathverify {

/// A mistake in a rule or an annotation. It fails the compile.
class RuleError : public llvm::ErrorInfo<RuleError> {
public:
  static inline char ID = 0;

  RuleError(Position position, std::string text)
      : position(std::move(position)), text(std::move(text)) {}

  void log(llvm::raw_ostream &out) const override {
    out << position.file << ':' << position.line << ':' << position.column
        << ": " << text;
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Position position;
  std::string text;
};

} // namespace pathverify
