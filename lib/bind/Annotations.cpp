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

Annotation Annotations::read(const Marker &marker, CallPattern pattern) const {
  return {marker.text.split(',').first.trim().str(), std::move(pattern),
          positionOf(marker.location, context.getSourceManager())};
}

Annotation Annotations::readEmit(const Marker &marker) const {
  return read(marker, {.acceptsMoreArguments = true});
}

std::vector<Annotation> Annotations::on(const FunctionDecl &decl) {
  std::vector<Annotation> all;
  forEachMarker(decl, Marker::Event,
                [&](const Marker &marker, const FunctionDecl &bearer) {
                  if (const auto pattern = patternOf(marker, bearer))
                    all.push_back(read(marker, *pattern));
                });
  return all;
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
  if (!binder.bindAnnotation(read(marker, *pattern), signature, bindings) &&
      !bearer.isTemplated())
    complain(marker,
             fmt::format("'{}' of '{}' is no pointer, reference or integer",
                         objectOf(marker), bearer.getNameAsString()));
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
  binder.bindAnnotation(readEmit(marker), {}, bindings);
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
            bindEmit(*marker);
    return Walk::Enter;
  });
  // A `PV_EMIT` may be in a system header, which is too much to search.
  return hasEvents ||
         llvm::any_of(rules.protocols, [](const Protocol &protocol) {
           return !protocol.hasObject();
         });
}

} // namespace pathverify::binding
