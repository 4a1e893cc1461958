// The layout of a `FileModel`'s tables.
#pragma once

#include "store/Archive.h"
#include "store/FileModel.h"

namespace pathverify {

void describe(Archive &archive, ScalarType &type);
void describe(Archive &archive, Position &position);
void describe(Archive &archive, Cell &cell);
/// Without the parts that hold ids or spans.
void describe(Archive &archive, Function &function);
/// In the layout of `model.version`.
void describe(Archive &archive, FileModel &model);

/// Whether each index in the tables names an entry. Those in a `Code` are
/// checked as it is decoded.
bool hasValidIndices(const FileModel &model);

} // namespace pathverify
