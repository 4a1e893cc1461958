// Undoes what pathverify-clangd did to load this library. The programs that
// clangd starts, such as a compiler under `--query-driver`, must not load it.
#include "llvm/ADT/StringRef.h"
#include <cstdlib>
#include <string>
#include <unistd.h>

namespace pathverify {
namespace {

constexpr const char *Variable = "LD_PRELOAD";

[[gnu::constructor]] void restoreEnvironment() {
  auto [own, others] = llvm::StringRef(std::getenv(Variable)).split(':');
  int descriptor = 0;
  if (!own.consume_front("/proc/self/fd/") || own.getAsInteger(10, descriptor))
    return;
  close(descriptor);
  if (others.empty())
    unsetenv(Variable);
  else
    setenv(Variable, others.str().c_str(), /*replace=*/1);
}

} // namespace
} // namespace pathverify
