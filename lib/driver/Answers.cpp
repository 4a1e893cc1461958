#include "driver/Answers.h"

#include "driver/StampedLayout.h"
#include "store/Tables.h"

namespace pathverify {
namespace {

class AnswerWriter {
public:
  AnswerWriter(const Asker &asker, Stamps &stamps, StampedLayout &out)
      : asker(asker), analysis(asker.analysis), program(analysis.program),
        stamps(stamps), out(out) {}

  void answer(const Question &question) {
    ProgramSource &source = program.source();
    const auto &[kind, function, cell, first, second, type] = question;
    switch (kind) {
    case Question::Code:
      return out.write(stamps.ofCode(function));
    case Question::Order:
      return writeOrder(program.body(function));
    case Question::InitialValue:
      return writeExpr(source.initialValue(cell, first, type));
    case Question::Dispatch: {
      const auto [target, offset] = source.dispatch(function, TypeId(first));
      return out.write(target, offset);
    }
    case Question::MethodsMarkedBy:
      return out.write(source.methodsMarkedBy(cell, first, second != 0));
    case Question::Catches:
      return out.write(source.catches(TypeId(first), TypeId(second)));
    case Question::IsSetUpElsewhere:
      return out.write(source.isSetUpElsewhere(cell));
    case Question::Writes: {
      const auto &[cells, anything, anyButFields] =
          analysis.calls.writes(function);
      out.write(anything, anyButFields);
      return writeSet(cells.set_bits());
    }
    case Question::MayReturn:
      return out.write(analysis.calls.mayReturn(function));
    case Question::IsCalledInSight:
      return out.write(analysis.ownUsers.isCalledInSight(function));
    case Question::ThreadArguments:
      for (const ExprId passed : analysis.users.threadArguments(function))
        writeExpr(passed);
      return;
    case Question::Borrowing:
      if (const Habit *habit = analysis.habits.borrowing(function, first))
        out.write(habit->results, habit->isCertain);
      return;
    case Question::Mirrors:
      return writeSet(analysis.habits.mirrors());
    case Question::Releases:
      return out.write(analysis.habits.releases(function));
    case Question::EndsBranches:
      return out.write(analysis.habits.endsBranches(function));
    case Question::Treatment:
      return out.write(asker.treatmentOf(function));
    case Question::Others:
      return out.archive.fail();
    }
  }

private:
  void writeExpr(ExprId whole) {
    program.walk(whole, [&](Expr part) {
      out.write(part.op, part.type.packed(), static_cast<bool>(part.left),
                static_cast<bool>(part.right));
      if (CellId cell(part.value);
          part.op == Op::VariableAddress || part.op == Op::Load)
        out.address(cell);
      else if (part.op == Op::FunctionAddress)
        out.write(part.function());
      else if (part.op == Op::Opaque)
        out.opaque(part.value);
      else
        out.write(part.value);
    });
  }

  /// As a sum, which does not follow the order of the ids.
  template <class Cells> void writeSet(const Cells &cells) {
    Digest sum = 0;
    for (const auto cell : cells)
      if (const auto one = StampedLayout::digest(
              stamps, [&](StampedLayout &own) { own.write(CellId(cell)); }))
        sum += *one;
      else
        out.archive.fail();
    out.write(sum);
  }

  void writeOrder(const Body &body) {
    std::vector<Position> places;
    std::vector<unsigned> lines;
    for (const Node &node : body.nodes)
      lines.push_back(
          places.emplace_back(program.source().position(node.span)).line);
    writeRanks(places);
    writeRanks(lines);
  }

  template <class Value> void writeRanks(const std::vector<Value> &values) {
    std::vector<Value> sorted = values;
    llvm::sort(sorted);
    for (const Value &value : values)
      out.write(llvm::lower_bound(sorted, value) - sorted.begin());
  }

  const Asker &asker;
  Analysis &analysis;
  Program &program;
  Stamps &stamps;
  StampedLayout &out;
};

} // namespace

std::optional<Digest> digestOfAnswer(const Asker &asker, Stamps &stamps,
                                     const Question &question) {
  return StampedLayout::digest(stamps, [&](StampedLayout &out) {
    AnswerWriter(asker, stamps, out).answer(question);
  });
}

} // namespace pathverify
