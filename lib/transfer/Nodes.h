// The linked lists and search trees that libstdc++ keeps out of its headers.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Does `model`, which is one for lists or trees, to the tuple's memory. False
/// if a link on the way is not known; the tuple is then of no use.
bool relink(Transfer &at, Model model, CallValues &values);

} // namespace pathverify
