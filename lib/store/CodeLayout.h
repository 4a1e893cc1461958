// The layout of bodies, bindings and images, which the encoder and the decoder
// share. They differ only in what they make of an id.
#pragma once

#include "store/Archive.h"
#include "store/Code.h"
#include "store/Format.h"

namespace pathverify {

/// What an expression begins with. An operation is its place in `StoredOps`,
/// counted from `FirstOp`.
enum ExprCode : uint8_t { NoExpr, VariableRead, TypeMarkConstant, FirstOp = 8 };
constexpr Op StoredOps[] = {Op::Constant,
                            Op::Unknown,
                            Op::VariableAddress,
                            Op::FunctionAddress,
                            Op::Argument,
                            Op::Result,
                            Op::Load,
                            Op::WithTraits,
                            Op::Convert,
                            Op::Add,
                            Op::Subtract,
                            Op::Multiply,
                            Op::Divide,
                            Op::Remainder,
                            Op::And,
                            Op::Or,
                            Op::Xor,
                            Op::ShiftLeft,
                            Op::ShiftRight,
                            Op::Equal,
                            Op::Less,
                            Op::Opaque};
/// Whether the operation may have a `left` and a `right`.
bool hasOperands(Op op);

/// What a cell begins with. From `FirstIndexed` on, locals and the entries of
/// the file's table alternate.
enum CellCode : uint8_t {
  NoCell,
  SameCell,
  NewLocal,
  PointeeCell,
  FirstIndexed
};

/// What a span's position begins with.
enum PlaceCode : uint8_t { NoPlace, SamePlace, InOtherFile, FirstLineStep };

class CodeLayout {
public:
  virtual ~CodeLayout() = default;

  void describe(Function &function);
  void describe(Body &body);
  void describe(Definition &definition);
  void describe(Image &image);

protected:
  /// How much of a span's text is kept: no more than a message can quote.
  enum class Quote : uint8_t { Nothing, Whole, AssignedPart };

  CodeLayout(Archive operations, Archive places, Archive words)
      : operations(operations), places(places), words(words) {}

  /// `into` is the cell that the value is written to or compared with.
  virtual void expr(ExprId &id, CellId into = {}) = 0;
  virtual void cell(CellId &id) = 0;
  virtual void function(FunctionId &id) = 0;
  virtual void type(TypeId &id) = 0;
  virtual void event(ProtocolId &protocol, EventId &event) = 0;
  virtual void span(Span &span, Quote quote) = 0;
  /// Has a text but no position.
  virtual void spelling(Argument &argument) = 0;

  Archive operations, places, words;
  unsigned version = FormatVersion;

private:
  void describe(Binding &binding);
  void describe(Node &node);
  void describe(Skip &) {}
  void describe(Assign &assign);
  void describe(Assume &assume);
  void describe(Overwrite &overwrite);
  void describe(Argument &argument);
  void describe(Call &call);
  void describe(EndScope &end);
  void describe(Throw &raise);
  void describe(Catch &handler);
  void describe(Exit &exit);
  void describe(Unmodelled &unmodelled);
  void functions(std::vector<FunctionId> &ids);
  void edge(NodeId &to);
  /// Fails if a part that the engine relies on is missing.
  template <class... Ids> void require(Ids... ids) {
    if (!(static_cast<bool>(ids) && ...))
      operations.fail();
  }

  int64_t currentNode = 0, nodeCount = 0;
};

} // namespace pathverify
