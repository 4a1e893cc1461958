#include "store/Format.h"

#include "store/Tables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace pathverify {
namespace {

constexpr llvm::StringLiteral Magic = "PVMODEL\n";
constexpr size_t MaxTableBytes = size_t{1} << 30;

/// Follows `Magic`. Every version begins with its number.
struct Header {
  llvm::support::ulittle32_t version, compressedBytes, tableBytes;
  /// Of the compressed bytes.
  llvm::support::ulittle64_t checksum;
};

llvm::Error damaged(const llvm::Twine &how) {
  return llvm::createStringError("its model is " + how);
}

llvm::Expected<FileModel> readTables(const Header &header,
                                     llvm::StringRef compressed) {
  if (header.version == 0 || header.tableBytes > MaxTableBytes ||
      header.checksum != llvm::xxh3_64bits(compressed))
    return damaged("corrupt");
  llvm::SmallVector<uint8_t> tables;
  if (llvm::errorToBool(llvm::compression::zstd::decompress(
          llvm::arrayRefFromStringRef(compressed), tables,
          header.tableBytes)) ||
      tables.size() != header.tableBytes)
    return damaged("corrupt");
  FileModel model{.version = header.version, .checksum = header.checksum};
  Archive archive = Archive::reading(llvm::toStringRef(tables));
  describe(archive, model);
  if (!archive.isFinished() || !hasValidIndices(model))
    return damaged("corrupt");
  return model;
}

/// Takes the model off the front of `bytes`.
llvm::Expected<FileModel> readModel(llvm::StringRef &bytes) {
  if (!bytes.consume_front(Magic))
    return damaged(Magic.starts_with(bytes) ? "truncated" : "corrupt");
  Header header{};
  std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
  if (header.version > FormatVersion)
    return damaged("of version " + llvm::Twine(uint32_t{header.version}) +
                   ", newer than this pathverify reads (up to " +
                   llvm::Twine(FormatVersion) + ")");
  if (bytes.size() < sizeof header + header.compressedBytes)
    return damaged("truncated");
  const llvm::StringRef compressed =
      bytes.substr(sizeof header, header.compressedBytes);
  bytes = bytes.drop_front(sizeof header + compressed.size());
  return readTables(header, compressed);
}

} // namespace

std::string writeModel(FileModel model, Packing packing) {
  model.version = FormatVersion;
  std::string tables;
  Archive archive = Archive::writing(tables);
  describe(archive, model);
  llvm::SmallVector<uint8_t> compressed;
  llvm::compression::zstd::compress(llvm::arrayRefFromStringRef(tables),
                                    compressed, static_cast<int>(packing));
  Header header{};
  header.version = FormatVersion;
  header.compressedBytes = compressed.size();
  header.tableBytes = tables.size();
  header.checksum = llvm::xxh3_64bits(compressed);
  return Magic.str()
      .append(reinterpret_cast<const char *>(&header), sizeof header)
      .append(llvm::toStringRef(compressed));
}

bool looksLikeModel(llvm::StringRef bytes) { return bytes.starts_with(Magic); }

llvm::Expected<std::vector<FileModel>> readModels(llvm::StringRef bytes) {
  std::vector<FileModel> models;
  do
    if (llvm::Error error = readModel(bytes).moveInto(models.emplace_back()))
      return error;
  while (!bytes.empty());
  return models;
}

} // namespace pathverify
