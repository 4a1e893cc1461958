// Any bytes as a rule file give rules or an error, and the rules can be run.
#include "rules/RuleReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace pathverify;

/// Walks `acceptor` along events that `bytes` choose.
static void exercise(Acceptor &acceptor, size_t events,
                     llvm::ArrayRef<uint8_t> bytes) {
  Configuration at = acceptor.start();
  for (const uint8_t byte : bytes) {
    const Transition move = acceptor.step(at, EventId(byte % events));
    if (move.kind == Transition::Moves)
      at = move.next;
  }
  // A machine that does not halt would take a million moves to say so.
  if (acceptor.power() != Acceptor::Power::General)
    acceptor.acceptance(at);
  acceptor.describe(at);
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer gives the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  constexpr size_t WordLength = 12;
  const llvm::ArrayRef bytes(data, size);
  llvm::vfs::InMemoryFileSystem files;
  files.addFile("/rules.pv", 0,
                llvm::MemoryBuffer::getMemBufferCopy(llvm::toStringRef(bytes)));
  // Reading the default packs for each input would take most of the time.
  RuleReader reader(files);
  if (llvm::errorToBool(reader.readFile("/rules.pv")))
    return 0;
  if (const auto rules = llvm::expectedToOptional(reader.finish()))
    for (const Protocol &protocol : rules->protocols)
      if (!protocol.events.empty())
        exercise(*protocol.acceptor, protocol.events.size(),
                 bytes.take_back(WordLength));
  return 0;
}
