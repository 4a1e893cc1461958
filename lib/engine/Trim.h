// Keeps a tuple small. What it gives up is lost, and never dropped.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Leaves at most `maxSlots` writes to outside memory.
void trim(Transfer &at, size_t maxSlots);
/// Keeps only that a cell has been written.
void loseSlot(Transfer &at, Slot slot);

} // namespace pathverify
