// From what each file gave to the report of the run.
#pragma once

#include "report/Report.h"
#include "rules/RuleSet.h"

namespace pathverify {

/// What one translation unit, or one linked program, gave.
struct UnitReport {
  /// The absolute paths of its source files.
  std::vector<std::string> sources;
  /// The absolute folder from which the positions below name their files.
  std::string folder;
  Options options;
  std::vector<Result> results;
  /// From `propertiesOf`.
  std::vector<PropertySummary> properties;
  std::vector<PatternUse> patterns;
  /// From `watchedRoots`.
  std::vector<Result> watched;
};

/// The properties and constraints in force, with nothing counted yet.
std::vector<PropertySummary> propertiesOf(const RuleSet &rules);

/// Leaves out all about the properties that its options disable.
void dropDisabled(UnitReport &unit);

/// A root that several units define, such as an inline function, gets one
/// result with the worst of their verdicts and all their violations. The order
/// is that of `units`. `folder` becomes `Report::folder`.
Report assemble(std::vector<UnitReport> units, std::vector<Failure> failures,
                std::string folder);

} // namespace pathverify
