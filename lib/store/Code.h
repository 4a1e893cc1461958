// The parts of a model that hold expressions. Encoding turns the ids of one
// `Program` into indices of a file's tables, and decoding turns those into the
// ids of another. Expressions are written as trees and locals are numbered anew
// in each body, so that similar code gives similar bytes.
#pragma once

#include "store/FileModel.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace pathverify {

struct Definition {
  Body body;
  /// What the function's outline has and its body does not show.
  Outline hidden;
};

/// What a global holds before the program starts.
struct Image {
  struct Scalar {
    int64_t offset = 0;
    ExprId value;
    /// Only for encoding: the cell of marks, if the value is one.
    CellId cell;
  };
  /// The value of all its scalars, if it has no initialiser.
  ExprId filling;
  /// By offset. The others are not known.
  std::vector<Scalar> scalars;
};

/// In a model for linking, `Op::WithTraits` has one more than the number of a
/// `StoredHolder` above its traits.
constexpr unsigned TraitHolderShift = 32;

/// What encoded values refer to. The indices follow the order of first use.
struct Numbering {
  template <class Item> struct Table : llvm::SetVector<Item> {
    uint32_t indexOf(Item item) {
      this->insert(item);
      return indices.try_emplace(item, indices.size()).first->second;
    }
    llvm::DenseMap<Item, uint32_t> indices;
  };
  uint32_t indexOfFile(const std::string &path);

  Table<FunctionId> functions;
  Table<CellId> cells;
  Table<TypeId> types;
  std::vector<std::string> files;
  /// The functions that stand for the contents of holders.
  llvm::DenseMap<FunctionId, uint32_t> holders;
  /// The cell whose constants are `TypeId`s.
  CellId marks;

private:
  llvm::StringMap<uint32_t> fileIndices;
};

/// Of a function, only the span, the bindings, the operations and the
/// invocation.
Code encode(const Function &function, Program &program, Numbering &numbering);
Code encode(const Definition &definition, Program &program,
            Numbering &numbering);
Code encode(const Image &image, Program &program, Numbering &numbering);

/// What a decoded `Span` stands for. The text points into the `Code`.
struct Excerpt {
  uint32_t file = 0;
  unsigned line = 0, column = 0;
  llvm::StringRef text;
};

/// What each index of one file's tables is in the linked program.
struct Renumbering {
  struct Protocol {
    ProtocolId id;
    std::vector<EventId> events;
  };
  /// Translates a bit set.
  uint32_t traitsOf(uint32_t stored) const;

  std::vector<FunctionId> functions;
  /// The functions that stand for their contents.
  std::vector<FunctionId> holders;
  std::vector<uint32_t> holderTraits;
  std::vector<CellId> cells;
  std::vector<TypeId> types;
  std::vector<Protocol> protocols;
  std::vector<TraitId> traits;
  std::vector<int64_t> opaqueNumbers;
  std::vector<uint32_t> files;
};

/// Where decoded values go.
struct Destination {
  Program &program;
  /// `Span::begin` is an index of this; the first entry is not used.
  std::vector<Excerpt> &excerpts;
  const Renumbering &renumbering;
  /// Of the format.
  unsigned version = 0;
  /// The function whose locals are decoded.
  FunctionId owner;
};

/// These return false if the code is corrupt.
bool decode(const Code &code, const Destination &to, Function &function);
bool decode(const Code &code, const Destination &to, Definition &definition);
bool decode(const Code &code, const Destination &to, Image &image);

} // namespace pathverify
