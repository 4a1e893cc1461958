#include "whole/KeptSummaries.h"

#include "driver/SummaryLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {
namespace {

class StampedLayout final : public SummaryLayout {
public:
  StampedLayout(Archive archive, const Stamps &stamps)
      : SummaryLayout(archive), stamps(stamps) {}

  /// Appends the value to `bytes`. False if it has no lasting form.
  template <class Value>
  static bool write(const Value &value, const Stamps &stamps,
                    std::string &bytes) {
    StampedLayout layout(Archive::writing(bytes), stamps);
    layout.all(const_cast<Value &>(value));
    return !layout.archive.failed();
  }

private:
  void describe(FunctionId &function) override {
    stamps.describe(archive, function);
  }
  void describe(CellId &cell) override {
    stamps.describe(archive, cell, /*withContents=*/false);
  }
  void address(CellId &global) override {
    stamps.describe(archive, global, /*withContents=*/true);
  }
  void describe(Site &site) override { all(site.function, site.node); }
  void describe(Span &span) override { stamps.describe(archive, span); }

  const Stamps &stamps;
};

} // namespace

/// Other automata number their configurations as they meet them.
static bool hasLastingStates(const Analysis &analysis) {
  const auto isGeneral = [](const auto &body) {
    return body.acceptor->power() == Acceptor::Power::General;
  };
  return !isGeneral(analysis.property) &&
         llvm::none_of(analysis.property.variants, isGeneral) &&
         llvm::all_of(analysis.rules.protocols, [](const Protocol &other) {
           return !other.isConstraint ||
                  other.acceptor->power() == Acceptor::Power::Finite;
         });
}

std::optional<Digest> KeptSummaries::digestOfAnswer(const Summary &summary) {
  if (std::string bytes; summary.digest == 0 &&
                         StampedLayout::write(summary, memory().stamps, bytes))
    summary.digest = digestOf(bytes);
  return summary.digest == 0 ? std::nullopt : std::optional(summary.digest);
}

const Summary *KeptSummaries::find(Run &caller, const SummaryKey &key) {
  Questions *questions = current;
  const llvm::SaveAndRestore waiting(current,
                                     static_cast<Questions *>(nullptr));
  const Summary *answer = ask(caller.analysis, key);
  if (!questions || !questions->areAllKept ||
      (answer && !questions->answers.insert(answer).second))
    return answer;
  std::optional<Digest> digest =
      answer ? digestOfAnswer(*answer) : std::nullopt;
  Archive archive = Archive::writing(questions->bytes);
  bool hasMore = true;
  archive.number(hasMore);
  questions->areAllKept =
      digest && StampedLayout::write(key, memory().stamps, questions->bytes);
  if (digest)
    archive.digest(*digest);
  return answer;
}

void KeptSummaries::keep(Digest key, Questions &questions, Summarised &made) {
  std::string bytes;
  if (!StampedLayout::write(made.summary, memory().stamps, bytes))
    return;
  made.summary.digest = digestOf(bytes);
  StampedLayout layout(Archive::writing(questions.bytes), memory().stamps);
  bool hasMore = false;
  layout.all(hasMore, made.kind, made.summary.work);
  layout.archive.digest(made.summary.digest);
  memory().records.add(key, questions.bytes += bytes);
}

std::optional<Summarised> KeptSummaries::replay(Analysis &analysis,
                                                llvm::StringRef record) {
  StampedLayout layout(Archive::reading(record), memory().stamps);
  Archive &archive = layout.archive;
  for (bool hasMore = false; archive.number(hasMore), hasMore;) {
    SummaryKey key;
    Digest expected = 0;
    layout.all(key);
    archive.digest(expected);
    if (archive.failed())
      return std::nullopt;
    const Summary *answer = ask(analysis, key);
    if (!answer)
      return Summarised{Summarised::Postponed};
    if (digestOfAnswer(*answer) != expected)
      return std::nullopt;
  }
  Summarised made;
  layout.all(made.kind, made.summary.work);
  archive.digest(made.summary.digest);
  layout.all(made.summary);
  return archive.isFinished() ? std::optional(std::move(made)) : std::nullopt;
}

Summarised KeptSummaries::pass(Analysis &analysis, const SummaryKey &key,
                               const Summary *earlier, unsigned round) {
  PassMemory &shared = memory();
  std::string bytes;
  const std::optional<Digest> before =
      earlier ? digestOfAnswer(*earlier) : Digest{0};
  if (!before || !hasLastingStates(analysis) ||
      !StampedLayout::write(key, shared.stamps, bytes))
    return SummaryTable::pass(analysis, key, earlier, round);
  const Digest name = digestOf(bytes, shared.stamps.ofCode(key.function),
                               analysis.propertyId.index, *before, round);
  std::optional<Summarised> known = replay(analysis, shared.records.find(name));
  if (known && known->kind == Summarised::Postponed)
    return std::move(*known);
  ++shared.asked;
  if (known) {
    ++shared.found;
    return std::move(*known);
  }
  Questions questions;
  const llvm::SaveAndRestore running(current, &questions);
  Summarised made = SummaryTable::pass(analysis, key, earlier, round);
  // No stamp covers the bodies of indirect callees, or what those write, which
  // a hopeless summary lists.
  if (questions.areAllKept && !made.hasInlined &&
      made.kind != Summarised::Hopeless)
    keep(name, questions, made);
  return made;
}

} // namespace pathverify
