#include "driver/KeptSummaries.h"

#include "store/Tables.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {
namespace {

/// What comes next in a record.
enum class Item : uint8_t { Outcome, Summary, Question };

} // namespace

static void describeQuestion(StampedLayout &layout, Question &question) {
  auto &[kind, function, cell, first, second, type] = question;
  layout.all(kind, function, cell, first, second);
  describe(layout.archive, type);
}

Digest digestOfOptions(const Program &program, const Options &options) {
  return digestOf(static_cast<unsigned>(options.method),
                  options.variableConstraints, options.budget, options.loops,
                  program.pointerBits, program.isBigEndian);
}

// Other automata number their configurations as they meet them.
bool KeptSummaries::hasLastingStates(const Analysis &analysis) {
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

// A record has the digests too: its summary is read back with its sets in the
// order of other ids.
std::optional<Digest> KeptSummaries::digestOfSummary(const Summary &summary,
                                                     bool isForCallers) {
  Digest &known = isForCallers ? summary.digestForCallers : summary.digest;
  if (known == 0)
    known = StampedLayout::digest(*memory().stamps, [&](StampedLayout &layout) {
              layout.isForCallers = isForCallers;
              layout.write(summary);
            }).value_or(0);
  return known == 0 ? std::nullopt : std::optional(known);
}

const Summary *KeptSummaries::note(const SummaryKey &key,
                                   llvm::function_ref<const Summary *()> ask) {
  Questions *questions = current;
  const llvm::SaveAndRestore<Questions *> waiting(current, nullptr);
  const Summary *answer = ask();
  if (!questions || !questions->areAllKept ||
      (answer && !questions->answers.insert(answer).second))
    return answer;
  std::optional<Digest> digest =
      answer ? digestOfSummary(*answer, /*isForCallers=*/true) : std::nullopt;
  StampedLayout layout(Archive::writing(questions->bytes), *memory().stamps);
  layout.write(Item::Summary, key);
  questions->areAllKept = digest && !layout.archive.failed();
  if (digest)
    layout.archive.digest(*digest);
  return answer;
}

const Summary *KeptSummaries::find(Run &caller, const SummaryKey &key) {
  return note(key, [&] { return ask(caller.analysis, key); });
}

const Summary &KeptSummaries::summaryOf(Analysis &analysis,
                                        const SummaryKey &key) {
  return *note(key, [&] { return &SummaryTable::summaryOf(analysis, key); });
}

void KeptSummaries::hear(const Question &question) {
  Questions *questions = current;
  const auto &[kind, function, cell, first, second, type] = question;
  // The set keeps the largest keys for itself.
  if (!questions || !questions->areAllKept ||
      !questions->heard
           .insert(digestOf(kind, function.index, cell.index, first, second,
                            type.packed()) >>
                   1U)
           .second)
    return;
  // The answer is remembered where it is made, so that the reads which it takes
  // are heard neither now nor when the work goes on to ask.
  const llvm::SaveAndRestore<Questions *> waiting(current, nullptr);
  std::optional<Digest> digest =
      digestOfAnswer(questions->asker, *memory().stamps, question);
  StampedLayout layout(Archive::writing(questions->bytes), *memory().stamps);
  layout.write(Item::Question);
  describeQuestion(layout, const_cast<Question &>(question));
  questions->areAllKept = digest && !layout.archive.failed();
  if (digest)
    layout.archive.digest(*digest);
}

void KeptSummaries::keep(
    Digest name, Questions &questions,
    llvm::function_ref<void(StampedLayout &)> writeOutcome) {
  if (!questions.areAllKept)
    return;
  StampedLayout layout(Archive::writing(questions.bytes), *memory().stamps);
  layout.write(Item::Outcome);
  writeOutcome(layout);
  if (!layout.archive.failed())
    memory().records.add(name, questions.bytes);
}

KeptSummaries::Answers KeptSummaries::askAgain(const Asker &asker,
                                               StampedLayout &record) {
  for (Item item{}; record.all(item), item != Item::Outcome;) {
    SummaryKey key;
    Question question;
    Digest expected = 0;
    item == Item::Summary ? record.all(key)
                          : describeQuestion(record, question);
    record.archive.digest(expected);
    if (record.archive.failed())
      break;
    std::optional<Digest> found;
    if (item == Item::Question)
      found = digestOfAnswer(asker, *memory().stamps, question);
    else if (const Summary *answer = ask(asker.analysis, key))
      found = digestOfSummary(*answer, /*isForCallers=*/true);
    else
      return Answers::Postponed;
    if (found != expected)
      return Answers::Other;
  }
  return record.archive.failed() ? Answers::Other : Answers::Same;
}

std::optional<Summarised> KeptSummaries::replay(Analysis &analysis,
                                                llvm::StringRef record) {
  StampedLayout layout(Archive::reading(record), *memory().stamps);
  if (const Answers answers = askAgain({analysis}, layout);
      answers != Answers::Same)
    return answers == Answers::Postponed
               ? std::optional(Summarised{Summarised::Postponed})
               : std::nullopt;
  Summarised made;
  layout.all(made.kind, made.summary.work, made.summary);
  layout.archive.digest(made.summary.digest);
  layout.archive.digest(made.summary.digestForCallers);
  return layout.archive.isFinished() ? std::optional(std::move(made))
                                     : std::nullopt;
}

Summarised KeptSummaries::pass(Analysis &analysis, const SummaryKey &key,
                               const Summary *earlier, unsigned round) {
  PassMemory &shared = memory();
  const Digest code = shared.stamps->ofCode(key.function);
  const std::optional<Digest> before =
      earlier ? digestOfSummary(*earlier, /*isForCallers=*/false) : Digest{0};
  const std::optional<Digest> name =
      StampedLayout::digest(*shared.stamps, [&](StampedLayout &layout) {
        layout.write(key, code, analysis.propertyId, before, round);
      });
  if (!before || !name || !hasLastingStates(analysis))
    return SummaryTable::pass(analysis, key, earlier, round);
  std::optional<Summarised> known =
      replay(analysis, shared.records.find(*name));
  if (known && known->kind == Summarised::Postponed)
    return std::move(*known);
  ++shared.asked;
  if (known) {
    ++shared.found;
    return std::move(*known);
  }
  Questions questions{{analysis}};
  Summarised made;
  {
    const llvm::SaveAndRestore running(current, &questions);
    made = SummaryTable::pass(analysis, key, earlier, round);
  }
  // No stamp covers the bodies of indirect callees, or what those write, which
  // a hopeless summary lists.
  if (made.kind == Summarised::Postponed ||
      (analysis.program.listener != this &&
       (made.hasInlined || made.kind == Summarised::Hopeless)))
    return made;
  keep(*name, questions, [&](StampedLayout &layout) {
    layout.write(made.kind, made.summary.work, made.summary);
    for (const bool isForCallers : {false, true}) {
      Digest digest = digestOfSummary(made.summary, isForCallers).value_or(0);
      layout.archive.digest(digest);
    }
  });
  return made;
}

} // namespace pathverify
