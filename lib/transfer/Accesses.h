// Reading and writing a tuple's memory. Outside memory without a slot still
// holds what it held when the function was called.
#pragma once

#include "transfer/Transfer.h"

namespace pathverify {

TermId read(Transfer &at, TermId address, CellId cell, ScalarType type);
void write(Transfer &at, Slot slot);
/// Only its slot says where a value that unseen code has left was read, and
/// another read would give it another name. This makes the slots of such values
/// as lasting as written ones: those in `term`, or those that are held
/// elsewhere too.
void keepReadsIn(Transfer &at, TermId term);
void keepCopiedReads(Transfer &at);
/// Notes that `pointer` is not null, unless it is known to be.
void assumeUsable(Transfer &at, TermId pointer);
/// The last addresses stand for error numbers, and no object lies there.
void assumeNoErrorPointer(Transfer &at, TermId pointer);
bool liesIn(const Terms &terms, TermId address, const Access &bytes);
/// Nothing is proved of a lock that is held while those bytes are written.
void overwriteLocks(Transfer &at, const Access &bytes);
void overwrite(Transfer &at, const Overwrite &action);
/// A copy reads the memory of `before`.
void fill(Transfer &at, Region region, const Tuple &before);

/// `value`, which `address` held, as it is if others may have written there.
TermId staleValue(Transfer &at, TermId address, TermId value);
/// Unseen code or other pointers write some of `cells` in exposed memory.
void clobber(Transfer &at, const CellSet &cells);
/// Some of `cells` in exposed memory are written with values that are lost.
void loseCells(Transfer &at, const CellSet &cells);

} // namespace pathverify
