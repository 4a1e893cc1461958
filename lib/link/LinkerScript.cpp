#include "link/LinkerScript.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace pathverify {

using llvm::StringRef;

static std::vector<StringRef> tokensOfScript(StringRef text) {
  std::vector<StringRef> tokens;
  while (!(text = text.ltrim(" \t\r\n,;")).empty()) {
    if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.consume_front("\"")) {
      std::tie(tokens.emplace_back(), text) = text.split('"');
    } else {
      const size_t end = text.find_first_of(" \t\r\n,;(){}\"");
      tokens.push_back(text.take_front(std::max<size_t>(end, 1)));
      text = text.substr(tokens.back().size());
    }
  }
  return tokens;
}

static bool isScriptCommand(StringRef token) {
  return llvm::is_contained<StringRef>({"INPUT", "GROUP", "OUTPUT_FORMAT",
                                        "OUTPUT_ARCH", "ENTRY", "MEMORY",
                                        "SECTIONS", "PROVIDE", "INCLUDE"},
                                       token);
}

static void addNamedFile(StringRef name, StringRef folder,
                         LinkerScript &script) {
  std::vector<std::string> candidates;
  const std::string beside = folder.empty() ? "" : folder.str() + "/";
  if (StringRef library = name; library.consume_front("-l"))
    candidates = {(beside + "lib" + library + ".so").str(),
                  (beside + "lib" + library + ".a").str()};
  else if (llvm::sys::path::is_absolute(name))
    candidates = {name.str()};
  else
    candidates = {beside + name.str(), name.str()};
  const auto found = llvm::find_if(candidates, [](const std::string &path) {
    return llvm::sys::fs::exists(path);
  });
  if (found != candidates.end())
    script.files.push_back(*found);
  else
    script.notFound.push_back(name.str());
}

std::optional<LinkerScript> readLinkerScript(StringRef text, StringRef path) {
  if (text.contains('\0'))
    return std::nullopt;
  text.consume_front("\xEF\xBB\xBF");
  const std::vector<StringRef> tokens = tokensOfScript(text);
  if (llvm::none_of(tokens, isScriptCommand))
    return std::nullopt;
  LinkerScript script;
  unsigned depthInList = 0;
  StringRef previous;
  for (const StringRef token : tokens) {
    if (token == "(" &&
        (depthInList != 0 || previous == "INPUT" || previous == "GROUP"))
      ++depthInList;
    else if (token == ")" && depthInList != 0)
      --depthInList;
    else if ((depthInList != 0 && token != "AS_NEEDED") ||
             previous == "INCLUDE")
      addNamedFile(token, llvm::sys::path::parent_path(path), script);
    previous = token;
  }
  return script;
}

} // namespace pathverify
