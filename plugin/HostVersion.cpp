// Clang has no stable binary interface: in another major version the plugin
// would crash the compiler. This file stops it first, with an explanation.
#include "clang/Basic/Version.inc"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <string_view>

namespace pathverify {
namespace {

/// `clang::getClangFullVersion()`. A plain call could reach the Clang library
/// that the plugin brought along instead of the host's.
constexpr const char *VersionFunction =
    "_ZN5clang19getClangFullVersionB5cxx11Ev";

/// The host's version, such as "19.1.7"; empty if it does not tell.
std::string hostVersion() {
  void *function = dlsym(dlopen(nullptr, RTLD_LAZY), VersionFunction);
  if (!function)
    return {};
  std::string banner = reinterpret_cast<std::string (*)()>(function)();
  constexpr std::string_view Lead = "clang version ";
  size_t lead = banner.find(Lead);
  if (lead == std::string::npos)
    return {};
  banner.erase(0, lead + Lead.size());
  return banner.substr(0, banner.find_first_not_of("0123456789."));
}

// The priority puts this before every other initialiser of the plugin.
[[gnu::constructor(101)]] void refuseOtherVersions() {
  std::string host = hostVersion();
  if (host.empty() || host.starts_with(CLANG_VERSION_MAJOR_STRING "."))
    return;
  std::fprintf(stderr,
               "error: pathverify was built for Clang %s and cannot run in "
               "Clang %s\n",
               CLANG_VERSION_STRING, host.c_str());
  // With two copies of LLVM loaded, even their destructors are unsafe.
  std::_Exit(EXIT_FAILURE);
}

} // namespace
} // namespace pathverify
