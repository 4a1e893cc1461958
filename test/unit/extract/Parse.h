// Extracts the model of a small source.
#pragma once

#include "model/Program.h"
#include <string>
#include <vector>

namespace pathverify {

using Lines = std::vector<std::string>;

struct Source {
  std::string code;
  std::string standard = "c11";
  std::string rules;
  Lines flags;
};

/// Calls `inspect` while the model is alive. Every source may call
/// `void note(long)`, which is an event.
void parse(const Source &source, llvm::function_ref<void(Program &)> inspect);

/// The root of that name.
FunctionId rootNamed(Program &program, llvm::StringRef name);

} // namespace pathverify
