#include "bind/MacroExpander.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace pathverify::binding {
namespace {

constexpr unsigned MaxSteps = 10'000;
constexpr unsigned MaxDepth = 64;

/// Takes a parenthesised list off the front of `words`.
std::vector<Words> takeArguments(ArrayRef<std::string> &words) {
  std::vector<Words> arguments(1);
  words = words.drop_front();
  for (int depth = 0; !words.empty();) {
    const std::string &word = words.front();
    words = words.drop_front();
    if (word == ")" && depth-- == 0)
      break;
    if (word == "(")
      ++depth;
    if (word == "," && depth == 0)
      arguments.emplace_back();
    else
      arguments.back().push_back(word);
  }
  return arguments;
}

class Expander {
public:
  explicit Expander(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  bool expand(ArrayRef<std::string> words, Words &out) {
    while (!words.empty()) {
      if (++steps > MaxSteps || depth > MaxDepth)
        return false;
      const std::string &word = words.front();
      words = words.drop_front();
      const MacroInfo *macro = definitionOf(word);
      const bool isCalled = !words.empty() && words.front() == "(";
      if (!macro || llvm::is_contained(active, macro) ||
          (macro->isFunctionLike() && !isCalled))
        out.push_back(word);
      else if (!expandMacro(*macro, words, out))
        return false;
    }
    return true;
  }

private:
  bool expandMacro(const MacroInfo &macro, ArrayRef<std::string> &rest,
                   Words &out) {
    std::vector<Words> arguments;
    ++depth;
    if (macro.isFunctionLike())
      for (const Words &argument : takeArguments(rest))
        if (!expand(argument, arguments.emplace_back()))
          return false;
    active.push_back(&macro);
    const bool fits = expand(substitute(macro, arguments), out);
    active.pop_back();
    --depth;
    return fits;
  }

  const MacroInfo *definitionOf(StringRef word) const {
    const IdentifierInfo *name = preprocessor.getIdentifierInfo(word);
    if (!name->hadMacroDefinition())
      return nullptr;
    if (const MacroInfo *current = preprocessor.getMacroInfo(name))
      return current;
    const MacroDirective *last =
        preprocessor.getLocalMacroDirectiveHistory(name);
    return last ? last->getMacroInfo() : nullptr;
  }

  Words substitute(const MacroInfo &macro, ArrayRef<Words> arguments) const {
    Words words;
    bool pastes = false;
    for (const Token &token : macro.tokens()) {
      if (token.is(tok::hashhash)) {
        pastes = !words.empty();
        continue;
      }
      const auto parameter =
          static_cast<size_t>(macro.getParameterNum(token.getIdentifierInfo()));
      const Words spelling{preprocessor.getSpelling(token)};
      for (const std::string &word :
           parameter < arguments.size() ? arguments[parameter] : spelling) {
        if (std::exchange(pastes, false))
          words.back() += word;
        else
          words.push_back(word);
      }
    }
    return words;
  }

  Preprocessor &preprocessor;
  std::vector<const MacroInfo *> active;
  unsigned steps = 0, depth = 0;
};

} // namespace

std::optional<Words> expandName(StringRef name, Preprocessor &preprocessor) {
  Words words;
  if (!Expander(preprocessor).expand({name.str()}, words))
    return std::nullopt;
  return words;
}

std::optional<std::string> renamedByMacro(StringRef qualifiedName,
                                          Preprocessor &preprocessor) {
  const StringRef last = qualifiedName.substr(qualifiedName.rfind(':') + 1);
  if (!preprocessor.getIdentifierInfo(last)->hadMacroDefinition())
    return std::nullopt;
  const std::optional<Words> words = expandName(last, preprocessor);
  if (!words || words->size() != 1 || words->front() == last)
    return std::nullopt;
  return qualifiedName.drop_back(last.size()).str() + words->front();
}

} // namespace pathverify::binding
