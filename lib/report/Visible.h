// Users' text, made fit to show. Each format then adds its own escapes.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <string>

namespace pathverify {

/// Bytes that are not UTF-8 become U+FFFD.
std::string asUtf8(llvm::StringRef bytes);

/// UTF-8 in which U+FFFD also stands for each control character but a tab, and
/// for each character that would reorder the text around it.
std::string visible(llvm::StringRef bytes);

/// Passes its lines on to `out`, each made `visible`, when it is destroyed.
class VisibleLines : public llvm::raw_string_ostream {
public:
  explicit VisibleLines(llvm::raw_ostream &out)
      : raw_string_ostream(text), out(out) {}
  ~VisibleLines() override;

private:
  std::string text;
  llvm::raw_ostream &out;
};

/// In columns of a monospaced font, with a tab stop at every fourth.
size_t displayWidth(llvm::StringRef bytes);

} // namespace pathverify
