#include "whole/Batch.h"

#include "engine/Rulings.h"
#include "engine/Verify.h"

namespace pathverify {
namespace {

/// Passes on the engine's questions, and remembers them.
class Witness final : public ProgramSource {
public:
  explicit Witness(LinkedProgram &linked) : linked(linked) {}

  Outline outline(FunctionId /*function*/) override {
    llvm_unreachable("a linked program has all its outlines");
  }
  Body body(FunctionId /*function*/) override {
    llvm_unreachable("a linked program has all its bodies");
  }
  ExprId initialValue(CellId global, int64_t offset, ScalarType type) override {
    globals.insert(global);
    return linked.initialValue(global, offset, type);
  }
  Dispatch dispatch(FunctionId method, TypeId dynamicType) override {
    types.insert(dynamicType.index);
    return linked.dispatch(method, dynamicType);
  }
  bool catches(TypeId handler, TypeId thrown) override {
    types.insert({handler.index, thrown.index});
    return linked.catches(handler, thrown);
  }
  Position position(Span span) override {
    spans.insert(span.begin);
    return linked.position(span);
  }
  std::string text(Span span) override {
    spans.insert(span.begin);
    return linked.text(span);
  }
  std::string signature(FunctionId function) override {
    spans.insert(linked.program[function].span.begin);
    return linked.signature(function);
  }

  std::vector<Digest> grounds(const Digests &digests) const {
    std::vector<Digest> all;
    for (const unsigned function : asked.bodies.set_bits())
      all.push_back(digests.bodies[function]);
    for (const unsigned function : asked.outlines.set_bits())
      all.push_back(digests.outlines[function]);
    for (const uint32_t span : spans)
      if (const FunctionId function = digests.ownerOf({span, span}))
        all.push_back(digests.sources[function.index]);
    for (const CellId global : globals)
      if (global.index < digests.images.size())
        all.push_back(digests.images[global.index]);
    // Any number may be taken for the mark of a type.
    for (const uint32_t type : types)
      all.push_back(type < digests.types.size() ? digests.types[type]
                                                : digests.typeCount);
    llvm::sort(all);
    all.erase(llvm::unique(all), all.end());
    return all;
  }

  Questions asked;

private:
  LinkedProgram &linked;
  llvm::DenseSet<CellId> globals;
  llvm::DenseSet<uint32_t> spans;
  std::set<uint32_t> types;
};

class TableWitness final : public CalleeSummaries {
public:
  explicit TableWitness(const CalleeTable &table) : table(table) {}

  bool passesOver(FunctionId caller, FunctionId callee) override {
    return note({callee, table.crossesFiles(caller, callee)
                             ? CalleeTable::PassedFromOtherFile
                             : CalleeTable::PassedFromOwnFile});
  }
  bool mayMeet(FunctionId callee, ObjectKind kind) override {
    return note({callee, kind});
  }
  bool isTooLargeToUnfold(FunctionId root) override {
    return note({root, CalleeTable::TooLargeToUnfold});
  }

  std::map<CalleeTable::Question, bool> answers;

private:
  bool note(CalleeTable::Question question) {
    return answers[question] = table.answer(question);
  }

  const CalleeTable &table;
};

} // namespace

BatchOutcome judgeBatch(const Batch &batch, LinkedProgram &linked,
                        const Options &options, const Digests *digests) {
  Witness witness(linked);
  Program view(linked.program, witness, witness.asked);
  const RuleSet rules = independentCopy(linked.rules);
  Terms terms;
  Solver solver(terms);
  Analysis analysis(view, rules, options, batch.property, terms, solver);
  analysis.calls.share(batch.table->graph);
  Rulings shared(analysis);

  BatchOutcome outcome;
  for (const Root &root : batch.roots) {
    // What rests on summaries is not to be used for another root, which would
    // then rest on answers that it has not noted.
    TableWitness summaries(*batch.table);
    Rulings own(analysis);
    const bool isWhole = !batch.table->usesSummaries();
    Rulings &rulings = isWhole ? shared : own;
    analysis.summaries = isWhole ? nullptr : &summaries;
    if (!isWhole)
      analysis.borrowings.clear();
    const size_t known = rulings.all().size();

    Hearing &hearing = outcome.hearings.emplace_back();
    hearing.ruling = verifyRoot(analysis, rulings, root);
    hearing.answers.assign(summaries.answers.begin(), summaries.answers.end());
    for (const auto &[function, ruling] :
         llvm::drop_begin(rulings.all(), known))
      hearing.lockers.emplace_back(
          function, Ruling{.leavesPathsOpen = ruling.leavesPathsOpen,
                           .locks = ruling.locks});
  }
  if (digests) {
    outcome.grounds = witness.grounds(*digests);
    for (const Root &root : batch.roots)
      outcome.grounds.push_back(digests->interfaces[root.function.index]);
  }
  return outcome;
}

} // namespace pathverify
