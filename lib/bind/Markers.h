// Reads what the macros of <pathverify.h> leave in the AST: strings of the form
// "pathverify KIND TEXT".
#pragma once

#include "support/Position.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace clang {
class ASTContext;
class Decl;
class Stmt;
} // namespace clang

namespace pathverify::binding {

struct Marker {
  enum Kind : uint8_t { Rules, Event, Entry, Emit, Rendezvous };
  Kind kind = Rules;
  llvm::StringRef text;
  clang::SourceLocation location;
};

/// False only if the translation unit has no marker.
bool mayHaveMarkers(const clang::ASTContext &context);

/// Those written on `decl` itself, not on an earlier declaration.
llvm::SmallVector<Marker, 1> markersOn(const clang::Decl &decl);
std::optional<Marker> markerAt(const clang::Stmt &statement);

/// Inside a macro, where that macro is used.
Position positionOf(clang::SourceLocation location,
                    const clang::SourceManager &sources);

} // namespace pathverify::binding
