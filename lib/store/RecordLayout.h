// The common ground of layouts that only the program which wrote them reads.
// They take records apart by structured bindings, so that a new member does not
// compile until it is kept.
#pragma once

#include "store/Archive.h"

#include "llvm/ADT/STLForwardCompat.h"
#include <vector>

namespace pathverify {

/// `Records` adds a `describe` for each record.
template <class Records> class RecordLayout {
public:
  template <class... Parts> void all(Parts &...parts) {
    (static_cast<Records *>(this)->describe(parts), ...);
  }

  void describe(std::integral auto &number) { archive.number(number); }
  void describe(std::string &text) { archive.text(text); }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void describe(Enum &value) {
    auto number = llvm::to_underlying(value);
    archive.number(number);
    value = static_cast<Enum>(number);
  }
  template <class Item> void describe(std::vector<Item> &items) {
    archive.list(items, [&](Item &item) { all(item); });
  }
  template <class Item> void describe(llvm::SmallVectorImpl<Item> &items) {
    archive.list(items, [&](Item &item) { all(item); });
  }
  template <class Item> void describe(std::optional<Item> &item) {
    bool exists = item.has_value();
    describe(exists);
    if (exists)
      all(item ? *item : item.emplace());
  }
  template <class A, class B> void describe(std::pair<A, B> &pair) {
    all(pair.first, pair.second);
  }

  Archive archive;

private:
  friend Records;
  explicit RecordLayout(Archive archive) : archive(archive) {}
};

} // namespace pathverify
