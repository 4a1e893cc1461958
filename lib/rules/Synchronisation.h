// What a call can do to threads and to the objects that they synchronise by.
#pragma once

#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>

namespace pathverify {

/// A call that has several does them in this order. Stored models keep the
/// numbers, so new ones go last.
enum class Sync : uint8_t {
  Start,
  Join,
  Await,
  Forget,
  Promise,
  Future,
  Fulfil,
  Once,
  Unlock,
  Sleep,
  Lock,
  LockShared,
  Capacity,
  Count,
  Post,
  Wait,
  CountDown,
  AwaitZero,
  AwaitChange,
  Meet,
  Rendezvous,
  Run,
  Other,
  None,
  /// The rest of an invocation runs in the new thread. No rule can name this.
  Fork,
  /// The two clauses of an `interrupt`.
  Enable,
  Disable,
  Mask,
  Unmask,
};

struct SyncSpelling {
  enum Object : uint8_t { Needed, Optional };
  llvm::StringLiteral name;
  Object object = Needed;
};

/// In the order of `Sync`. A `sync` rule cannot name those without a name.
inline constexpr std::array<SyncSpelling, static_cast<size_t>(Sync::Unmask) + 1>
    SyncSpellings{{{"start", SyncSpelling::Optional},
                   {"join"},
                   {"await"},
                   {"forget"},
                   {"promise"},
                   {"future"},
                   {"fulfil"},
                   {"once"},
                   {"unlock", SyncSpelling::Optional},
                   {"sleep"},
                   {"lock", SyncSpelling::Optional},
                   {"lock_shared"},
                   {"capacity"},
                   {"count"},
                   {"post"},
                   {"wait"},
                   {"count_down"},
                   {"await_zero"},
                   {"await_change"},
                   {"meet"},
                   {"rendezvous"},
                   {"run", SyncSpelling::Optional},
                   {"other", SyncSpelling::Optional},
                   {"none", SyncSpelling::Optional},
                   {""},
                   {""},
                   {""},
                   {"mask", SyncSpelling::Optional},
                   {"unmask", SyncSpelling::Optional}}};

/// The names by which a pattern points out the function to run, and the value
/// that goes with the operation.
inline constexpr llvm::StringLiteral TaskName = "task";
inline constexpr llvm::StringLiteral ArgumentName = "argument";

} // namespace pathverify
