// pathverify as a library. Link the CMake target `pathverify::core`.
#pragma once

#include <string>
#include <vector>

namespace pathverify {

/// What is known of one file. The fields mean what they do in the JSON.
struct Verification {
  enum class Verdict { Verified, Tested, Inconclusive, Violated };

  /// Lines and columns count from 1.
  struct Place {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
  };

  struct Step {
    Place place;
    /// Empty for a branch or a call.
    std::string event;
    std::string note;
    /// Empty on a path of one thread.
    std::string thread;
  };

  struct Violation {
    Place place;
    std::string message;
    std::vector<Step> trace;
    bool suppressed = false;
  };

  /// The verdict on one property in one root.
  struct Result {
    std::string property;
    std::string function;
    std::string signature;
    Place place;
    Verdict verdict = Verdict::Inconclusive;
    std::string method;
    std::string reason;
    std::string contract;
    std::vector<std::string> assumptions;
    std::vector<Violation> violations;
    bool suppressed = false;
  };

  std::vector<Result> results;
  /// Mistakes in the code, the rules, the flags or the options, one a line. If
  /// there is one, there are no results.
  std::string errors;
};

/// Parses the file at `path` with Clang's `flags`, and verifies it against the
/// rules that apply to it. Each of `options` is `NAME` or `NAME=VALUE`. Several
/// threads may call this at once.
Verification verifyFile(const std::string &path,
                        const std::vector<std::string> &flags = {},
                        const std::vector<std::string> &options = {});

} // namespace pathverify
