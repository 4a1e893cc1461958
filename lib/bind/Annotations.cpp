#include "bind/Annotations.h"

#include "bind/Declarations.h"
#include "bind/Matchers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include <fmt/format.h>

using namespace clang;

namespace pathverify::binding {
namespace {

/// Any declaration of a function may bear markers, and so may its template.
void forEachMarker(
    const FunctionDecl &decl, Marker::Kind kind,
    llvm::function_ref<void(const Marker &, const FunctionDecl &)> visit) {
  llvm::SmallDenseSet<SourceLocation, 4> seen;
  const FunctionDecl *pattern = decl.getTemplateInstantiationPattern();
  // The template comes first: an instance names its parameters as the
  // definition does, and its markers may be copies from another declaration.
  for (const FunctionDecl *function : {pattern, &decl})
    if (function)
      for (const FunctionDecl *bearer : function->redecls())
        for (const Marker &marker : markersOn(*bearer))
          if (marker.kind == kind && seen.insert(marker.location).second)
            visit(marker, *bearer);
}

std::string objectOf(const Marker &marker) {
  std::string object = marker.text.split(',').second.str();
  llvm::erase(object, ' ');
  return object;
}

std::optional<size_t> parameterNamed(StringRef name, const FunctionDecl &decl) {
  for (const auto [index, parameter] : llvm::enumerate(decl.parameters()))
    if (!name.empty() && parameter->getName() == name)
      return index;
  return std::nullopt;
}

} // namespace

bool hasEntryMarker(const FunctionDecl &decl) {
  bool found = false;
  forEachMarker(decl, Marker::Entry,
                [&](const Marker &, const FunctionDecl &) { found = true; });
  return found;
}

void Annotations::complain(const Marker &marker, std::string text) {
  mistakes.add(positionOf(marker.location, context.getSourceManager()),
               std::move(text));
}

std::vector<Clause> Annotations::resolve(const Marker &marker, bool hasObject) {
  const StringRef written = marker.text.split(',').first;
  const bool isQualified = written.contains('.');
  const StringRef owner = isQualified ? written.split('.').first.trim() : "";
  const StringRef name =
      (isQualified ? written.split('.').second : written).trim();

  std::vector<Clause> clauses;
  std::string problem =
      isQualified ? fmt::format("there is no property '{}'", owner.str())
                  : fmt::format("no property declares the event '{}' without a "
                                "pattern",
                                name.str());
  const auto isMeant = [&](const Event &event) {
    return event.name == name && (isQualified || event.boundByAnnotation);
  };
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols)) {
    if (isQualified && protocol.name != owner)
      continue;
    const auto event = llvm::find_if(protocol.events, isMeant);
    if (event == protocol.events.end()) {
      if (isQualified)
        problem =
            fmt::format("'{}' has no event '{}'", protocol.name, name.str());
    } else if (protocol.hasObject() && !hasObject) {
      problem = fmt::format("'{}.{}' happens to an object, which only "
                            "PV_EVENT_ON can name",
                            protocol.name, name.str());
    } else {
      clauses.push_back({ProtocolId(index), Binding::Emits,
                         EventId(event - protocol.events.begin())});
      binder.noteAnnotated(clauses.back());
    }
  }
  const auto declaresIt = [&](const Protocol &protocol) {
    return (!isQualified || protocol.name == owner) &&
           llvm::any_of(protocol.events, isMeant);
  };
  if (clauses.empty() && llvm::none_of(rules.disabled, declaresIt))
    complain(marker, std::move(problem));
  return clauses;
}

std::optional<CallPattern> Annotations::patternOf(const Marker &marker,
                                                  const FunctionDecl &bearer) {
  using enum CallPattern::ObjectPlace;
  CallPattern pattern{.acceptsMoreArguments = true};
  if (!marker.text.contains(','))
    return pattern;
  const std::string object = objectOf(marker);
  StringRef name = object;
  const bool isOutput = name.consume_front("*");
  if (const auto index = parameterNamed(name, bearer)) {
    if (*index == 0 && bearer.hasCXXExplicitFunctionObjectParameter()) {
      pattern.object = Receiver;
      return pattern;
    }
    pattern.object = Argument;
    pattern.arguments.resize(
        *index + (bearer.hasCXXExplicitFunctionObjectParameter() ? 0 : 1));
    pattern.arguments.back().kind =
        isOutput ? ArgumentPattern::ObjectOutput : ArgumentPattern::Object;
  } else if (object == "this" || object == "result") {
    pattern.object = object == "this" ? Receiver : Result;
  } else {
    complain(marker, fmt::format("'{}' has no parameter '{}'",
                                 bearer.getNameAsString(), name.str()));
    return std::nullopt;
  }
  return pattern;
}

void Annotations::bindEvent(const Marker &marker, const FunctionDecl &bearer,
                            const Signature &signature,
                            std::vector<Binding> &bindings) {
  const std::optional<CallPattern> pattern = patternOf(marker, bearer);
  if (!pattern)
    return;
  const CallPattern anyCall{.acceptsMoreArguments = true};
  for (Clause clause :
       resolve(marker, pattern->object != CallPattern::ObjectPlace::None)) {
    clause.pattern = rules[clause.protocol].hasObject() ? &*pattern : &anyCall;
    const size_t before = bindings.size();
    binder.bind(clause, signature, true, bindings);
    if (bindings.size() == before && !bearer.isTemplated())
      complain(marker,
               fmt::format("'{}' of '{}' is no pointer, reference or integer",
                           objectOf(marker), bearer.getNameAsString()));
  }
}

void Annotations::bind(const FunctionDecl &decl, const Signature &signature,
                       std::vector<Binding> &bindings) {
  forEachMarker(decl, Marker::Event,
                [&](const Marker &marker, const FunctionDecl &bearer) {
                  bindEvent(marker, bearer, signature, bindings);
                });
}

std::vector<Binding> Annotations::bindEmit(const Marker &marker) {
  std::vector<Binding> bindings;
  for (const Clause &clause : resolve(marker, false))
    bindings.push_back({.protocol = clause.protocol, .event = clause.event});
  return bindings;
}

bool Annotations::checkMarkersOn(const Decl &decl) {
  bool hasEvent = false;
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  for (const Marker &marker : markersOn(decl)) {
    hasEvent |= marker.kind == Marker::Event;
    if (!function && marker.kind != Marker::Rules)
      complain(marker, "this annotation belongs on a function");
  }
  if (hasEvent && function) {
    std::vector<Binding> unused;
    bind(*function,
         signatureOf(*function, function->getReturnType()->isRecordType()),
         unused);
  }
  return hasEvent;
}

bool Annotations::check() {
  bool hasEvents = false;
  walkDeclarations(context, [&](const Decl &decl) {
    hasEvents |= checkMarkersOn(decl);
    const auto code = codeOf(decl);
    if (!code.empty() && !isInSystemHeader(decl))
      for (const Stmt *part : code)
        for (const Stmt *statement : findDiscardedStrings(*part, context))
          if (const auto marker = markerAt(*statement);
              marker && marker->kind == Marker::Emit)
            resolve(*marker, false);
    return Walk::Enter;
  });
  // A `PV_EMIT` may be in a system header, which is too much to search.
  return hasEvents ||
         llvm::any_of(rules.protocols, [](const Protocol &protocol) {
           return !protocol.hasObject();
         });
}

} // namespace pathverify::binding
