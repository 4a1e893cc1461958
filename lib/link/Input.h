// What a linker is given: an object, a member of an archive, or a binary that
// is already linked. A source file of a compilation database counts as one too.
#pragma once

#include "store/FileModel.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace pathverify {

struct Input {
  enum Kind : uint8_t { Source, Object, Member, SharedLibrary, Executable };

  bool isLinked() const { return kind >= SharedLibrary; }
  bool hasMain() const;
  bool hasUnseenCode() const { return models.empty() || !unseenParts.empty(); }

  Kind kind = Object;
  /// As in `libdoor.a(open.o)`.
  std::string name;
  std::vector<FileModel> models;

  /// The symbols that it defines for others, and whether each is strong.
  llvm::StringMap<bool> defined;
  /// Those that it takes from others.
  std::vector<std::string> needed;
  /// Of a linked binary: what it exports, and all that was not discarded. A
  /// stripped one does not tell the latter.
  llvm::StringSet<> exported;
  std::optional<llvm::StringSet<>> kept;
  /// The strong functions that it holds without a model.
  llvm::StringSet<> unseenFunctions;
  /// Where it has models too: the source files, or else functions, that lack
  /// one.
  std::vector<std::string> unseenParts;
  /// It has no table of symbols.
  bool isStripped = false;
  /// Why its models may not be of the code that is built, if so.
  std::string doubt;
};

/// With the symbols that the models show.
Input inputOf(Input::Kind kind, std::string name,
              std::vector<FileModel> models);

/// An archive gives one input for each member, and a linker script those that
/// it names. Each file is read once. The errors name their files.
llvm::Expected<std::vector<Input>>
readInputs(llvm::ArrayRef<std::string> paths);

/// What to do about an input without a model.
llvm::StringRef adviceOnEmbedding(const Input &input);

} // namespace pathverify
