// One warning on the page: its path on the source, and its automaton.
#pragma once

#include "report/Markup.h"
#include "report/Report.h"
#include "report/SourceText.h"

namespace pathverify {

/// Its anchor is `w` and its `number`.
void writeFinding(const Report &report, const Warning &warning, size_t number,
                  SourceText &sources, Markup &html);

} // namespace pathverify
