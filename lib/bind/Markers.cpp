#include "bind/Markers.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace pathverify::binding {
namespace {

std::optional<Marker> parseMarker(StringRef text, SourceLocation location) {
  if (!text.consume_front("pathverify "))
    return std::nullopt;
  const auto [word, rest] = text.split(' ');
  const auto kind = llvm::StringSwitch<std::optional<Marker::Kind>>(word)
                        .Case("rules", Marker::Rules)
                        .Case("event", Marker::Event)
                        .Case("entry", Marker::Entry)
                        .Case("emit", Marker::Emit)
                        .Case("rendezvous", Marker::Rendezvous)
                        .Default(std::nullopt);
  if (!kind)
    return std::nullopt;
  return Marker{*kind, rest, location};
}

std::optional<Marker> markerIn(const clang::Expr *text,
                               SourceLocation location) {
  const auto *literal = dyn_cast_or_null<StringLiteral>(text);
  if (!literal || literal->getCharByteWidth() != 1)
    return std::nullopt;
  return parseMarker(literal->getString(), location);
}

} // namespace

bool mayHaveMarkers(const ASTContext &context) {
  constexpr StringRef Tag = "pathverify_annotations";
  // The first lookup in C indexes all declarations.
  const bool maySeeTag = context.getExternalSource() ||
                         context.Idents.find(Tag) != context.Idents.end();
  // Preprocessed source has lost the guard; a namespace may hide the tag.
  return (maySeeTag && !context.getTranslationUnitDecl()
                            ->lookup(&context.Idents.get(Tag))
                            .empty()) ||
         context.Idents.get("PATHVERIFY_H").hadMacroDefinition();
}

llvm::SmallVector<Marker, 1> markersOn(const Decl &decl) {
  llvm::SmallVector<Marker, 1> markers;
  if (const auto *assertion = dyn_cast<StaticAssertDecl>(&decl))
    if (const auto marker =
            markerIn(assertion->getMessage(), decl.getLocation()))
      markers.push_back(*marker);
  for (const auto *attribute : decl.specific_attrs<SwiftAttrAttr>())
    if (!attribute->isInherited())
      if (const auto marker =
              parseMarker(attribute->getAttribute(), attribute->getLocation()))
        markers.push_back(*marker);
  return markers;
}

std::optional<Marker> markerAt(const Stmt &statement) {
  const auto *discard = dyn_cast<CStyleCastExpr>(&statement);
  const auto *size =
      discard ? dyn_cast<UnaryExprOrTypeTraitExpr>(discard->getSubExpr())
              : nullptr;
  if (!size || size->isArgumentType())
    return std::nullopt;
  return markerIn(size->getArgumentExpr()->IgnoreParens(),
                  statement.getBeginLoc());
}

Position positionOf(SourceLocation location, const SourceManager &sources) {
  const SourceLocation inFile = sources.getExpansionLoc(location);
  const PresumedLoc place = sources.getPresumedLoc(inFile);
  if (place.isInvalid())
    return {};
  return {place.getFilename(), place.getLine(), place.getColumn(),
          static_cast<uint32_t>(inFile.getRawEncoding())};
}

} // namespace pathverify::binding
