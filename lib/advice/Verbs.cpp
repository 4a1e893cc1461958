#include "advice/Verbs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace pathverify {
namespace {

using Words = llvm::SmallVector<std::string, 6>;

struct Antonyms {
  Affinity::Kind kind;
  /// Any of the second undoes any of the first.
  llvm::StringLiteral first, second;
};

constexpr Antonyms AllAntonyms[] = {
    {Affinity::Held, "lock rdlock wrlock", "unlock rdunlock wrunlock"},
    {Affinity::Held, "acquire take", "release give"},
    {Affinity::Held, "enter", "leave exit"},
    {Affinity::Nested, "begin start", "end finish stop commit"},
    {Affinity::Nested, "push", "pop"},
    {Affinity::Nested, "save", "restore"},
    {Affinity::Nested, "pause suspend", "resume"},
    {Affinity::Nested, "pin", "unpin"},
    {Affinity::Owned,
     "open create new alloc allocate make init get dup prepare connect load",
     "close free destroy delete release put finalize disconnect cleanup deinit "
     "fini term dispose unload"},
    {Affinity::Owned, "map", "unmap"},
};

bool listHas(llvm::StringRef list, llvm::StringRef word) {
  return llvm::is_contained(llvm::split(list, ' '), word);
}

/// In lower case, and without the number that marks a version.
Words wordsOf(llvm::StringRef name) {
  Words words;
  const std::string snake = llvm::convertToSnakeFromCamelCase(name);
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(snake, parts, "_:");
  for (const llvm::StringRef part : parts)
    if (const llvm::StringRef word = part.rtrim("0123456789"); !word.empty())
      words.push_back((&part == &parts.back() ? word : part).str());
  return words;
}

std::string lastOf(const Words &words, llvm::StringRef list) {
  for (const std::string &word : llvm::reverse(words))
    if (listHas(list, word))
      return word;
  return {};
}

} // namespace

bool hasVerb(llvm::StringRef name) {
  const Words words = wordsOf(name);
  return llvm::any_of(AllAntonyms, [&](const Antonyms &each) {
    return !lastOf(words, each.first).empty() ||
           !lastOf(words, each.second).empty();
  });
}

bool soundsLikeKeeper(llvm::StringRef name) {
  const Words words = wordsOf(name);
  return !lastOf(words, "new create open init").empty() ||
         llvm::any_of(AllAntonyms, [&](const Antonyms &each) {
           return !lastOf(words, each.second).empty();
         });
}

std::optional<Affinity> affinityOf(llvm::StringRef first,
                                   llvm::StringRef second) {
  const Words before = wordsOf(first);
  const Words after = wordsOf(second);
  for (const Antonyms &each : AllAntonyms) {
    Affinity found{each.kind, lastOf(before, each.first),
                   lastOf(after, each.second)};
    if (found.firstVerb.empty() || found.secondVerb.empty() ||
        llvm::is_contained(before, found.secondVerb))
      continue;
    Words shared;
    size_t others = 0;
    for (const std::string &word : after)
      if (word != found.secondVerb && llvm::is_contained(before, word))
        shared.push_back(word);
      else if (word != found.secondVerb)
        ++others;
    found.stem = llvm::join(shared, "_");
    found.isAttempt = llvm::is_contained(before, "try");
    if (others == 0 ||
        (each.kind == Affinity::Owned && others <= shared.size()))
      return found;
  }
  return std::nullopt;
}

} // namespace pathverify
