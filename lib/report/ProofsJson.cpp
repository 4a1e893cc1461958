#include "report/ProofsJson.h"
#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

static void printProofLine(const KnownProof &proof, llvm::raw_ostream &out) {
  llvm::ListSeparator comma;
  const auto field = [&](llvm::StringRef key, const llvm::json::Value &value) {
    out << comma << '"' << key << "\": " << value;
  };
  out << '{';
  field("file", proof.file);
  field("function", proof.function);
  field("signature", proof.signature);
  field("property", proof.property);
  if (!proof.source.empty())
    field("source", proof.source);
  if (!proof.contract.empty())
    field("contract", proof.contract);
  if (!proof.isProved)
    field("proved", false);
  out << '}';
}

void printProofs(llvm::json::OStream &json, llvm::ArrayRef<KnownProof> proofs) {
  json.attributeArray("proofs", [&] {
    for (const KnownProof &proof : proofs)
      json.rawValue(
          [&](llvm::raw_ostream &out) { printProofLine(proof, out); });
  });
}

static bool readProofEntry(const llvm::json::Value &value,
                           llvm::json::Path path, bool isResult,
                           std::vector<KnownProof> &proofs) {
  llvm::json::ObjectMapper fields(value, path);
  KnownProof proof;
  if (!fields || !fields.map("file", proof.file) ||
      !fields.map("function", proof.function) ||
      !fields.map("property", proof.property) ||
      !fields.mapOptional("signature", proof.signature) ||
      !fields.mapOptional("source", proof.source) ||
      !fields.mapOptional("contract", proof.contract) ||
      !fields.mapOptional("proved", proof.isProved))
    return false;
  if (isResult) {
    std::string verdict, reason;
    if (!fields.map("verdict", verdict) ||
        !fields.mapOptional("reason", reason))
      return false;
    proof.isProved = verdict == nameOf(Verdict::Verified);
    // The ratchet's stand-in for a function without events.
    if (proof.isProved && !reason.empty())
      return true;
    proof.function = recordedName(proof.function);
    proof.signature = recordedName(proof.signature);
  }
  proofs.push_back(std::move(proof));
  return true;
}

bool readProofs(const llvm::json::Object &document, llvm::json::Path path,
                std::optional<std::vector<KnownProof>> &proofs) {
  const bool isReport = document.get("results") != nullptr;
  const llvm::StringRef key = isReport ? "results" : "proofs";
  const llvm::json::Value *list = document.get(key);
  if (!list)
    return true;
  llvm::json::Path field = path.field(key);
  if (!list->getAsArray()) {
    field.report("expected an array");
    return false;
  }
  proofs.emplace();
  for (const auto [index, entry] : llvm::enumerate(*list->getAsArray()))
    if (!readProofEntry(entry, field.index(index), isReport, *proofs))
      return false;
  return true;
}

} // namespace pathverify
