#include "store/Archive.h"

#include "llvm/Support/LEB128.h"
#include <cstring>

namespace pathverify {

constexpr size_t MaxVarintBytes = 10;

void Archive::fail() {
  hasFailed = true;
  input = {};
}

void Archive::varint(uint64_t &value) {
  if (output) {
    uint8_t bytes[MaxVarintBytes];
    output->append(bytes, bytes + llvm::encodeULEB128(value, bytes));
    return;
  }
  unsigned length = 0;
  const char *mistake = nullptr;
  value = llvm::decodeULEB128(input.bytes_begin(), &length,
                              input.take_front(MaxVarintBytes).bytes_end(),
                              &mistake);
  if (mistake)
    fail();
  else
    input = input.drop_front(length);
}

// Small numbers of either sign get small codes.
void Archive::varint(int64_t &value) {
  uint64_t code =
      (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
  varint(code);
  value = static_cast<int64_t>((code >> 1) ^ -(code & 1));
}

void Archive::number(std::optional<uint32_t> &value) {
  uint64_t code = value ? *value + uint64_t{1} : 0;
  varint(code);
  if (isReading() && code != 0)
    value = code - 1;
}

void Archive::digest(uint64_t &value) {
  if (output) {
    output->append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if (input.size() < sizeof value) {
    fail();
    value = 0;
  } else {
    std::memcpy(&value, input.data(), sizeof value);
    input = input.drop_front(sizeof value);
  }
}

void Archive::flags(std::initializer_list<bool *> values) {
  uint64_t bits = 0;
  for (const auto [index, value] : llvm::enumerate(values))
    bits |= uint64_t{*value} << index;
  varint(bits);
  if (isReading())
    for (const auto [index, value] : llvm::enumerate(values))
      *value = (bits >> index & 1) != 0;
}

// A terminator compresses better than a length, but cannot end every text.
void Archive::text(llvm::StringRef &value) {
  constexpr char Counted = '\1';
  const bool isCounted =
      isReading() ? input.consume_front({&Counted, 1})
                  : value.contains('\0') || value.starts_with({&Counted, 1});
  size_t length = isReading() && !isCounted ? input.find('\0') : value.size();
  if (isCounted && output)
    output->push_back(Counted);
  if (isCounted)
    number(length);
  if (output) {
    output->append(value).push_back('\0');
  } else if (length >= input.size()) {
    fail();
  } else {
    value = input.take_front(length);
    input = input.drop_front(length + 1);
  }
}

void Archive::text(std::string &value) {
  llvm::StringRef view = value;
  text(view);
  if (isReading())
    value = view.str();
}

void Archive::text(std::string &value, llvm::StringRef usual) {
  bool isUsual = value == usual;
  flags({&isUsual});
  if (!isUsual)
    text(value);
  else if (isReading())
    value = usual;
}

void Archive::numbers(std::vector<uint32_t> &items) {
  list(items, [&](uint32_t &item) { number(item); });
}

void Archive::texts(std::vector<std::string> &items) {
  list(items, [&](std::string &item) { text(item); });
}

} // namespace pathverify
