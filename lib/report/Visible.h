// Users' text, made fit to show. Each format then adds its own escapes.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>

namespace pathverify {

/// Bytes that are not UTF-8 become U+FFFD.
std::string asUtf8(llvm::StringRef bytes);

/// UTF-8 in which U+FFFD also stands for each control character but a tab, and
/// for each character that would reorder the text around it.
std::string visible(llvm::StringRef bytes);

/// In columns of a monospaced font, with a tab stop at every fourth.
size_t displayWidth(llvm::StringRef bytes);

} // namespace pathverify
