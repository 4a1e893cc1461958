// Where values, storage and objects end.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

void endVariable(Transfer &at, CellId variable);
/// Ends the objects that lie in a heap block. What it holds can still be read.
void endBlock(Transfer &at, TermId pointer, bool isSure);
/// Ends the variables of the frame's function, but for the result of a return.
void endFrame(Transfer &at);

/// Forgets what no path from `next` can name, and judges the objects among
/// that. With no `next`, all variables stay.
void collect(Transfer &at, NodeId next = {});
/// Reports the objects that the function has made and can no longer reach.
void findLeaks(Transfer &at);

/// After `endFrame`, for a function whose callers are not known: reports how
/// each object is left.
void leaveRoot(Transfer &at);

} // namespace pathverify
