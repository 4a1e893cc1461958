// Writes HTML and SVG so that escaping cannot be forgotten: the markup is a
// literal, and whatever fills its `{}` is text.
#pragma once

#include "report/Visible.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <fmt/format.h>

namespace pathverify {

class Markup {
public:
  explicit Markup(llvm::raw_ostream &out) : out(out) {}

  template <class... Values>
  void operator()(llvm::StringLiteral markup, const Values &...values) {
    out << fmt::format(fmt::runtime(std::string_view(markup)),
                       escaped(values)...);
  }

  /// For markup that has braces of its own, as a style sheet does.
  void verbatim(llvm::StringLiteral markup) { out << markup; }

private:
  static std::string escaped(llvm::StringRef text) {
    std::string safe;
    llvm::raw_string_ostream stream(safe);
    llvm::printHTMLEscaped(visible(text), stream);
    return safe;
  }
  static auto escaped(std::integral auto number) { return number; }

  llvm::raw_ostream &out;
};

} // namespace pathverify
