#include "rules/Synchronisation.h"
#include "store/CodeLayout.h"
#include "store/Tables.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {
namespace {

/// Far more than extraction makes; it bounds the recursion.
constexpr unsigned MaxExprDepth = 4000;

class Decoder final : public CodeLayout {
public:
  Decoder(const Code &code, const Destination &to)
      : CodeLayout(Archive::reading(code.operations),
                   Archive::reading(code.places), Archive::reading(code.words)),
        to(to), program(to.program), renumbering(to.renumbering) {
    version = to.version;
  }

  bool isFinished() const {
    return operations.isFinished() && places.isFinished() && words.isFinished();
  }

private:
  uint64_t take() {
    uint64_t number = 0;
    operations.number(number);
    return number;
  }

  template <class Item>
  Item lookUp(const std::vector<Item> &table, uint64_t index) {
    if (index < table.size())
      return table[index];
    operations.fail();
    return {};
  }

  void expr(ExprId &id, CellId /*into*/) override { id = takeExpr(); }

  ExprId takeExpr() {
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    const uint64_t code = take();
    if (code == NoExpr)
      return {};
    if (code == VariableRead)
      return takeVariableRead();
    Expr value{.op = Op::Constant};
    pathverify::describe(operations, value.type);
    if (code == TypeMarkConstant) {
      value.value = lookUp(renumbering.types, take()).index;
    } else if (code - FirstOp < std::size(StoredOps) && depth < MaxExprDepth) {
      value.op = StoredOps[code - FirstOp];
      takeParts(value);
    } else {
      operations.fail();
    }
    if (operations.failed())
      return {};
    return value.op == Op::WithTraits && value.value == 0
               ? value.left
               : program.intern(value);
  }

  ExprId takeVariableRead() {
    const CellId variable = takeCell();
    if (!variable)
      return {};
    const ExprId address = program.intern(
        {Op::VariableAddress, ScalarType::pointer(), {}, {}, variable.index});
    return program.intern(
        {Op::Load, program[variable].type, address, {}, variable.index});
  }

  void takeParts(Expr &expr) {
    if (hasOperands(expr.op)) {
      expr.left = takeExpr();
      expr.right = takeExpr();
    }
    if (expr.op == Op::VariableAddress || expr.op == Op::Load)
      expr.value = takeCell().index;
    else if (expr.op == Op::FunctionAddress)
      expr.value = takeFunction().index;
    else if (llvm::is_contained(
                 {Op::Constant, Op::Argument, Op::WithTraits, Op::Opaque},
                 expr.op))
      operations.number(expr.value);

    if (expr.op == Op::Opaque)
      expr.value = lookUp(renumbering.opaqueNumbers, expr.value);
    else if (expr.op == Op::WithTraits)
      expr.value = traitsIn(expr.value);
    const bool lacksName =
        expr.value == CellId::None &&
        llvm::is_contained({Op::VariableAddress, Op::Load, Op::FunctionAddress},
                           expr.op);
    if (lacksName ||
        (hasOperands(expr.op) && expr.op != Op::Unknown && !expr.left))
      operations.fail();
  }

  int64_t traitsIn(int64_t stored) {
    constexpr int64_t Marks = MixedTraits | SettledTraits;
    const uint64_t holder = (stored & ~Marks) >> TraitHolderShift;
    return (stored & Marks) | renumbering.traitsOf(stored) |
           (holder == 0 ? 0 : lookUp(renumbering.holderTraits, holder - 1));
  }

  void cell(CellId &id) override { id = takeCell(); }
  CellId takeCell() {
    const uint64_t code = take();
    if (code == NoCell)
      return {};
    if (code == NewLocal) {
      Cell local{.owner = to.owner};
      pathverify::describe(operations, local);
      lastCell = locals.emplace_back(program.add(std::move(local)));
    } else if (code == PointeeCell) {
      ScalarType pointee;
      pathverify::describe(operations, pointee);
      lastCell = program.pointeeCell(pointee);
    } else if (code != SameCell) {
      const uint64_t index = (code - FirstIndexed) / 2;
      lastCell = (code - FirstIndexed) % 2 == 0
                     ? lookUp(locals, locals.size() - 1 - index)
                     : lookUp(renumbering.cells, index);
    }
    return lastCell;
  }

  void function(FunctionId &id) override { id = takeFunction(); }
  FunctionId takeFunction() {
    const uint64_t code = take();
    if (code == 0)
      return {};
    return lookUp(code % 2 == 1 ? renumbering.functions : renumbering.holders,
                  (code - 1) / 2);
  }

  void type(TypeId &id) override {
    if (const uint64_t code = take())
      id = lookUp(renumbering.types, code - 1);
  }

  void event(ProtocolId &protocol, EventId &event) override {
    const uint64_t owner = take();
    const uint64_t code = take();
    if (owner != 0) {
      const Renumbering::Protocol found =
          lookUp(renumbering.protocols, owner - 1);
      protocol = found.id;
      event = code == 0 ? EventId() : lookUp(found.events, code - 1);
    } else if (code > SyncSpellings.size()) {
      operations.fail();
    } else if (code != 0) {
      event = EventId(code - 1);
    }
  }

  Span add(const Excerpt &excerpt) {
    const auto index = static_cast<uint32_t>(to.excerpts.size());
    to.excerpts.push_back(excerpt);
    return {index, index};
  }

  void span(Span &span, Quote quote) override {
    uint64_t code = 0;
    places.number(code);
    if (code == NoPlace)
      return;
    if (code != SamePlace) {
      takePosition(code);
      last.text = {};
      if (quote != Quote::Nothing)
        words.text(last.text);
      lastSpan = add(last);
    }
    span = lastSpan;
  }

  void takePosition(uint64_t code) {
    if (code == InOtherFile) {
      places.number(last.file);
      last.file = lookUp(renumbering.files, last.file);
      places.number(last.line);
    } else {
      last.line += code - FirstLineStep;
    }
    places.number(last.column);
  }

  void spelling(Argument &argument) override {
    Excerpt excerpt;
    words.text(excerpt.text);
    if (!excerpt.text.empty())
      argument.span = add(excerpt);
  }

  const Destination &to;
  Program &program;
  const Renumbering &renumbering;
  std::vector<CellId> locals;
  CellId lastCell;
  Span lastSpan;
  Excerpt last;
  unsigned depth = 0;
};

template <class Value>
bool decodeValue(const Code &code, const Destination &to, Value &value) {
  Decoder decoder(code, to);
  decoder.describe(value);
  return decoder.isFinished();
}

} // namespace

uint32_t Renumbering::traitsOf(uint32_t stored) const {
  uint32_t linked = 0;
  for (const auto [index, trait] : llvm::enumerate(traits))
    if (trait)
      linked |= (stored >> index & 1U) << trait.index;
  return linked;
}

bool decode(const Code &code, const Destination &to, Function &function) {
  return decodeValue(code, to, function);
}

bool decode(const Code &code, const Destination &to, Definition &definition) {
  return decodeValue(code, to, definition);
}

bool decode(const Code &code, const Destination &to, Image &image) {
  return decodeValue(code, to, image);
}

} // namespace pathverify
