// From what a project's calls show to rules that may be worth trying.
#pragma once

#include "advice/Usage.h"

namespace pathverify {

struct Candidate {
  /// The property that it declares or extends; empty for a role.
  std::string property;
  bool isExtension = false;
  /// In the rule language.
  std::string text;
  /// What suggests it, as a sentence.
  std::string evidence;
  /// The files in which to try it.
  std::set<std::string> sources;
};

/// Leaves out what `rules` already say.
std::vector<Candidate> findCandidates(const Usage &usage, const RuleSet &rules);

} // namespace pathverify
