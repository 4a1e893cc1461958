#include "rules/ParseProtocol.h"

#include "automata/PushdownAutomaton.h"
#include "rules/Counted.h"
#include "rules/Locks.h"
#include "rules/ParseBody.h"
#include "rules/ParsePattern.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {
namespace {

class ProtocolParser {
public:
  ProtocolParser(TokenReader &in, llvm::ArrayRef<Trait> traits)
      : in(in), traits(traits) {}

  Protocol parseDeclaration(bool isConstraint) {
    protocol.isConstraint = isConstraint;
    parseHead();
    if (in.peek().kind == Token::String)
      protocol.description = scope.parseMessage(in);
    in.expect("{");
    while (in.continuesBlock())
      if (!parseBinding() && !parseClause() && !postponeBody())
        in.failExpecting("'event', a clause, or a body such as 'all' or "
                         "'automaton'");
    for (const Token &name : needSuccess) {
      const auto event = llvm::find_if(
          protocol.events, [&](const Event &one) { return name.is(one.name); });
      if (event == protocol.events.end())
        in.fail(name, "unknown event '" + name.text + "'");
      protocol.needSuccess.emplace_back(event - protocol.events.begin());
    }
    parseBodies();
    for (const Event &event : protocol.events)
      protocol.observesLocks |=
          llvm::any_of(event.patterns, [](const CallPattern &pattern) {
            return pattern.form == CallPattern::Form::Attribute &&
                   pattern.name.text == attributeFor(LockEvent::Lock);
          });
    protocol.unfinishedAnywhere |= protocol.observesLocks;
    if (protocol.acceptor && protocol.acceptor->asPushdown() &&
        (protocol.unfinishedAnywhere || protocol.isCounted))
      protocol.acceptor->asPushdown()->allowAnyEnd();
    if (protocol.isAcyclic && !(protocol.observesLocks && protocol.hasObject()))
      in.fail(protocol.position, "'acyclic' needs an object, and an event with "
                                 "the pattern '[[lock]]'");
    return std::move(protocol);
  }

  Extension parseExtension() {
    isExtension = true;
    parseHead();
    in.expect("{");
    while (in.continuesBlock())
      if (!parseBinding() && !(in.peek().is("neutral") && parseClause()))
        in.failExpecting("'event', 'borrows', 'takes' or 'neutral'");
    return {std::move(protocol), std::move(eventPositions)};
  }

private:
  void parseHead() {
    protocol.position = in.position();
    protocol.name = in.expectWord("a name").text;
    if (!in.accept("("))
      return;
    if (in.peek().is("_"))
      in.fail(in.peek(), "'_' means any argument, so it cannot name an object");
    protocol.objectName = in.expectWord("a name for the object").text;
    scope.objectName = protocol.objectName;
    in.expect(")");
  }

  bool parseBinding() {
    const Token &keyword = in.peek();
    if (in.accept("event")) {
      parseEvents();
    } else if (in.accept("borrows") || in.accept("takes")) {
      requireObject(keyword);
      parsePatterns(in, {PatternScope::ForOwnership, scope.objectName, traits},
                    keyword.is("takes") ? protocol.takers : protocol.borrowers);
    } else if (in.accept("owner")) {
      requireObject(keyword);
      requireFirst(keyword, !protocol.ownerName.empty());
      parseOwner();
    } else {
      return false;
    }
    in.expect(";");
    return true;
  }

  void parseOwner() {
    const Token &name = in.expectWord("a name for the owner");
    if (name.is(protocol.objectName))
      in.fail(name, "the owner needs another name than the object");
    protocol.ownerName = name.text;
    if (!isExtension || in.peek().is(":")) {
      in.expect(":");
      parsePatterns(
          in, {PatternScope::ForLink, scope.objectName, traits, name.text},
          protocol.links);
    }
  }

  void parseEvents() {
    do {
      Event &event = declareEvent(in.expectWord("a name for the event"));
      if (isExtension)
        in.expect(":");
      event.boundByAnnotation = !isExtension && !in.accept(":");
      if (!event.boundByAnnotation)
        parsePatterns(in,
                      {PatternScope::ForEvent, scope.objectName, traits,
                       protocol.ownerName},
                      event.patterns);
    } while (in.accept(","));
  }

  Event &declareEvent(const Token &name) {
    const unsigned index = scope.events.add(name.text);
    if (index == RuleSet::MaxEventsPerProtocol)
      in.fail(name, "'" + protocol.name + "' has more than " +
                        llvm::Twine(index) + " events");
    if (index == protocol.events.size()) {
      protocol.events.push_back({.name = name.text.str()});
      eventPositions.push_back(in.positionOf(name));
    } else if (!isExtension) {
      in.fail(name, "the event '" + name.text +
                        "' is already declared; put '|' between its patterns");
    }
    return protocol.events[index];
  }

  bool parseClause() {
    const Token &keyword = in.peek();
    if (in.accept("ignore")) {
      requireObject(keyword);
      requireFirst(keyword, protocol.ignore.has_value());
      protocol.ignore = parseIgnored(in, scope.objectName);
      if (in.accept("except"))
        needSuccess = in.expectWords("an event");
    } else if (in.accept("per")) {
      in.expect("thread");
      requireFirst(keyword, std::exchange(protocol.perThread, true));
    } else if (in.accept("needs")) {
      requireFirst(keyword, !protocol.needs.empty());
      protocol.needs = in.expectWord("a property").text;
    } else if (in.accept("separate")) {
      in.expect("entries");
      requireFirst(keyword, std::exchange(protocol.separatesEntries, true));
    } else if (in.accept("local")) {
      in.expect("effects");
      requireFirst(keyword, std::exchange(protocol.hasLocalEffects, true));
    } else if (in.accept("acyclic")) {
      requireFirst(keyword, std::exchange(protocol.isAcyclic, true));
    } else if (in.peek(1).is("anywhere") && in.accept("unfinished")) {
      in.take();
      requireFirst(keyword, std::exchange(protocol.unfinishedAnywhere, true));
    } else if (in.accept("unfinished")) {
      in.expect("at");
      const bool isJump = in.accept("jump");
      if (!isJump)
        in.expect("exit");
      requireFirst(keyword, std::exchange(isJump ? protocol.unfinishedAtJump
                                                 : protocol.unfinishedAtExit,
                                          true));
    } else if (in.accept("neutral")) {
      requireFirst(keyword, std::exchange(protocol.neutral, true));
      if (in.accept("except"))
        protocol.neutralExceptions = parseNames(in);
    } else {
      return false;
    }
    in.expect(";");
    return true;
  }

  void requireObject(const Token &keyword) {
    if (!protocol.hasObject())
      in.fail(keyword, "'" + keyword.text + "' needs an object, as in '" +
                           protocol.name + "(x)'");
  }

  void requireFirst(const Token &keyword, bool isRepeated) {
    if (isRepeated)
      in.fail(keyword, "'" + protocol.name + "' already has this clause");
  }

  /// Bodies are read last, because events may be declared after them.
  bool postponeBody() {
    const Token &keyword = in.peek();
    if (keyword.is("if")) {
      requireObject(keyword);
      variants.push_back(in.mark());
    } else if (atBody(in) || keyword.is("counted")) {
      if (body)
        in.fail(keyword, "'" + protocol.name + "' already has a body");
      body = in.mark();
    } else {
      return false;
    }
    skipBody(keyword.is("all") || keyword.is("none") ||
             keyword.is("balanced") || keyword.is("counted"));
    return true;
  }

  void skipBody(bool endsInSemicolon) {
    unsigned depth = 0;
    while (!in.atEnd() && !(depth == 0 && in.peek().is("}"))) {
      const Token &token = in.take();
      depth += token.is("{") ? 1 : 0;
      depth -= token.is("}") ? 1 : 0;
      if (endsInSemicolon ? token.is(";") : token.is("}") && depth == 0)
        break;
    }
    if (!endsInSemicolon)
      in.accept(";");
  }

  void parseBodies() {
    if (protocol.events.empty())
      in.fail(protocol.position, "'" + protocol.name + "' has no event");
    if (!body)
      in.fail(protocol.position, "'" + protocol.name +
                                     "' has no body, such as 'all' or "
                                     "'automaton'");
    if (!body || in.failed())
      return;
    const size_t end = in.mark();
    in.rewind(*body);
    if (in.peek().is("automaton"))
      automaton = *body + 1;
    protocol.isRegex = in.peek().is("all") || in.peek().is("none");
    protocol.acceptor = in.accept("counted")
                            ? counted::parse(in, scope, protocol)
                            : parseBody(in, scope);
    if (protocol.isCounted && !variants.empty())
      in.fail(protocol.position,
              "a property that is 'counted' has no other body");
    for (const size_t variant : variants) {
      in.rewind(variant);
      parseVariant();
    }
    in.rewind(end);
  }

  void parseVariant() {
    in.expect("if");
    const Token &name = in.peek();
    const TraitId trait = parseTraitName(in, traits);
    for (const Protocol::Variant &earlier : protocol.variants)
      if (earlier.trait == trait)
        in.fail(name, "there is already a body for '" + name.text + "'");
    if (const Token &word = in.peek(); in.accept("except")) {
      if (!automaton)
        in.fail(word,
                "'except' needs the property's body to be an 'automaton'");
      else
        protocol.variants.push_back(
            {trait, parseExceptions(in, scope, *automaton)});
      return;
    }
    in.expect("{");
    protocol.variants.push_back({trait, parseBody(in, scope)});
    in.accept(";");
    in.expect("}");
  }

  TokenReader &in;
  llvm::ArrayRef<Trait> traits;
  bool isExtension = false;
  Protocol protocol;
  std::vector<Position> eventPositions;
  BodyScope scope;
  /// Where the body begins, and where its block does if it is an automaton.
  std::optional<size_t> body, automaton;
  std::vector<size_t> variants;
  std::vector<Token> needSuccess;
};

} // namespace

Protocol parseProtocol(TokenReader &in, bool isConstraint,
                       llvm::ArrayRef<Trait> traits) {
  return ProtocolParser(in, traits).parseDeclaration(isConstraint);
}

Extension parseExtension(TokenReader &in, llvm::ArrayRef<Trait> traits) {
  return ProtocolParser(in, traits).parseExtension();
}

llvm::Error extend(Protocol &protocol, Extension extension) {
  Protocol &added = extension.additions;
  if (added.hasObject() != protocol.hasObject())
    return llvm::make_error<RuleError>(
        added.position,
        "'" + protocol.name +
            (added.hasObject()
                 ? "' has no object"
                 : "' has an object; write 'extend " + protocol.name + "(" +
                       protocol.objectName + ")'"));
  const auto append = [&](std::vector<CallPattern> &to,
                          std::vector<CallPattern> &from) {
    return appendRenamed(to, std::move(from), added.objectName,
                         protocol.objectName);
  };

  for (size_t index = 0; index < added.events.size(); ++index) {
    Event &event = added.events[index];
    const auto target = llvm::find_if(protocol.events, [&](const Event &own) {
      return own.name == event.name;
    });
    if (target == protocol.events.end())
      return llvm::make_error<RuleError>(extension.eventPositions[index],
                                         "unknown event '" + event.name +
                                             "' in '" + protocol.name + "'");
    if (llvm::Error error = append(target->patterns, event.patterns))
      return error;
  }
  if (!added.ownerName.empty() && added.ownerName != protocol.ownerName)
    return llvm::make_error<RuleError>(
        added.position,
        "'" + protocol.name + "' has no owner '" + added.ownerName + "'");
  protocol.neutral |= added.neutral;
  llvm::append_range(protocol.neutralExceptions, added.neutralExceptions);
  if (llvm::Error error = append(protocol.links, added.links))
    return error;
  if (llvm::Error error = append(protocol.borrowers, added.borrowers))
    return error;
  return append(protocol.takers, added.takers);
}

} // namespace pathverify
