// Grows the graph of one function, a node at a time.
#pragma once

#include "extract/ExprBuilder.h"
#include "llvm/ADT/ArrayRef.h"

namespace pathverify {

/// A value that is needed after more nodes have been added.
struct Held {
  ExprId value;
  /// Where it can be saved, should one of those nodes change it.
  NodeId savePoint;
};

/// One arm of a branch.
struct Arm {
  NodeId target;
  Assume::Wording wording = Assume::Silent;
  Span span;
};

/// New nodes follow the cursor. Without a cursor they are unreachable, until
/// a label is entered; `finish` drops those that stay so.
class GraphBuilder {
public:
  static constexpr size_t MaxNodes = 400'000;

  GraphBuilder(Program &program, ExprBuilder &exprs, FunctionId function);

  NodeId add(Node::Action action, Span span = {});
  void insertAfter(NodeId node, Node::Action action, Span span = {});
  /// A place to jump to, before or after it is entered.
  NodeId label();
  void enter(NodeId label);
  void jump(NodeId label);
  /// Goes on both at `label` and at the cursor.
  void fork(NodeId label);
  void branch(ExprId value, const Arm &ifTrue, const Arm &ifFalse);
  /// Lets only the runs go on in which `value` is not zero.
  void require(ExprId value);

  NodeId cursor() const { return last; }
  void moveTo(NodeId node) { last = node; }
  void stop() { last = {}; }
  bool isFull() const { return nodes.size() > MaxNodes; }
  llvm::MutableArrayRef<Node> all() { return nodes; }

  CellId temporary(ScalarType type);
  Assign assignment(CellId variable, ExprId value);
  void assign(CellId variable, ExprId value, Span span = {});
  /// `value` as it is now, read from a new temporary.
  ExprId save(ExprId value);
  /// The same, but with no temporary if nothing can change `value`.
  ExprId pin(ExprId value);
  Held hold(ExprId value);
  ExprId release(const Held &held);
  /// The load happens here, even if no node comes to need its value.
  void noteRead(ExprId load, Span span);

  /// Also finds out which of `scalars` need not be in memory.
  std::vector<Node> finish(llvm::ArrayRef<CellId> scalars);

private:
  struct Read {
    ExprId load;
    Span span;
    NodeId after;
    /// The first node that can use it.
    size_t firstUser;
  };

  void link(NodeId to);
  void addUnusedReads();
  bool isStable(ExprId value) const;

  Program &program;
  ExprBuilder &exprs;
  FunctionId function;
  std::vector<Node> nodes;
  NodeId last;
  std::vector<Read> reads;
};

} // namespace pathverify
