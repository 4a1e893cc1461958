// How the values of C and C++ types lie in the model's memory.
#pragma once

#include "model/Program.h"
#include "clang/AST/ASTContext.h"
#include <map>

namespace pathverify {

/// One scalar of a structure or, with no `cell`, a run of raw bytes.
struct Leaf {
  int64_t offset = 0;
  uint64_t bytes = 0;
  CellId cell;
  ScalarType type;
  /// What zero-initialisation stores.
  int64_t zero = 0;
};

/// The part of a bit-field that lies in one byte.
struct BitSlice {
  /// From the start of the structure.
  int64_t offset = 0;
  /// Shared by all the bit-fields in that byte.
  CellId cell;
  unsigned firstBitInByte = 0, firstBitInValue = 0, width = 0;
};

/// A structure, union, class or array: it is handled by its address.
bool isAggregate(clang::QualType type);

class Layout {
public:
  static constexpr ScalarType Byte{8, false, false};

  Layout(clang::ASTContext &context, Program &program)
      : context(context), program(program) {}

  /// No bits for `void` and aggregates; a pointer for a reference.
  ScalarType scalar(clang::QualType type) const;
  /// A vector, a complex number or a number past 64 bits. Its value is never
  /// known.
  bool isUntracked(clang::QualType type) const;
  /// 0 if that is not a constant.
  uint64_t bytes(clang::QualType type) const;
  /// The value of a scalar of static storage without an initialiser.
  static int64_t zero(clang::QualType type);

  int64_t offset(const clang::FieldDecl &field) const;
  /// Of a direct base that is not virtual.
  int64_t offset(const clang::CXXRecordDecl &derived,
                 const clang::CXXRecordDecl &base) const;
  unsigned width(const clang::FieldDecl &bitField) const;
  llvm::SmallVector<BitSlice, 2> slices(const clang::FieldDecl &bitField);

  /// A variable that is not in the program yet.
  Cell variable(Cell::Kind kind, std::string name, clang::QualType type) const;
  /// These two give none unless the type is a scalar or an array of them.
  CellId cell(const clang::FieldDecl &field);
  CellId pointeeCell(clang::QualType type);
  /// As in `Declared`.
  CellId declarationOf(const clang::FieldDecl &field);
  /// The reverse, which is slow; null for any other cell.
  const clang::FieldDecl *fieldDeclaredAs(CellId declaration) const;
  /// A field that the program does not declare.
  CellId hiddenField(llvm::StringRef name, ScalarType type);

  /// What tells the cell of a field from others of its name and type.
  struct FieldOrigin {
    /// Null if all structures share the cell.
    const clang::RecordDecl *owner = nullptr;
    int64_t offset = 0;
  };
  FieldOrigin originOf(CellId field) const { return origins.lookup(field); }

  /// All that a copy of a `type` copies. Its scalars, if it is an array of
  /// them, are in `cell`.
  llvm::SmallVector<Leaf, 4> leaves(clang::QualType type, CellId cell);

private:
  CellId fieldCell(llvm::StringRef name, int64_t offset, ScalarType type);
  ScalarType elementScalar(clang::QualType type) const;
  bool addLeaves(clang::QualType type, CellId cell, int64_t start,
                 unsigned depth, llvm::SmallVectorImpl<Leaf> &leaves);
  bool addLeaves(const clang::RecordDecl &record, int64_t start, unsigned depth,
                 llvm::SmallVectorImpl<Leaf> &leaves);

  clang::ASTContext &context;
  Program &program;
  llvm::DenseMap<const clang::FieldDecl *, CellId> fieldCells, declarations;
  llvm::DenseMap<CellId, FieldOrigin> origins;
  std::map<std::tuple<llvm::StringRef, int64_t, unsigned>, CellId> namedCells;
};

} // namespace pathverify
