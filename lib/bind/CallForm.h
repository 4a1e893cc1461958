// All that binding needs of a function, as plain values. With it the rules of
// one file can be applied to the functions of another, when both are linked.
#pragma once

#include "bind/Signatures.h"
#include "rules/RuleSet.h"

namespace pathverify::binding {

/// A `PV_EVENT`, `PV_EVENT_ON` or `PV_EMIT`.
struct Annotation {
  /// `event` or `property.event`.
  std::string event;
  /// Says where the object is.
  CallPattern pattern;
  Position position;
};

/// A function under one of the names by which rules know it.
struct CallForm {
  std::string name;
  Signature signature;
  /// The patterns of a pack can mean it.
  bool mayBelongToLibrary = false;
  std::vector<Annotation> annotations;
};

} // namespace pathverify::binding
