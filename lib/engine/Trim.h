// Keeps a tuple small. What it gives up is lost, and never dropped.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

/// Leaves at most `maxSlots` writes to outside memory.
void trim(Transfer &at, size_t maxSlots);
/// Keeps only that a cell has been written.
void loseSlot(Transfer &at, Slot slot);

/// Loses the writes to outside memory that `other` does not have too, unless
/// they may lead to an object.
void shedDifferences(Transfer &at, const Tuple &other);

} // namespace pathverify
