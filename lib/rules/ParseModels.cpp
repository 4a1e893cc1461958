#include "rules/ParseModels.h"

#include "rules/ParsePattern.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

void parseModels(TokenReader &in, RuleSet &rules) {
  const Token &word = in.expectWord("an operation");
  const auto *spelling =
      llvm::find_if(ModelSpellings, [&](const ModelSpelling &known) {
        return word.is(known.name);
      });
  if (spelling == ModelSpellings.end()) {
    const auto names = llvm::to_vector(llvm::map_range(
        ModelSpellings, [](const ModelSpelling &known) -> llvm::StringRef {
          return known.name;
        }));
    in.fail(word, "unknown operation '" + word.text + "'; the operations are " +
                      llvm::join(names, ", "));
    return;
  }
  in.expect(":");
  for (NamePattern &name : parseNames(in))
    rules.roles.push_back({Role::Models, std::move(name), {}, spelling->model});
}

} // namespace pathverify
