#include "store/CodeDigester.h"

#include "store/CodeLayout.h"
#include "store/Tables.h"

namespace pathverify {

/// The stored layout names every member of the model, so none is missed here.
class CodeDigester::Layout final : public CodeLayout {
public:
  template <class Value>
  static Digest digest(CodeDigester &digester, const Value &value) {
    std::string bytes;
    // A writing archive changes nothing.
    Layout(digester, bytes).describe(const_cast<Value &>(value));
    return digestOf(bytes);
  }

private:
  Layout(CodeDigester &digester, std::string &bytes)
      : CodeLayout(Archive::writing(bytes), Archive::writing(bytes),
                   Archive::writing(bytes)),
        digester(digester), bytes(bytes) {}

  void put(Digest digest) {
    bytes.append(reinterpret_cast<const char *>(&digest), sizeof digest);
  }
  void expr(ExprId &id, CellId /*into*/) override { put(digester.of(id)); }
  void cell(CellId &id) override { put(digester.of(id)); }
  void function(FunctionId &id) override { put(digester.of(id)); }
  void type(TypeId &id) override { put(id.index); }
  void event(ProtocolId &protocol, EventId &event) override {
    put(digestOf(protocol.index, event.index));
  }
  void span(Span &span, Quote /*quote*/) override {
    if (digester.listsSpans)
      return digester.named.spans.push_back(span);
    if (firstSpan == 0)
      firstSpan = span.begin;
    put(span.begin == 0 ? 0 : span.begin - firstSpan + 1);
  }
  void spelling(Argument &argument) override {
    span(argument.span, Quote::Whole);
  }

  CodeDigester &digester;
  std::string &bytes;
  uint32_t firstSpan = 0;
};

Digest digestOfCell(Cell cell) {
  std::string bytes;
  Archive archive = Archive::writing(bytes);
  describe(archive, cell);
  return digestOf(bytes);
}

Digest CodeDigester::ofOpaque(int64_t number) const {
  const auto found = program.opaqueNames.find(number);
  return found == program.opaqueNames.end() ? number : digestOf(found->second);
}

Digest CodeDigester::of(const Function &function) {
  std::string bytes;
  Archive archive = Archive::writing(bytes);
  describe(archive, const_cast<Function &>(function));
  return digestOf(bytes, Layout::digest(*this, function));
}

Digest CodeDigester::of(const Body &body) {
  return Layout::digest(*this, body);
}

Digest CodeDigester::of(const Image &image) {
  return Layout::digest(*this, image);
}

Digest CodeDigester::of(const Outline &outline) {
  const auto &[callees, mentions, throws] = outline;
  Digest all = digestOf(callees.size(), throws);
  for (const FunctionId function :
       llvm::concat<const FunctionId>(callees, mentions))
    all = digestOf(all, of(function));
  return all;
}

Digest CodeDigester::of(FunctionId function) {
  if (!function)
    return 0;
  named.functions.push_back(function);
  return names.nameOf(function);
}

Digest CodeDigester::of(CellId cell) {
  if (!cell)
    return 0;
  named.cells.push_back(cell);
  if (cell.index >= cells.size())
    cells.resize(cell.index + 1);
  Digest &known = cells[cell.index];
  if (known == 0) {
    const FunctionId owner = program[cell].owner;
    known = owner ? digestOf(digestOfCell(program[cell]), ++localCounts[owner])
                  : names.nameOf(cell);
  }
  return known;
}

Digest CodeDigester::of(ExprId expr) {
  if (!expr)
    return 0;
  if (const Digest known = exprs.lookup(expr))
    return known;
  const auto &[op, type, left, right, value] = program[expr];
  Digest operand = value;
  if (op == Op::VariableAddress || op == Op::Load)
    operand = of(CellId(value));
  else if (op == Op::FunctionAddress)
    operand = of(FunctionId(value));
  else if (op == Op::Opaque)
    operand = ofOpaque(value);
  const Digest first = of(left);
  const Digest whole = digestOf(static_cast<unsigned>(op), type.packed(),
                                operand, first, of(right));
  return exprs[expr] = whole;
}

CodeDigester::Named CodeDigester::takeNamed() {
  // An expression that is met again has to name its parts again.
  exprs.clear();
  return std::exchange(named, {});
}

} // namespace pathverify
