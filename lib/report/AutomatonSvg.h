// A small automaton as SVG, without Graphviz. The states stand in a row. An
// arrow to the next is straight, a loop is above its state, and all others run
// below on levels of their own. The page's style sheet gives the colours.
#pragma once

#include "report/Markup.h"
#include "report/Picture.h"

namespace pathverify {

void writeAutomaton(const Picture &automaton, Markup &svg);

} // namespace pathverify
