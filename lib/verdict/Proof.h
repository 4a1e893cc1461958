// What a root's summary proves, and which objects it leaves under suspicion.
#pragma once

#include "verdict/Evidence.h"

namespace pathverify {

/// A root's object that a caller can name.
struct GivenObject {
  /// In the summary.
  size_t subject = 0;
  /// The state that all its events leave as it is, if there is one.
  Configuration restsIn;
  /// The contract leaves it otherwise than it finds it: on every path that
  /// moves it, and in a state that does not accept, or from one.
  bool isKept = false, isReleased = false, isChanged = false;
  std::string name;
};

/// Objects that some path may break the property for.
struct Suspect {
  /// None for all those that no caller can name.
  std::optional<size_t> subject;
  /// Of its errors and gaps; of the errors alone that rest on no doubt.
  Sources sources, sourcesOfErrors;
};

struct Proof {
  const Summary *summary = nullptr;
  std::vector<GivenObject> objects;
  std::vector<Suspect> suspects;
  /// Why nothing is proved, even if no suspicion holds.
  std::string gap;
  /// Where the first suspicion lies.
  Position suspicion;
  /// A gap has to do with how often something repeats.
  bool isUnbounded = false;
  std::string contract;

  bool holds() const { return suspects.empty() && gap.empty(); }
  Sources sources() const;
};

/// A callee is judged by itself, although its callers are known.
Proof readProof(Analysis &analysis, const Root &root, bool isCallee,
                const Summary &summary);

} // namespace pathverify
