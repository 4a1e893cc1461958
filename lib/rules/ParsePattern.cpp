#include "rules/ParsePattern.h"

#include "rules/MacroAttribute.h"
#include "rules/ParseCondition.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace pathverify {

/// What follows the word `operator` in a name, if that names an operator.
static std::string parseOperatorSymbol(TokenReader &in) {
  if (in.peek().is("(") && in.peek(1).is(")") && in.peek(2).is("(")) {
    in.rewind(in.mark() + 2);
    return "()";
  }
  std::string symbol;
  if (in.peek().kind == Token::Word)
    symbol = " " + in.take().text.str();
  while (in.peek().kind == Token::Punctuator &&
         !llvm::StringRef("(,;").contains(in.peek().text))
    symbol += in.take().text;
  return symbol;
}

static NamePattern parseName(TokenReader &in) {
  NamePattern name{.position = in.position()};
  if (in.peek().kind == Token::String) {
    name.isGlob = true;
    name.text = in.expectString("a glob");
    if (name.text.empty())
      in.fail(name.position, "an empty glob matches no name");
    return name;
  }
  in.accept("::");
  while (true) {
    if (in.accept("~"))
      name.text += '~';
    const Token &word = in.expectWord("a name or a glob");
    name.text += word.text;
    if (!in.accept("::"))
      break;
    name.text += "::";
  }
  if (name.text == "operator" || name.text.ends_with("::operator"))
    name.text += parseOperatorSymbol(in);
  return name;
}

std::vector<NamePattern> parseNames(TokenReader &in) {
  std::vector<NamePattern> names = {parseName(in)};
  while (in.accept(","))
    names.push_back(parseName(in));
  return names;
}

namespace {

constexpr size_t MaxArguments = 64;

constexpr llvm::StringLiteral Attributes[] = {
    "acquire_capability",
    "acquire_shared_capability",
    "assert_capability",
    "assert_shared_capability",
    "release_capability",
    "release_shared_capability",
    "release_generic_capability",
    "try_acquire_capability",
    "try_acquire_shared_capability",
    // What the attributes of data and of callees ask for.
    "asserted",
    "asserted_shared",
    "released",
    "guarded_read",
    "guarded_write",
    "guarded_loan",
    "locks_excluded",
    "requires_capability",
    "requires_shared_capability",
    // The events of the lock properties.
    "lock",
    "lock_shared",
    "try_lock",
    "try_lock_shared",
    "unlock",
    // The functions with a role.
    "allocates",
    "frees",
    "reallocates",
    // Each read or write through a pointer.
    "dereferences",
};

struct PatternParser {
  void parse() {
    const Token &first = in.peek();
    if (in.peek(1).is("=") && in.peek(2).is("[")) {
      placeObject(in.take(), CallPattern::ObjectPlace::Result);
      in.take();
    }
    if (in.peek().is("["))
      parseAttribute();
    else
      parseCallee();
    if (pattern.form == CallPattern::Form::Declaration ||
        pattern.form == CallPattern::Form::Initialiser)
      return;
    parseArguments();
    if (namesMacro)
      return checkMacroArguments();
    if (scope.use != PatternScope::ForTrait) {
      parseStoredObject();
      parseFormat();
      parseGiven();
    }
    if (scope.use != PatternScope::ForRole)
      parseClauses();
    else if (!pattern.given)
      in.failExpecting("'given'");
    if (!scope.objectName.empty() &&
        pattern.object == CallPattern::ObjectPlace::None)
      in.fail(first, "the pattern does not say where the object '" +
                         scope.objectName + "' is");
    if (scope.use == PatternScope::ForLink && !pattern.returnsOwner &&
        llvm::none_of(pattern.arguments, [&](const ArgumentPattern &each) {
          return each.name == scope.ownerName;
        }))
      in.fail(first, "the pattern does not say where the owner '" +
                         scope.ownerName + "' is");
    if (pattern.form == CallPattern::Form::Attribute)
      checkAttributeArguments();
    if (pattern.form >= CallPattern::Form::Reads &&
        (scope.use == PatternScope::ForTrait ||
         scope.use == PatternScope::ForRole))
      in.fail(first, "a trait or a role cannot have this kind of pattern");
  }

  void parseAttribute() {
    pattern.form = CallPattern::Form::Attribute;
    in.expect("[");
    in.expect("[");
    const Token &word = in.expectWord("an attribute");
    pattern.name = {word.text.str(), false, in.positionOf(word)};
    namesMacro = word.is("macro");
    using enum CallPattern::Form;
    pattern.form = llvm::StringSwitch<CallPattern::Form>(word.text)
                       .Case("reads", Reads)
                       .Case("writes", Writes)
                       .Case("enters", Enters)
                       .Case("leaves", Leaves)
                       .Default(Attribute);
    if (pattern.form != Attribute)
      pattern.name = parseName(in);
    else if (word.is("event"))
      pattern.name.text = parseQualifiedWord(in, "'PROPERTY::EVENT'");
    else if (namesMacro)
      pattern.name.text = macroAttribute(in.expectWord("a macro").text);
    else if (!llvm::is_contained(Attributes, word.text))
      in.fail(word, "unknown attribute '" + word.text +
                        "'; a pattern can name " +
                        llvm::join(llvm::ArrayRef(Attributes), ", "));
    in.expect("]");
    in.expect("]");
  }

  void checkAttributeArguments() {
    // A role is matched like a call.
    if (llvm::is_contained({"allocates", "frees", "reallocates"},
                           pattern.name.text))
      return;
    const bool hasOnlyObject =
        pattern.arguments.size() == 1 &&
        pattern.arguments[0].kind == (scope.objectName.empty()
                                          ? ArgumentPattern::Any
                                          : ArgumentPattern::Object);
    if (!hasOnlyObject || pattern.acceptsMoreArguments)
      in.fail(pattern.name.position,
              "an attribute takes the object and no other argument");
  }

  void checkMacroArguments() {
    if (scope.use != PatternScope::ForEvent)
      in.fail(pattern.name.position,
              "'[[macro]]' can only be used in the pattern of an event");
    else if (pattern.arguments.size() != 1 || pattern.acceptsMoreArguments ||
             pattern.isOnOwner ||
             pattern.arguments[0].kind == ArgumentPattern::ObjectOutput ||
             pattern.arguments[0].kind == ArgumentPattern::Integer)
      in.fail(pattern.name.position,
              "'[[macro]]' takes one argument: the object, a word or '_'");
  }

  void parseCallee() {
    using Place = CallPattern::ObjectPlace;
    pattern.returnsOwner = scope.use == PatternScope::ForLink &&
                           in.peek().is(scope.ownerName) && in.peek(1).is("=");
    if (pattern.returnsOwner)
      in.rewind(in.mark() + 2);
    else if (in.peek(1).is("=") && !in.peek().is("operator"))
      placeObject(in.take(), Place::Result);
    else if (in.peek(1).is("."))
      placeObject(in.take(), Place::Receiver);
    if (pattern.object != Place::None)
      in.take();
    pattern.name = parseName(in);

    if (scope.use != PatternScope::ForTrait || in.peek().is("("))
      return;
    if (pattern.object == Place::None)
      pattern.form = CallPattern::Form::Declaration;
    else if (pattern.object == Place::Result)
      pattern.form = CallPattern::Form::Initialiser;
  }

  bool standsForObject(const Token &word) const {
    return word.kind == Token::Word && scope.use == PatternScope::ForEvent &&
           word.is(scope.ownerName);
  }

  void placeObject(const Token &word, CallPattern::ObjectPlace place) {
    pattern.isOnOwner = standsForObject(word);
    if (scope.objectName.empty())
      in.fail(word, "there is no object '" + word.text +
                        "'; declare it as in 'property NAME(" + word.text +
                        ")'");
    else if (pattern.isOnOwner && place == CallPattern::ObjectPlace::Result)
      in.fail(word, "an event is given the owner, and does not make it");
    else if (!word.is(scope.objectName) && !pattern.isOnOwner)
      in.fail(word, "the object is called '" + scope.objectName + "', not '" +
                        word.text + "'");
    else if (pattern.object != CallPattern::ObjectPlace::None)
      in.fail(word, "the pattern names the object '" + word.text +
                        "' twice; write a pattern for each place");
    pattern.object = place;
  }

  void parseArguments() {
    in.expect("(");
    if (in.accept(")"))
      return;
    do {
      pattern.acceptsMoreArguments = in.accept("...");
      if (pattern.acceptsMoreArguments)
        break;
      if (pattern.arguments.size() == MaxArguments)
        in.fail(in.peek(), "the pattern has more than " +
                               llvm::Twine(MaxArguments) + " arguments");
      pattern.arguments.push_back(parseArgument());
    } while (in.accept(","));
    in.expect(")");
  }

  ArgumentPattern parseArgument() {
    ArgumentPattern argument{.position = in.position()};
    const bool isObject =
        standsForObject(in.peek()) ||
        (in.peek().kind == Token::Word && in.peek().is(scope.objectName));
    if (isObject || in.peek().is("*") || in.peek(1).is("[")) {
      parseObjectArgument(argument);
    } else if (in.peek().kind == Token::String) {
      argument.kind = ArgumentPattern::Text;
      argument.name = in.expectString("a glob");
    } else if (in.accept("&")) {
      argument.kind = ArgumentPattern::Address;
      argument.name = parseQualifiedWord(in, "a variable");
    } else if (in.atInteger()) {
      argument.kind = ArgumentPattern::Integer;
      argument.value = in.expectInteger();
    } else if (const auto value = keywordValue(in.peek().text)) {
      in.take();
      argument.kind = ArgumentPattern::Integer;
      argument.value = *value;
    } else if (!in.accept("_")) {
      argument.kind = ArgumentPattern::Name;
      argument.name = parseQualifiedWord(in, "an argument");
    }
    if (argument.kind >= ArgumentPattern::Address &&
        (scope.use == PatternScope::ForTrait ||
         scope.use == PatternScope::ForRole))
      in.fail(argument.position,
              "a trait or a role cannot test a string or an address");
    return argument;
  }

  void parseObjectArgument(ArgumentPattern &argument) {
    const bool isDereferenced = in.accept("*");
    placeObject(in.expectWord("the object"),
                CallPattern::ObjectPlace::Argument);
    argument.kind = isDereferenced ? ArgumentPattern::ObjectOutput
                                   : ArgumentPattern::Object;
    if (pattern.isOnOwner && (isDereferenced || in.peek().is("[")))
      in.fail(argument.position,
              "an event is given the owner, and does not make it");
    if (isDereferenced || !in.accept("["))
      return;
    argument.kind = ArgumentPattern::ObjectOutput;
    const Token &index = in.peek();
    argument.value = in.expectInteger();
    if (argument.value < 0 || argument.value > INT32_MAX)
      in.fail(index, "the index must be from 0 to " + llvm::Twine(INT32_MAX));
    in.expect("]");
  }

  void parseStoredObject() {
    const Token &word = in.peek();
    if (pattern.form != CallPattern::Form::Call || !in.accept("on"))
      return;
    if (scope.objectName.empty() ||
        pattern.object != CallPattern::ObjectPlace::None)
      in.fail(word,
              "'on' is for a pattern that has an object, but does not name it");
    if (in.atInteger()) {
      pattern.object = CallPattern::ObjectPlace::Number;
      pattern.number = in.expectInteger();
      return;
    }
    pattern.object = CallPattern::ObjectPlace::Stored;
    const bool isPointee = in.accept("*");
    if (isPointee || in.peek(1).is("->")) {
      const Token &holder = in.take();
      pattern.stored.holder = holder.text;
      if (llvm::none_of(pattern.arguments, [&](const ArgumentPattern &each) {
            return holder.is(each.name);
          }))
        in.fail(holder,
                "'" + holder.text + "' is not an argument of the pattern");
      if (isPointee)
        return;
      in.take();
    }
    pattern.stored.name = parseQualifiedWord(in, "a variable or a field");
  }

  void parseFormat() {
    const Token &word = in.peek();
    if (pattern.form != CallPattern::Form::Call || !in.accept("for"))
      return;
    if (scope.objectName.empty() ||
        pattern.object != CallPattern::ObjectPlace::None ||
        pattern.arguments.empty() || !pattern.acceptsMoreArguments)
      in.fail(word, "'for' is for a pattern that ends in a format and '...', "
                    "and does not name its object");
    pattern.object = CallPattern::ObjectPlace::Argument;
    pattern.format.letters =
        in.expectString("the letters that stand for an object");
    if (pattern.format.letters.empty())
      in.fail(word, "'for' needs at least one letter");
    if (in.accept("skipping"))
      pattern.format.skipped =
          in.expectString("the characters that stand for no argument");
  }

  void parseGiven() {
    const Token &word = in.peek();
    if (pattern.form != CallPattern::Form::Call || !in.accept("given"))
      return;
    if (pattern.object == CallPattern::ObjectPlace::Stored)
      in.fail(word, "a pattern cannot have both 'on' and 'given', unless it is "
                    "on a number");
    pattern.given = parseCondition(
        in, {PatternScope::ForGiven, scope.objectName}, pattern.arguments);
    forEachPart(*pattern.given, [&](const Condition &part) {
      if (part.kind == Condition::Result)
        in.fail(part.position, "'given' cannot test the result of a call");
    });
    // Nothing tests the other arguments of a call that gets a role.
    for (const ArgumentPattern &argument : pattern.arguments)
      if (scope.use == PatternScope::ForRole &&
          argument.kind != ArgumentPattern::Any &&
          !pattern.given->mentions(argument.name))
        in.fail(argument.position,
                "the argument must be '_', or a name that 'given' uses");
  }

  void parseClauses() {
    while (in.peek().is("when") || in.peek().is("assuming") ||
           in.peek().is("times")) {
      const Token &word = in.take();
      const bool isCount = word.is("times");
      std::optional<Condition> &clause =
          isCount ? pattern.times : pattern.condition;
      if (isCount && scope.use != PatternScope::ForEvent)
        in.fail(word, "'times' can only be used in the pattern of an event");
      if (clause)
        in.fail(word, isCount ? "the pattern already has a count"
                              : "the pattern already has a condition");
      pattern.assumed |= word.is("assuming");
      clause = parseCondition(in, scope, pattern.arguments);
      if (isCount && clause->kind == Condition::Integer && clause->value < 0)
        in.fail(clause->position, "the count cannot be negative");
    }
  }

  TokenReader &in;
  const PatternScope &scope;
  CallPattern &pattern;
  bool namesMacro = false;
};

} // namespace

void parsePatterns(TokenReader &in, const PatternScope &scope,
                   std::vector<CallPattern> &patterns) {
  // Patterns are large, and the packs are read for every file.
  size_t count = 1;
  for (size_t ahead = 0; patterns.empty() && !in.peek(ahead).is(";") &&
                         in.peek(ahead).kind != Token::End;
       ++ahead)
    count += in.peek(ahead).is("|") ? 1 : 0;
  patterns.reserve(count);
  do
    PatternParser{in, scope, patterns.emplace_back()}.parse();
  while (in.accept("|"));
}

Condition parseIgnored(TokenReader &in, llvm::StringRef objectName) {
  Condition condition = parseCondition(in, {.objectName = objectName}, {});
  bool namesObject = false;
  forEachPart(condition, [&](const Condition &part) {
    namesObject |= part.name == objectName;
    if (part.kind == Condition::Result)
      in.fail(part.position, "'ignore' cannot test the result of a call");
  });
  if (!namesObject)
    in.fail(condition.position,
            "'ignore' must test the object '" + objectName + "'");
  return condition;
}

TraitId parseTraitName(TokenReader &in, llvm::ArrayRef<Trait> traits) {
  const Token &word = in.expectWord("a trait");
  for (const auto [index, trait] : llvm::enumerate(traits))
    if (word.is(trait.name))
      return TraitId(index);
  in.fail(word, "unknown trait '" + word.text + "'");
  return {};
}

llvm::Error appendRenamed(std::vector<CallPattern> &patterns,
                          std::vector<CallPattern> added, llvm::StringRef from,
                          llvm::StringRef to) {
  std::optional<Position> clash;
  const auto rename = [&](auto &named) {
    if (from == to)
      return;
    if (named.name == to)
      clash = named.position;
    else if (named.name == from)
      named.name = to;
  };
  for (CallPattern &pattern : added) {
    if (pattern.condition)
      forEachPart(*pattern.condition, rename);
    if (pattern.times)
      forEachPart(*pattern.times, rename);
    if (pattern.given)
      forEachPart(*pattern.given, rename);
    for (ArgumentPattern &argument : pattern.arguments)
      if (argument.kind == ArgumentPattern::Name)
        rename(argument);
    patterns.push_back(std::move(pattern));
  }
  if (clash)
    return llvm::make_error<RuleError>(
        *clash, "'" + to.str() +
                    "' names the object in the first declaration; choose "
                    "another name");
  return llvm::Error::success();
}

} // namespace pathverify
