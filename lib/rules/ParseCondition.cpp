#include "rules/ParseCondition.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

struct BinaryOperator {
  llvm::StringLiteral spelling;
  Condition::Kind kind;
  unsigned precedence;
};

// Unlike in C, `flags & 8 == 0` means what it seems to.
constexpr BinaryOperator BinaryOperators[] = {
    {"||", Condition::Or, 1},      {"&&", Condition::And, 2},
    {"==", Condition::Equal, 3},   {"!=", Condition::NotEqual, 3},
    {"<", Condition::Less, 4},     {"<=", Condition::LessEqual, 4},
    {">", Condition::Greater, 4},  {">=", Condition::GreaterEqual, 4},
    {"&", Condition::BitAnd, 5},   {"+", Condition::Add, 6},
    {"-", Condition::Subtract, 6},
};

struct ConditionParser {
  Condition parse(unsigned loosest, unsigned depth) {
    Condition left = parseOperand(depth);
    while (const BinaryOperator *binary = nextOperator(loosest)) {
      Condition both{.kind = binary->kind,
                     .position = in.positionOf(in.take())};
      both.operands.push_back(std::move(left));
      both.operands.push_back(parse(binary->precedence + 1, depth));
      left = std::move(both);
    }
    return left;
  }

  const BinaryOperator *nextOperator(unsigned loosest) const {
    for (const BinaryOperator &binary : BinaryOperators)
      if (binary.precedence >= loosest && in.peek().is(binary.spelling))
        return &binary;
    return nullptr;
  }

  Condition parseOperand(unsigned depth) {
    Condition operand{.position = in.position()};
    if (in.isTooDeep(depth))
      return operand;
    if (++operands > MaxConditionOperands) {
      in.fail(in.peek(), "the condition has more than " +
                             llvm::Twine(MaxConditionOperands) + " operands");
    } else if (in.accept("(")) {
      operand = parse(0, depth + 1);
      in.expect(")");
    } else if (in.accept("!")) {
      operand.kind = Condition::Not;
      operand.operands.push_back(parseOperand(depth + 1));
    } else if (in.atInteger()) {
      operand.value = in.expectInteger();
    } else {
      parseNamed(operand);
    }
    return operand;
  }

  void parseNamed(Condition &operand) {
    if (in.peek().is("defined") && in.peek(1).is("(")) {
      in.rewind(in.mark() + 2);
      operand.kind = Condition::IsDefined;
      operand.name = parseQualifiedWord(in, "a constant");
      in.expect(")");
      return;
    }
    operand.kind = Condition::Name;
    operand.name = parseQualifiedWord(in, "a name, an integer or '('");
    if (in.peek().is("is")) {
      parseTraitTest(operand);
      return;
    }
    if (isBound(operand.name))
      return;
    if (operand.name == "result")
      operand = {.kind = Condition::Result, .position = operand.position};
    else if (const std::optional<int64_t> value = keywordValue(operand.name))
      operand = {.value = *value, .position = operand.position};
  }

  void parseTraitTest(Condition &operand) {
    const bool isUntyped =
        scope.use == PatternScope::ForGiven && in.peek(1).is("untyped");
    if (scope.use != PatternScope::ForTrait && !isUntyped)
      in.fail(in.peek(), "'is' can only be used in the patterns of a trait");
    if (!isBound(operand.name))
      in.fail(operand.position,
              "'" + operand.name + "' is not an argument of the pattern");
    in.take();
    if (isUntyped) {
      in.take();
      operand.kind = Condition::IsUntyped;
      return;
    }
    operand.kind = Condition::HasTrait;
    operand.trait = parseTraitName(in, scope.traits);
  }

  bool isBound(llvm::StringRef name) const {
    return name == scope.objectName ||
           llvm::any_of(arguments, [&](const ArgumentPattern &argument) {
             return argument.name == name;
           });
  }

  TokenReader &in;
  const PatternScope &scope;
  llvm::ArrayRef<ArgumentPattern> arguments;
  unsigned operands = 0;
};

} // namespace

Condition parseCondition(TokenReader &in, const PatternScope &scope,
                         llvm::ArrayRef<ArgumentPattern> arguments) {
  return ConditionParser{in, scope, arguments}.parse(0, 0);
}

std::string parseQualifiedWord(TokenReader &in, llvm::StringRef what) {
  in.accept("::");
  std::string name = in.expectWord(what).text.str();
  while (in.accept("::"))
    name.append("::").append(in.expectWord("a name").text);
  return name;
}

std::optional<int64_t> keywordValue(llvm::StringRef word) {
  if (word == "true")
    return 1;
  if (word == "false" || word == "nullptr")
    return 0;
  return std::nullopt;
}

} // namespace pathverify
