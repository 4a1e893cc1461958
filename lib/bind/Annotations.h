// Events and entries that the source marks with <pathverify.h>.
#pragma once

#include "bind/Markers.h"
#include "bind/PatternBinder.h"

namespace pathverify::binding {

bool hasEntryMarker(const clang::FunctionDecl &decl);

class Annotations {
public:
  Annotations(clang::ASTContext &context, const RuleSet &rules,
              PatternBinder &binder, Mistakes &mistakes)
      : context(context), rules(rules), binder(binder), mistakes(mistakes) {}

  /// Reports the mistakes in all annotations, used or not, and tells whether
  /// any may be an event.
  bool check();

  /// Appends the bindings of the `PV_EVENT`s and `PV_EVENT_ON`s of `decl`.
  void bind(const clang::FunctionDecl &decl, const Signature &signature,
            std::vector<Binding> &bindings);
  /// Those of a `PV_EMIT`.
  std::vector<Binding> bindEmit(const Marker &marker);

  /// The same annotations, not yet bound.
  std::vector<Annotation> on(const clang::FunctionDecl &decl);
  Annotation readEmit(const Marker &marker) const;

private:
  bool checkMarkersOn(const clang::Decl &decl);
  void bindEvent(const Marker &marker, const clang::FunctionDecl &bearer,
                 const Signature &signature, std::vector<Binding> &bindings);
  /// The annotation as a pattern.
  std::optional<CallPattern> patternOf(const Marker &marker,
                                       const clang::FunctionDecl &bearer);
  Annotation read(const Marker &marker, CallPattern pattern) const;
  void complain(const Marker &marker, std::string text);

  clang::ASTContext &context;
  const RuleSet &rules;
  PatternBinder &binder;
  Mistakes &mistakes;
};

} // namespace pathverify::binding
