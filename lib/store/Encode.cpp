#include "store/CodeLayout.h"
#include "store/Tables.h"

namespace pathverify {
namespace {

class Encoder final : public CodeLayout {
public:
  Encoder(Code &code, Program &program, Numbering &numbering)
      : CodeLayout(Archive::writing(code.operations),
                   Archive::writing(code.places), Archive::writing(code.words)),
        program(program), numbering(numbering) {}

private:
  void put(uint64_t number) { operations.number(number); }

  bool isVariableRead(const Expr &expr) {
    return expr.op == Op::Load && expr.type == program[expr.cell()].type &&
           program[expr.left].op == Op::VariableAddress &&
           program[expr.left].value == expr.value;
  }

  void expr(ExprId &id, CellId into) override {
    if (!id)
      return put(NoExpr);
    Expr value = program[id];
    if (isVariableRead(value)) {
      put(VariableRead);
      return putCell(value.cell());
    }
    if (value.op == Op::Constant && into && into == numbering.marks &&
        value.value != 0) {
      put(TypeMarkConstant);
      pathverify::describe(operations, value.type);
      return put(numbering.types.indexOf(TypeId(value.value)));
    }
    put(FirstOp + (llvm::find(StoredOps, value.op) - StoredOps));
    pathverify::describe(operations, value.type);
    if (hasOperands(value.op)) {
      const bool comparesCell =
          value.op == Op::Equal && program[value.left].op == Op::Load;
      expr(value.left, {});
      expr(value.right, comparesCell ? program[value.left].cell() : CellId());
    }
    putValue(value);
  }

  void putValue(Expr &expr) {
    if (expr.op == Op::VariableAddress || expr.op == Op::Load)
      putCell(expr.cell());
    else if (expr.op == Op::FunctionAddress)
      putFunction(expr.function());
    else if (llvm::is_contained(
                 {Op::Constant, Op::Argument, Op::WithTraits, Op::Opaque},
                 expr.op))
      operations.number(expr.value);
  }

  void cell(CellId &id) override { putCell(id); }
  void putCell(CellId id) {
    if (!id)
      return put(NoCell);
    if (std::exchange(lastCell, id) == id)
      return put(SameCell);
    Cell &cell = program[id];
    if (cell.kind == Cell::Pointee) {
      put(PointeeCell);
      return pathverify::describe(operations, cell.type);
    }
    if (cell.kind != Cell::Local)
      return put(FirstIndexed + 2 * uint64_t{numbering.cells.indexOf(id)} + 1);
    const auto [local, isNew] = locals.try_emplace(id, locals.size());
    // Temporaries are mostly used at once, so they are counted from the last.
    if (!isNew)
      return put(FirstIndexed + 2 * (locals.size() - 1 - local->second));
    put(NewLocal);
    pathverify::describe(operations, cell);
  }

  void function(FunctionId &id) override { putFunction(id); }
  /// Functions and holders alternate.
  void putFunction(FunctionId id) {
    const auto holder = numbering.holders.find(id);
    if (!id)
      put(0);
    else if (holder == numbering.holders.end())
      put(1 + 2 * uint64_t{numbering.functions.indexOf(id)});
    else
      put(2 + 2 * uint64_t{holder->second});
  }

  void type(TypeId &id) override {
    put(id ? numbering.types.indexOf(id) + 1 : 0);
  }

  void event(ProtocolId &protocol, EventId &event) override {
    put(protocol ? protocol.index + 1 : 0);
    put(event ? event.index + 1 : 0);
  }

  std::string quotation(Span span, Quote quote) {
    std::string text = program.source().text(span);
    if (quote == Quote::Whole || text.empty())
      return text;
    const size_t sign = text.find('=');
    return sign == std::string::npos ? "..." : text.substr(0, sign) + "=...";
  }

  void span(Span &span, Quote quote) override {
    const bool isSame = span == lastSpan && quote == lastQuote;
    Position position =
        isSame || span == Span() ? Position() : program.source().position(span);
    uint64_t code = isSame && span != Span() ? SamePlace : NoPlace;
    if (position.line == 0)
      return places.number(code);
    lastSpan = span;
    lastQuote = quote;
    putPosition(position);
    if (quote != Quote::Nothing) {
      std::string text = quotation(span, quote);
      words.text(text);
    }
  }

  void putPosition(Position &position) {
    const bool goesOn =
        position.file == last.file && position.line >= last.line;
    uint64_t code =
        goesOn ? FirstLineStep + (position.line - last.line) : 0U + InOtherFile;
    places.number(code);
    if (!goesOn) {
      uint32_t file = numbering.indexOfFile(position.file);
      places.number(file);
      places.number(position.line);
    }
    places.number(position.column);
    last = std::move(position);
  }

  /// Only what may be an object is ever quoted.
  void spelling(Argument &argument) override {
    const Expr &value = program[argument.value];
    const bool isLiteral = value.op == Op::VariableAddress &&
                           program[value.cell()].isConstant &&
                           program[value.cell()].type.bits == 8;
    std::string text = isLiteral || argument.span == Span()
                           ? ""
                           : program.source().text(argument.span);
    words.text(text);
  }

  Program &program;
  Numbering &numbering;
  llvm::DenseMap<CellId, size_t> locals;
  CellId lastCell;
  Span lastSpan;
  Quote lastQuote = Quote::Nothing;
  Position last;
};

/// A writing archive changes nothing.
template <class Value>
Code encodeValue(const Value &value, Program &program, Numbering &numbering) {
  Code code;
  Encoder(code, program, numbering).describe(const_cast<Value &>(value));
  return code;
}

} // namespace

uint32_t Numbering::indexOfFile(const std::string &path) {
  const auto [entry, isNew] = fileIndices.try_emplace(path, files.size());
  if (isNew)
    files.push_back(path);
  return entry->second;
}

Code encode(const Function &function, Program &program, Numbering &numbering) {
  return encodeValue(function, program, numbering);
}

Code encode(const Definition &definition, Program &program,
            Numbering &numbering) {
  return encodeValue(definition, program, numbering);
}

Code encode(const Image &image, Program &program, Numbering &numbering) {
  return encodeValue(image, program, numbering);
}

} // namespace pathverify
