#include "rules/StateDeclarations.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

bool StateDeclarations::parseStatement() {
  const Token &keyword = in.peek();
  if (in.accept("start")) {
    if (start)
      in.fail(keyword, "there is already a start state, '" + start->text + "'");
    start = in.expectWord("a state");
  } else if (in.accept("accept")) {
    llvm::append_range(accepted, in.expectWords("a state"));
  } else {
    return false;
  }
  in.expect(";");
  return true;
}

unsigned StateDeclarations::addStart(NameTable &states) const {
  if (!start) {
    in.fail(opening, "there is no start state; add 'start STATE;'");
    return 0;
  }
  if (states.size() != 0 && !llvm::any_of(accepted, [&](const Token &word) {
        return word.is(start->text);
      }))
    return find(states, *start);
  return states.add(start->text);
}

std::vector<bool> StateDeclarations::accepting(const NameTable &states) const {
  if (accepted.empty())
    in.fail(opening, "there is no accepting state; add 'accept STATE;'");
  std::vector<bool> accepts(states.size());
  for (const Token &word : accepted) {
    const unsigned state = find(states, word);
    if (!in.failed())
      accepts[state] = true;
  }
  return accepts;
}

void StateDeclarations::addAccepting(NameTable &states) const {
  for (const Token &word : accepted)
    states.add(word.text);
}

unsigned StateDeclarations::find(const NameTable &states,
                                 const Token &word) const {
  const std::optional<unsigned> state = states.find(word.text);
  if (!state)
    in.fail(word, "unknown state '" + word.text + "': no transition has it");
  return state.value_or(0);
}

bool StateDeclarations::mentions(llvm::StringRef name) const {
  return (start && start->is(name)) ||
         llvm::any_of(accepted,
                      [&](const Token &word) { return word.is(name); });
}

} // namespace pathverify
