#include "bind/Calculator.h"

#include "bind/Declarations.h"
#include "bind/Names.h"
#include "bind/Signatures.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace pathverify::binding {
namespace {

using Value = std::optional<Constant>;

constexpr unsigned MaxNesting = 256;

Constant truth(bool holds) { return {holds ? 1 : 0}; }

Value valueOf(const NamedDecl *decl) {
  if (const auto *enumerator = dyn_cast_or_null<EnumConstantDecl>(decl))
    return wrappedTo(scalarTypeOf(enumerator->getType(), decl->getASTContext()),
                     enumerator->getInitVal().extOrTrunc(64).getZExtValue());
  const auto *variable = dyn_cast_or_null<VarDecl>(decl);
  if (!variable || !variable->getType().isConstQualified())
    return std::nullopt;
  const clang::Expr *initialiser = variable->getAnyInitializer();
  return initialiser ? constantOf(*initialiser, decl->getASTContext())
                     : std::nullopt;
}

/// In C these have file scope, but Clang files them under their structure.
const NamedDecl *enumeratorInStructure(StringRef name,
                                       const ASTContext &context) {
  const NamedDecl *found = nullptr;
  if (!context.getLangOpts().CPlusPlus)
    walkDeclarations(context, [&](const Decl &decl) {
      const auto *enumerator = dyn_cast<EnumConstantDecl>(&decl);
      if (!enumerator || enumerator->getName() != name)
        return isa<TagDecl>(decl) ? Walk::Enter : Walk::Skip;
      found = enumerator;
      return Walk::Stop;
    });
  return found;
}

int precedenceOf(StringRef op) {
  constexpr std::array<std::array<StringRef, 4>, 10> Levels{
      {{"||"},
       {"&&"},
       {"|"},
       {"^"},
       {"&"},
       {"==", "!="},
       {"<", "<=", ">", ">="},
       {"<<", ">>"},
       {"+", "-"},
       {"*", "/", "%"}}};
  for (const auto [level, operators] : llvm::enumerate(Levels))
    if (!op.empty() && llvm::is_contained(operators, op))
      return static_cast<int>(level);
  return -1;
}

Value shift(StringRef op, Constant left, int64_t count) {
  const ScalarType type = commonType(left.type, left.type);
  if (count < 0 || count >= type.bits)
    return std::nullopt;
  const auto bits = static_cast<uint64_t>(left.value);
  if (op == "<<")
    return wrappedTo(type, bits << count);
  return wrappedTo(type, type.isSigned ? left.value >> count : bits >> count);
}

Value apply(StringRef op, Constant left, Constant right) {
  if (op == "<<" || op == ">>")
    return shift(op, left, right.value);
  const ScalarType type = commonType(left.type, right.type);
  const auto wide = [&](Constant operand) {
    return llvm::APSInt(llvm::APInt(64, type.wrap(operand.value)),
                        !type.isSigned);
  };
  const llvm::APSInt a = wide(left), b = wide(right);
  const auto number = [&](const llvm::APSInt &result) {
    return wrappedTo(type, result.getZExtValue());
  };
  if (op == "/" || op == "%")
    return b.isZero() ? Value() : number(op == "/" ? a / b : a % b);
  return llvm::StringSwitch<Constant>(op)
      .Case("||", truth(!a.isZero() || !b.isZero()))
      .Case("&&", truth(!a.isZero() && !b.isZero()))
      .Case("|", number(a | b))
      .Case("^", number(a ^ b))
      .Case("&", number(a & b))
      .Case("==", truth(a == b))
      .Case("!=", truth(a != b))
      .Case("<", truth(a < b))
      .Case("<=", truth(a <= b))
      .Case(">", truth(a > b))
      .Case(">=", truth(a >= b))
      .Case("+", number(a + b))
      .Case("-", number(a - b))
      .Default(number(a * b));
}

class Calculator {
public:
  Calculator(ArrayRef<std::string> words, const ASTContext &context)
      : words(words), context(context) {}

  Value run() {
    const Value value = conditional();
    return words.empty() ? value : std::nullopt;
  }

private:
  StringRef peek() const { return words.empty() ? StringRef() : words.front(); }
  StringRef take() {
    const StringRef word = peek();
    words = words.drop_front(words.empty() ? 0 : 1);
    return word;
  }
  bool skip(StringRef word) { return peek() == word && !take().empty(); }

  Value conditional() {
    const Value test = binary(0);
    if (!test || !skip("?"))
      return test;
    if (++nesting > MaxNesting)
      return std::nullopt;
    const Value yes = conditional();
    const Value no = skip(":") ? conditional() : std::nullopt;
    --nesting;
    if (!yes || !no)
      return std::nullopt;
    return wrappedTo(commonType(yes->type, no->type),
                     test->value != 0 ? yes->value : no->value);
  }

  Value binary(int lowest) {
    if (++nesting > MaxNesting)
      return std::nullopt;
    Value left = unary();
    while (left && precedenceOf(peek()) >= lowest) {
      const StringRef op = take();
      const Value right = binary(precedenceOf(op) + 1);
      left = right ? apply(op, *left, *right) : std::nullopt;
    }
    --nesting;
    return left;
  }

  Value operand() { return binary(precedenceOf("*") + 1); }

  Value unary() {
    if (skip("("))
      return parenthesised();
    if (skip("sizeof"))
      return skip("(") ? sizeOf() : std::nullopt;
    if (skip("static_cast") || skip("reinterpret_cast"))
      return skip("<") ? cast(typeName(), ">") : std::nullopt;
    if (!llvm::is_contained({"+", "-", "~", "!"}, peek()))
      return primary();
    const StringRef op = take();
    const Value value = operand();
    if (!value)
      return std::nullopt;
    if (op == "~")
      return apply("^", *value, Constant{-1});
    return apply(op == "!" ? "==" : op, Constant{}, *value);
  }

  Value parenthesised() {
    if (const auto type = typeName())
      return cast(type, ")");
    const Value value = conditional();
    return skip(")") ? value : std::nullopt;
  }

  Value cast(std::optional<ScalarType> type, StringRef closer) {
    const Value value = skip(closer) ? operand() : std::nullopt;
    if (!value || !type || type->bits == 0)
      return std::nullopt;
    return wrappedTo(*type, type->bits == 1 ? truth(value->value != 0).value
                                            : value->value);
  }

  /// The numbers of `ioctl` hold the size of a type.
  Value sizeOf() {
    const ArrayRef<std::string> start = words;
    uint64_t bits = 0;
    if (const auto scalar = typeName(); scalar && scalar->bits != 0) {
      bits = scalar->isPointer ? context.getTypeSize(context.VoidPtrTy)
                               : scalar->bits;
    } else {
      words = start.drop_while(
          [](StringRef word) { return word == "struct" || word == "union"; });
      const auto *decl =
          dyn_cast_or_null<TypeDecl>(lookUp(qualifiedName(), context));
      if (decl && !context.getTypeDeclType(decl)->isIncompleteType())
        bits = context.getTypeSize(context.getTypeDeclType(decl));
    }
    if (bits == 0 || !skip(")"))
      return std::nullopt;
    return wrappedTo(scalarTypeOf(context.getSizeType(), context),
                     llvm::divideCeil(bits, 8));
  }

  /// Takes a type off the front, if one is there.
  std::optional<ScalarType> typeName() {
    const ArrayRef<std::string> start = words;
    std::optional<ScalarType> type;
    while (true) {
      if (skip("const") || skip("volatile") || skip("enum"))
        continue;
      if (skip("struct") || skip("union")) {
        take();
        type = ScalarType{};
      } else if (type && skip("*")) {
        type = ScalarType::pointer();
      } else if (const auto specified = specifier(type)) {
        type = specified;
      } else {
        break;
      }
    }
    if (!type)
      words = start;
    return type;
  }

  /// What the next word makes of the type read so far.
  std::optional<ScalarType> specifier(std::optional<ScalarType> soFar) {
    ScalarType type = soFar.value_or(ScalarType::integer());
    if (skip("unsigned"))
      type.isSigned = false;
    else if (skip("char"))
      type = {8, soFar ? type.isSigned : context.CharTy->isSignedIntegerType()};
    else if (skip("short"))
      type.bits = context.getIntWidth(context.ShortTy);
    else if (skip("long"))
      type.bits = longBits(std::exchange(afterLong, peek() == "long"));
    else if (skip("bool") || skip("_Bool"))
      type = ScalarType::boolean();
    else if (skip("void"))
      type = {};
    else if (!skip("int") && !skip("signed"))
      return soFar ? std::nullopt : declaredType();
    return type;
  }

  std::optional<ScalarType> declaredType() {
    const ArrayRef<std::string> start = words;
    if (const auto *decl =
            dyn_cast_or_null<TypeDecl>(lookUp(qualifiedName(), context)))
      return scalarTypeOf(context.getTypeDeclType(decl), context);
    words = start;
    return std::nullopt;
  }

  std::string qualifiedName() {
    skip("::");
    std::string name = take().str();
    while (skip("::"))
      name += "::" + take().str();
    return name;
  }

  Value primary() {
    if (skip("true"))
      return truth(true);
    if (skip("false") || skip("nullptr") || skip("__null"))
      return truth(false);
    if (peek().size() == 3 && peek().front() == '\'')
      return Constant{take()[1]};
    if (!peek().empty() && llvm::isDigit(peek().front()))
      return number(take());
    const std::string name = qualifiedName();
    const NamedDecl *decl = lookUp(name, context);
    return valueOf(decl ? decl : enumeratorInStructure(name, context));
  }

  Value number(StringRef spelling) const {
    std::string lower = spelling.lower();
    llvm::erase(lower, '\'');
    const StringRef digits = StringRef(lower).rtrim("ul");
    const StringRef suffix = StringRef(lower).drop_front(digits.size());
    uint64_t value = 0;
    if (digits.getAsInteger(0, value))
      return std::nullopt;
    ScalarType type{32, !suffix.contains('u')};
    if (suffix.contains('l'))
      type.bits = longBits(suffix.contains("ll"));
    // Only a literal that is not decimal turns unsigned before it widens.
    const bool mayTurnUnsigned = !type.isSigned || digits.front() == '0';
    if (value > (mayTurnUnsigned ? UINT32_MAX : uint32_t{INT32_MAX}))
      type.bits = 64;
    if (value >> (type.bits - 1U) != 0)
      type.isSigned = false;
    return wrappedTo(type, value);
  }

  uint8_t longBits(bool isLongLong) const {
    return context.getIntWidth(isLongLong ? context.LongLongTy
                                          : context.LongTy);
  }

  ArrayRef<std::string> words;
  const ASTContext &context;
  unsigned nesting = 0;
  bool afterLong = false;
};

} // namespace

std::optional<Constant> calculate(ArrayRef<std::string> words,
                                  const ASTContext &context) {
  return Calculator(words, context).run();
}

} // namespace pathverify::binding
