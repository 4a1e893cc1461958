// Moves values to or from bytes. Each record is described once, and that
// description both writes and reads it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include <concepts>
#include <optional>
#include <string>

namespace pathverify {

/// After its first failure a reader gives only zeros and empty lists, so that a
/// description needs no check after every step.
class Archive {
public:
  static Archive writing(std::string &bytes) { return {&bytes, {}}; }
  static Archive reading(llvm::StringRef bytes) { return {nullptr, bytes}; }

  bool isReading() const { return !output; }
  void fail();
  bool failed() const { return hasFailed; }
  /// Whether all was read, and nothing failed.
  bool isFinished() const { return !hasFailed && input.empty(); }

  template <std::integral Number> void number(Number &value) {
    auto wide = static_cast<
        std::conditional_t<std::is_signed_v<Number>, int64_t, uint64_t>>(value);
    varint(wide);
    if (isReading())
      value = static_cast<Number>(wide);
  }
  void number(std::optional<uint32_t> &value);
  /// In eight bytes, which is shorter and quicker for a hash.
  void digest(uint64_t &value);
  /// A flag added at the end is false in what was written before.
  void flags(std::initializer_list<bool *> values);
  /// Read text points into the bytes.
  void text(llvm::StringRef &value);
  void text(std::string &value);
  /// Takes one byte if it equals `usual`.
  void text(std::string &value, llvm::StringRef usual);

  /// Stores the place of `value` in `all`, so that an enumeration may be
  /// rearranged as long as `all` only grows at its end.
  template <class Enum, size_t Count>
  void choice(Enum &value, const Enum (&all)[Count]) {
    size_t index = llvm::find(all, value) - all;
    if (!isReading() && index == Count)
      llvm::report_fatal_error("the model's format lacks an enumerator");
    number(index);
    if (index >= Count)
      fail();
    else if (isReading())
      value = all[index];
  }

  /// `describe` must spend at least a byte of this archive on each item.
  template <class Items, class Describe>
  void list(Items &items, Describe describe) {
    size_t count = items.size();
    number(count);
    if (isReading() && count > input.size())
      fail();
    else if (isReading())
      items.resize(count);
    llvm::for_each(items, describe);
  }
  void numbers(std::vector<uint32_t> &items);
  void texts(std::vector<std::string> &items);

private:
  Archive(std::string *output, llvm::StringRef input)
      : output(output), input(input) {}

  void varint(uint64_t &value);
  void varint(int64_t &value);

  std::string *output;
  llvm::StringRef input;
  bool hasFailed = false;
};

} // namespace pathverify
