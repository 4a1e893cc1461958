#include "driver/Silencing.h"

#include "report/Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace pathverify {
namespace {

using llvm::StringRef;

// Spelt in halves so that linters do not take them for directives.
constexpr StringRef ThisLine = "NO"
                               "LINT";
constexpr StringRef NextLine = "NO"
                               "LINTNEXTLINE";
constexpr StringRef Begin = "NO"
                            "LINTBEGIN";
constexpr StringRef End = "NO"
                          "LINTEND";

bool namesCheck(StringRef glob, StringRef property) {
  llvm::Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(glob);
  if (!pattern) {
    llvm::consumeError(pattern.takeError());
    return false;
  }
  return pattern->match(checkName(property)) ||
         pattern->match(checkName("protocol"));
}

/// `rest` follows a directive. Without a list it covers every check.
bool covers(StringRef rest, StringRef property) {
  if (!rest.consume_front("("))
    return rest.empty() || !llvm::isAlnum(rest.front());
  size_t end = rest.find(')');
  if (end == StringRef::npos)
    return false;
  for (StringRef glob : llvm::split(rest.take_front(end), ','))
    if (namesCheck(glob.trim(), property))
      return true;
  return false;
}

bool hasDirective(StringRef line, StringRef directive, StringRef property) {
  for (size_t at = line.find(directive); at != StringRef::npos;
       at = line.find(directive, at + 1))
    if (covers(line.substr(at + directive.size()), property))
      return true;
  return false;
}

/// The list after a directive, without its spaces; empty if there is none.
std::string listAt(StringRef rest) {
  if (!rest.starts_with("("))
    return {};
  std::string list = rest.take_front(rest.find_first_of(")\r\n") + 1).str();
  llvm::erase(list, ' ');
  return list;
}

/// As in clang-tidy, a block needs an end with the same list as its beginning.
bool isInSilencedBlock(StringRef text, size_t offset, StringRef property) {
  std::vector<std::pair<std::string, size_t>> open;
  for (size_t at = text.find(ThisLine); at != StringRef::npos;
       at = text.find(ThisLine, at + 1)) {
    StringRef rest = text.substr(at);
    if (rest.consume_front(Begin)) {
      open.emplace_back(listAt(rest), at);
    } else if (rest.consume_front(End) && !open.empty() &&
               open.back().first == listAt(rest)) {
      const auto &[list, begin] = open.back();
      if (begin < offset && offset < at && covers(list, property))
        return true;
      open.pop_back();
    }
  }
  return false;
}

size_t startOfLine(StringRef text, size_t offset) {
  size_t newline = text.take_front(offset).find_last_of("\r\n");
  return newline == StringRef::npos ? 0 : newline + 1;
}

StringRef lineAt(StringRef text, size_t offset) {
  return text.slice(startOfLine(text, offset),
                    text.find_first_of("\r\n", offset));
}

} // namespace

bool isSilenced(StringRef text, size_t offset, StringRef property) {
  size_t start = startOfLine(text, offset);
  const size_t lineEnd = text.take_front(start).ends_with("\r\n") ? 2 : 1;
  return hasDirective(lineAt(text, offset), ThisLine, property) ||
         (start > 0 &&
          hasDirective(lineAt(text, start - lineEnd), NextLine, property)) ||
         isInSilencedBlock(text, offset, property);
}

std::vector<StringRef> silencingComments(StringRef text) {
  std::vector<StringRef> comments;
  for (size_t at = text.find(ThisLine); at != StringRef::npos;
       at = text.find(ThisLine, at + comments.back().size()))
    comments.push_back(text.slice(at, text.find('\n', at)));
  return comments;
}

} // namespace pathverify
