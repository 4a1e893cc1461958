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

/// The list in parentheses that `rest` begins with, without its spaces. As in
/// clang-tidy, one that its line does not close is no list.
std::optional<std::string> listAt(StringRef rest) {
  const size_t end = rest.find_first_of(")\r\n");
  if (!rest.starts_with("(") || end == StringRef::npos || rest[end] != ')')
    return std::nullopt;
  std::string list = rest.slice(1, end).str();
  llvm::erase_if(list, llvm::isSpace);
  return list;
}

/// Whether a directive's name is over where `rest` begins.
bool endsName(StringRef rest) {
  return rest.empty() || !llvm::isAlpha(rest.front());
}

/// `rest` follows a directive. Without a list it covers every check.
bool covers(StringRef rest, StringRef property) {
  const std::optional<std::string> list = listAt(rest);
  if (!list)
    return endsName(rest);
  return llvm::any_of(llvm::split(*list, ','), [&](StringRef glob) {
    return namesCheck(glob, property);
  });
}

bool hasDirective(StringRef line, StringRef directive, StringRef property) {
  for (size_t at = line.find(directive); at != StringRef::npos;
       at = line.find(directive, at + 1))
    if (covers(line.substr(at + directive.size()), property))
      return true;
  return false;
}

/// As in clang-tidy, a block needs an end with the same list as its beginning.
bool isInSilencedBlock(StringRef text, size_t offset, StringRef property) {
  std::vector<size_t> open;
  for (size_t at = text.find(ThisLine); at != StringRef::npos;
       at = text.find(ThisLine, at + 1)) {
    StringRef rest = text.substr(at);
    if (rest.consume_front(Begin) && endsName(rest)) {
      open.push_back(at);
    } else if (rest.consume_front(End) && endsName(rest) && !open.empty() &&
               listAt(text.substr(open.back() + Begin.size())) ==
                   listAt(rest)) {
      if (open.back() < offset && offset < at && covers(rest, property))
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
