// What the qualified name of a function says of its class.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace pathverify {

inline llvm::StringRef classOf(llvm::StringRef name) {
  return name.contains("::") ? name.rsplit("::").first : "";
}

inline bool isDestructor(llvm::StringRef name) {
  return name.rsplit("::").second.starts_with("~");
}

inline bool isConstructor(llvm::StringRef name) {
  const llvm::StringRef own = name.rsplit("::").second;
  llvm::StringRef type =
      classOf(name).take_until([](char c) { return c == '<'; });
  return !own.empty() && type.consume_back(own) &&
         (type.empty() || type.ends_with("::"));
}

inline bool areConstructorAndDestructor(llvm::StringRef first,
                                        llvm::StringRef second) {
  return classOf(first) == classOf(second) && isConstructor(first) &&
         isDestructor(second);
}

} // namespace pathverify
