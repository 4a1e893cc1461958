// Which entries of the files' tables are one thing, and which defines it.
#pragma once

#include "link/Selection.h"
#include "store/Code.h"

namespace pathverify {

/// One model of the program.
struct LinkedFile {
  const Input &input;
  const FileModel &model;
  /// Its source is where its compiler, perhaps on another machine, saw it.
  bool hasFolder = true;
  /// An index into `ProgramRules::sets`.
  size_t ruleSet = 0;
  Renumbering renumbering;
};

/// A function, a cell, a type or a holder, with all that files say of it.
template <class Stored> struct Entity {
  struct Entry {
    const LinkedFile *file = nullptr;
    const Stored *stored = nullptr;
    const Stored *operator->() const { return stored; }
  };

  /// The definition that the linker takes, or else any declaration.
  const Entry &chosen() const { return entries.front(); }
  bool anySays(bool Stored::*flag) const {
    return llvm::any_of(
        entries, [&](const Entry &entry) { return entry.stored->*flag; });
  }

  llvm::SmallVector<Entry, 1> entries;
};

/// The index of an entity is its id in the linked program.
struct SymbolTable {
  std::vector<Entity<StoredFunction>> functions;
  std::vector<Entity<StoredCell>> cells;
  /// The first is no type, so that zeroed memory has no mark.
  std::vector<Entity<StoredType>> types{1};
  /// The functions that stand for these come after all the others.
  std::vector<Entity<StoredHolder>> holders;
};

/// Fills in the files' renumberings of these four, of opaque functions too. Two
/// strong definitions of a symbol are an error.
llvm::Expected<SymbolTable>
resolveSymbols(llvm::MutableArrayRef<LinkedFile> files);

} // namespace pathverify
