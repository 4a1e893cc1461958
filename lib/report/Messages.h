// Results as the lines that a compiler or an editor shows.
#pragma once

#include "report/Result.h"
#include "rules/Options.h"
#include "llvm/ADT/ArrayRef.h"

namespace pathverify {

struct Note {
  Position position;
  std::string text;
};

struct Message {
  enum class Kind : uint8_t { Remark, Warning };

  Kind kind = Kind::Warning;
  Position position;
  std::string text;
  std::string property;
  std::vector<Note> notes;
};

/// What `options` asks to see of `results`, in their order. A defect that many
/// roots or instantiations reach appears once.
std::vector<Message> messagesFor(llvm::ArrayRef<Result> results,
                                 const Options &options);

} // namespace pathverify
