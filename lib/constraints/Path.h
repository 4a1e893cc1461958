// One way through the program, with every node that refinement had removed.
#pragma once

#include "model/Program.h"

namespace pathverify {

/// What became of one binding at one call.
struct BindingOutcome {
  enum Kind : uint8_t {
    Happens,
    /// Its condition was false.
    Refused,
    /// What it takes for granted was false.
    Fails,
    /// It concerned an object that was taken to differ from the followed one.
    OnOtherObject,
  };
  const Binding *binding = nullptr;
  Kind kind = Happens;
  /// How often it happens; 0 stands for less too. If `orMore`, at least.
  int64_t times = 1;
  bool orMore = false;
  /// The `Object::sibling` that it happened to.
  uint8_t sibling = 0;
};

/// The choices made at one node.
struct Choices {
  /// For a call, its target; none for unknown code.
  FunctionId callee;
  int64_t receiverOffset = 0;
  llvm::SmallVector<BindingOutcome, 1> outcomes;
  /// For the root's exit, the sign of its result.
  std::optional<int8_t> resultSign;
  /// Unseen code was given the followed object, or a way to it.
  bool handsOver = false;
  /// A call that was passed over ends by an exception or a jump.
  bool endsAbruptly = false;
  /// A loop head that forgot a changing value on arrival.
  bool widens = false;
};

struct Step {
  enum Kind : uint8_t {
    /// For a call, this passes over the callee.
    Executes,
    Enters,
    /// Back at the call, however the callee ended.
    Resumes,
  };
  FunctionId function;
  NodeId node;
  Kind kind = Executes;
  Choices choices;
  /// A test at a fork whose arms differ for the property.
  bool isDecisive = false;
  /// Of the followed object, on arrival; none if there is none yet.
  Configuration configuration;
};

using Path = std::vector<Step>;

} // namespace pathverify
