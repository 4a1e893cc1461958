#include "transfer/Texts.h"

#include "constraints/Values.h"
#include "rules/Glob.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

/// The rest of a longer literal is not looked at.
constexpr int64_t MaxTextLength = 4096;

bool isConstantText(const Run &run, TermId pointer) {
  const Address place = run.terms.address(pointer);
  const Term &base = run.terms[place.base];
  return base.kind == Term::Global && !place.hasIndex() &&
         run.program[base.cell()].isConstant &&
         run.program[base.cell()].type.bits == 8;
}

/// In small letters, with no space at the start of a statement.
static std::string plainForm(llvm::StringRef text) {
  return llvm::join(llvm::map_range(llvm::split(text, ';'),
                                    [](llvm::StringRef statement) {
                                      return statement.ltrim().lower();
                                    }),
                    ";");
}

static bool matches(Transfer &at, TermId pointer, llvm::StringRef glob) {
  Terms &terms = at.run->terms;
  if (!isConstantText(*at.run, pointer)) {
    at.run->wishFor(pointer);
    return false;
  }
  std::string text;
  for (int64_t index = 0; index < MaxTextLength; ++index) {
    const auto letter =
        terms.constantValue(at.staticValue(terms.advance(pointer, index), {8}));
    if (!letter && index > 0)
      at.giveUp("a text is not known to its end");
    if (letter.value_or(0) == 0)
      break;
    text += static_cast<char>(*letter);
  }
  return globMatchesName(plainForm(glob), plainForm(text));
}

TermId matchText(Transfer &at, const Expr &expr, TermId pointer) {
  Terms &terms = at.run->terms;
  const auto &all = at.run->program.opaqueNames;
  const auto name =
      expr.type == ScalarType::boolean() ? all.find(expr.value) : all.end();
  llvm::StringRef glob = name == all.end() ? llvm::StringRef() : name->second;
  if (!glob.consume_front(MatchesText))
    return {};
  const Names names = namesOf(terms, pointer);
  const auto fitting = static_cast<size_t>(llvm::count_if(
      names.all, [&](TermId each) { return matches(at, each, glob); }));
  if (names.loss == Loss::None &&
      (fitting == 0 || names.all.front() == identityOf(terms, pointer)))
    return terms.truth(fitting != 0);
  // Paths with different texts have met.
  at.run->notes.set(Notes::IsInexact);
  return at.fresh(Term::Lost, expr.type, Loss::Limit);
}

} // namespace pathverify
