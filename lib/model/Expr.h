// Expressions without side effects, over integers and byte addresses.
#pragma once

#include "support/Id.h"
#include <cstdint>

#include "llvm/Support/MathExtras.h"

namespace pathverify {

using ExprId = Id<struct ExprTag>;
using CellId = Id<struct CellTag>;
using FunctionId = Id<struct FunctionTag>;

/// An integer or a pointer. Values of other types (floats, vectors, integers
/// past 64 bits) are carried as unsigned integers and only meet `Op::Opaque`.
struct ScalarType {
  uint8_t bits = 0;
  bool isSigned = false;
  bool isPointer = false;

  static constexpr ScalarType boolean() { return {1, false, false}; }
  static constexpr ScalarType integer() { return {32, true, false}; }
  static constexpr ScalarType offset() { return {64, true, false}; }
  /// A narrower pointer is extended with zeros.
  static constexpr ScalarType pointer() { return {64, false, true}; }

  /// `value` cut to this width, then sign- or zero-extended again.
  int64_t wrap(int64_t value) const {
    if (bits == 0 || bits >= 64)
      return value;
    const uint64_t low =
        static_cast<uint64_t>(value) & llvm::maskTrailingOnes<uint64_t>(bits);
    return isSigned ? llvm::SignExtend64(low, bits) : static_cast<int64_t>(low);
  }
  /// The same, for a target whose pointers have so many bits.
  int64_t wrap(int64_t value, uint8_t pointerBits) const {
    return (isPointer ? ScalarType{pointerBits} : *this).wrap(value);
  }
  uint64_t bytes(uint8_t pointerBits) const {
    return ((isPointer ? pointerBits : bits) + 7U) / 8U;
  }
  unsigned packed() const {
    return bits | (isSigned ? 0x100U : 0) | (isPointer ? 0x200U : 0);
  }
  bool operator==(const ScalarType &) const = default;
};

enum class Op : uint8_t {
  /// `value`, already wrapped to the type.
  Constant,
  /// Any value, and another at each evaluation. For a volatile or atomic read,
  /// `left` is the load.
  Unknown,
  /// Of the variable whose `CellId` is `value`.
  VariableAddress,
  /// Of the function whose `FunctionId` is `value`.
  FunctionAddress,
  /// In a binding: argument number `value` of the call.
  Argument,
  /// In a binding: the call's result.
  Result,
  /// The contents of address `left`, read as the cell whose id is `value`.
  Load,
  /// `left`, which points to an object with the traits in the bit set `value`.
  WithTraits,
  /// `left` cut or extended to the type. Truth is a comparison, not this.
  Convert,
  /// Operands have the result's type, but a pointer adds an `offset()` in
  /// bytes. Fields, base classes and array elements are all reached that way.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  /// The only two comparisons: operands of one type, a `boolean()` result.
  Equal,
  Less,
  /// An unmodelled pure function, numbered `value`, of `left` and maybe
  /// `right`. Equal operands give equal results.
  Opaque,
};

/// Beside the traits of an `Op::WithTraits`: others of its field or variable
/// have more; this very object has no more.
constexpr int64_t MixedTraits = int64_t{1} << 62U,
                  SettledTraits = int64_t{1} << 61U;

struct Expr {
  Op op = Op::Unknown;
  ScalarType type;
  ExprId left, right;
  int64_t value = 0;

  CellId cell() const { return CellId(value); }
  FunctionId function() const { return FunctionId(value); }
  bool operator==(const Expr &) const = default;
};

} // namespace pathverify
