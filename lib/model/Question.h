// What a pass or a search can learn of the program, beside summaries and the
// descriptions of things. Whatever gives or remembers such an answer tells the
// question to the `Program`, so that an editor knows what the work rests on.
#pragma once

#include "model/Body.h"

namespace pathverify {

struct Question {
  enum Kind : uint8_t {
    /// A body or an outline.
    Code,
    /// The order in which the nodes of a body are written.
    Order,
    /// The methods of `ProgramSource`.
    InitialValue,
    Dispatch,
    MethodsMarkedBy,
    Catches,
    IsSetUpElsewhere,
    /// Those of `CallGraph`, `Users` and `Habits`.
    Writes,
    MayReturn,
    IsCalledInSight,
    ThreadArguments,
    Borrowing,
    Mirrors,
    Releases,
    EndsBranches,
    /// How a search is to treat a callee.
    Treatment,
    /// Anything else about the users. It cannot be asked again.
    Others,
  };
  Kind kind = Code;
  /// The arguments. Numbers, types and flags come in their order.
  FunctionId function;
  CellId cell;
  int64_t first = 0, second = 0;
  ScalarType type;
};

class Listener {
public:
  virtual ~Listener() = default;

  /// Called before the answer is worked out.
  virtual void hear(const Question &question) = 0;
};

} // namespace pathverify
