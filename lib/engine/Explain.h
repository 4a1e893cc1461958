// Findings in the user's own terms: where, what, and the path as notes.
#pragma once

#include "engine/Run.h"
#include "report/Result.h"

namespace pathverify {

/// The quoted name of an object that was seen as `sighting`.
std::string nameOf(Analysis &analysis, TermId identity,
                   const Sighting &sighting);

/// For an error, with `{}` for the object's name.
std::string messageFor(const Protocol &property, const Finding &finding);

/// For an error. `path` leads to it.
Violation explainError(const Run &run, const Finding &finding,
                       const Path &whole);

/// For an exit that leaves the object otherwise than `other` does.
Violation explainAccident(const Run &run, const Finding &finding,
                          const Path &path, const Finding &other);

/// Why a limit, or a doubt about an error, leaves the verdict open.
std::string explainDoubt(const Run &run, const Finding &finding,
                         const Path *path);

/// `reason`, and the place of the last step of the finding's path that lies in
/// the user's code.
std::string withPlace(const Run &run, std::string reason,
                      const Finding &finding, const Path *path);

} // namespace pathverify
