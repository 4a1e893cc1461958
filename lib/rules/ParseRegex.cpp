#include "automata/FiniteAutomaton.h"
#include "rules/ParseBody.h"

namespace pathverify {
namespace {

struct RegexParser {
  Regex parseChoice(unsigned depth) {
    Regex choice{.kind = Regex::Choice};
    if (in.isTooDeep(depth))
      return choice;
    do
      choice.operands.push_back(parseSequence(depth));
    while (in.accept("|"));
    return choice;
  }

  Regex parseSequence(unsigned depth) {
    Regex sequence{.kind = Regex::Sequence};
    do {
      // To C this is one token, and here it is three dots.
      if (in.peek().is("..."))
        sequence.operands.insert(sequence.operands.end(), 2, anyEvent());
      sequence.operands.push_back(parseRepeats(parseAtom(depth), depth));
    } while (atAtom());
    return sequence;
  }

  bool atAtom() const {
    const Token &next = in.peek();
    return next.kind == Token::Word || next.is("(") || next.is("[") ||
           next.is(".") || next.is("...");
  }

  Regex parseAtom(unsigned depth) {
    if (in.accept(".") || in.accept("..."))
      return anyEvent();
    if (in.accept("[")) {
      Regex set = parseSet();
      in.expect("]");
      return set;
    }
    if (in.accept("(")) {
      Regex group = in.peek().is(")") ? Regex() : parseChoice(depth + 1);
      in.expect(")");
      return group;
    }
    Regex single = noEvent();
    parseEventInto(single);
    return single;
  }

  Regex parseSet() {
    const bool negated = in.accept("^");
    Regex set = noEvent();
    do
      parseEventInto(set);
    while (in.accept(",") || in.peek().kind == Token::Word);
    if (negated)
      set.events.flip();
    return set;
  }

  void parseEventInto(Regex &set) {
    set.events.set(scope.event(in, in.expectWord("an event")).index);
  }

  Regex parseRepeats(Regex body, unsigned depth) {
    while (true) {
      Regex repeat{.kind = Regex::Repeat};
      if (in.accept("+"))
        repeat.least = 1;
      else if (in.accept("?"))
        repeat.most = 1;
      else if (in.accept("{"))
        parseBounds(repeat);
      else if (!in.accept("*"))
        return body;
      if (in.isTooDeep(++depth))
        return body;
      repeat.operands.push_back(std::move(body));
      body = std::move(repeat);
    }
  }

  void parseBounds(Regex &repeat) {
    const Token &first = in.peek();
    repeat.least = parseCount();
    if (!in.accept(","))
      repeat.most = repeat.least;
    else if (!in.peek().is("}"))
      repeat.most = parseCount();
    if (repeat.most < repeat.least)
      in.fail(first, "the lower bound is above the upper one");
    in.expect("}");
  }

  unsigned parseCount() {
    const Token &first = in.peek();
    const int64_t count = in.expectInteger();
    if (count < 0 || count > FiniteAutomaton::MaxStates)
      in.fail(first, "a count must be from 0 to " +
                         llvm::Twine(FiniteAutomaton::MaxStates));
    return count;
  }

  Regex noEvent() const {
    return {Regex::OneOf, llvm::SmallBitVector(scope.events.size(), false)};
  }
  Regex anyEvent() const {
    return {Regex::OneOf, llvm::SmallBitVector(scope.events.size(), true)};
  }

  TokenReader &in;
  const BodyScope &scope;
};

} // namespace

std::shared_ptr<Acceptor> parseRegex(TokenReader &in, const BodyScope &scope,
                                     Quantifier quantifier) {
  const Token &first = in.peek();
  const Regex regex = RegexParser{in, scope}.parseChoice(0);
  in.expect(";");
  if (in.failed())
    return nullptr;
  llvm::Expected<StateDiagram> diagram =
      compile(regex, quantifier, scope.events.names());
  if (!diagram) {
    in.check(first, diagram.takeError());
    return nullptr;
  }
  return std::make_shared<FiniteAutomaton>(std::move(*diagram));
}

} // namespace pathverify
