// Results as the lines that a compiler or an editor shows.
#pragma once

#include "report/Result.h"
#include "rules/Options.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <tuple>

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
  /// The index of the result that it speaks of, and of the violation in that.
  size_t result = 0;
  std::optional<size_t> violation;
  bool suppressed = false;
  /// `no-error` names its property, so it fails no compile and no run.
  bool isSpared = false;
  std::vector<Insertion> fix;
};

/// Its text, then the name of its check in brackets.
std::string headlineOf(const Message &message);

/// The notes that tell the path to a violation.
std::vector<Note> notesOnPath(const Violation &violation);

/// What the warnings of one defect have in common. Each root has its own name
/// for an object, and each instantiation for a type, so names are left out.
using Defect = std::tuple<std::string, Position, std::string>;
Defect defectOf(const std::string &property, Position position,
                llvm::StringRef text);

/// What `options` asks to see of `results`, in their order. A defect that many
/// roots or instantiations reach appears once.
std::vector<Message> messagesFor(llvm::ArrayRef<Result> results,
                                 const Options &options);

/// The same with the suppressed warnings, and with options for each result.
std::vector<Message>
allMessagesFor(llvm::ArrayRef<Result> results,
               llvm::function_ref<const Options &(size_t)> optionsOf);

} // namespace pathverify
