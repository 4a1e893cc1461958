#include "driver/SummaryDigest.h"

#include "driver/SummaryLayout.h"

namespace pathverify {

namespace {

/// Leaves out places: they move with each edit, and mean nothing to a caller.
class DigestLayout final : public SummaryLayout {
public:
  DigestLayout(std::string &bytes, CodeDigester &names)
      : SummaryLayout(Archive::writing(bytes)), bytes(bytes), names(names) {}

  template <class... Parts> Digest digestOfAll(Parts &...parts) {
    all(parts...);
    return digestOf(std::exchange(bytes, {}));
  }

  /// Of those that have been digested, by their ids.
  std::vector<Digest> terms;

private:
  void put(Digest digest) { archive.digest(digest); }

  void describe(TermId &term) override { put(term ? terms[term.index] : 0); }
  void describe(FunctionId &function) override { put(names.of(function)); }
  void describe(CellId &cell) override { put(names.of(cell)); }
  void opaque(int64_t &number) override { put(names.ofOpaque(number)); }
  void describe(Site & /*site*/) override {}
  void describe(Span & /*span*/) override {}
  void describe(llvm::BitVector & /*nodes*/) override {}

  std::string &bytes;
  CodeDigester &names;
};

} // namespace

SummaryDigest digestOfSummary(const Summary &summary, CodeDigester &names) {
  auto &parts = const_cast<Summary &>(summary);
  std::string bytes;
  DigestLayout layout(bytes, names);
  for (Term &term : parts.terms)
    layout.terms.push_back(layout.digestOfAll(term));
  SummaryDigest digest;
  digest.evidence = layout.digestOfAll(
      parts.subjects, parts.outcomes, parts.locking.nestings,
      parts.notes.keptUnnamed, parts.notes.tasks, parts.isGivenUp);
  digest.effects = layout.digestOfAll(parts);
  digest.isWhole = !layout.archive.failed();
  return digest;
}

} // namespace pathverify
