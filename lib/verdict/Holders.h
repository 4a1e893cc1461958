// A field or a static that the program both opens and closes owns its handle.
#pragma once

#include "verdict/Intent.h"

namespace pathverify {

/// Whether the function has an event on a handle in a field or a global, and
/// also writes that or frees something. Only such a one is blamed for a handle
/// that it drops.
bool mayDropHandle(Analysis &analysis, FunctionId function);

struct HolderOpinion {
  std::optional<Accusation> accusation;
  /// Without either, the claim is meant.
  std::string doubt;
};

/// For a claim that is about `use.holder`.
HolderOpinion weighHolder(Analysis &analysis, Bench &bench, FunctionId function,
                          const Use &use, Claim::Kind kind);

} // namespace pathverify
