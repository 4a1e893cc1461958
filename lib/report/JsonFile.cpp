#include "report/JsonFile.h"
#include "llvm/Support/MemoryBuffer.h"

namespace pathverify {

llvm::Error readJsonFile(
    llvm::StringRef path, llvm::StringRef what,
    llvm::function_ref<bool(const llvm::json::Value &, llvm::json::Path)>
        read) {
  const auto unreadable = [&](const std::string &why) {
    return llvm::createStringError("cannot read the " + what + " '" + path +
                                   "': " + why);
  };
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return unreadable(buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value)
    return unreadable(llvm::toString(value.takeError()));
  llvm::json::Path::Root root;
  if (!read(*value, root))
    return unreadable(llvm::toString(root.getError()));
  return llvm::Error::success();
}

} // namespace pathverify
