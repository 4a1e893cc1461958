#include "extract/GraphBuilder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace pathverify {

GraphBuilder::GraphBuilder(Program &program, ExprBuilder &exprs,
                           FunctionId function)
    : program(program), exprs(exprs), function(function), nodes(1),
      last(Body::entry()) {}

void GraphBuilder::link(NodeId to) {
  if (last)
    nodes[last.index].successors.push_back(to);
}

NodeId GraphBuilder::add(Node::Action action, Span span) {
  nodes.push_back({std::move(action), span, {}});
  enter(NodeId(nodes.size() - 1));
  return last;
}

void GraphBuilder::insertAfter(NodeId node, Node::Action action, Span span) {
  const NodeId inserted(nodes.size());
  nodes.push_back({std::move(action), span, nodes[node.index].successors});
  nodes[node.index].successors = {inserted};
  if (last == node)
    last = inserted;
}

NodeId GraphBuilder::label() {
  nodes.emplace_back();
  return NodeId(nodes.size() - 1);
}

void GraphBuilder::enter(NodeId label) {
  link(label);
  last = label;
}

void GraphBuilder::jump(NodeId label) {
  link(label);
  stop();
}

void GraphBuilder::fork(NodeId label) {
  add(Skip{});
  link(label);
  add(Skip{});
}

void GraphBuilder::branch(ExprId value, const Arm &ifTrue, const Arm &ifFalse) {
  const Truth test = exprs.test(value);
  if (const auto known = exprs.constantValue(test.condition)) {
    jump((*known != 0) == test.holds ? ifTrue.target : ifFalse.target);
    return;
  }
  const NodeId split = add(Skip{});
  add(Assume{test.condition, test.holds, ifTrue.wording}, ifTrue.span);
  jump(ifTrue.target);
  moveTo(split);
  add(Assume{test.condition, !test.holds, ifFalse.wording}, ifFalse.span);
  jump(ifFalse.target);
}

void GraphBuilder::require(ExprId value) {
  const Truth test = exprs.test(value);
  add(Assume{test.condition, test.holds});
}

CellId GraphBuilder::temporary(ScalarType type) {
  return program.add(Cell{.type = type,
                          .bytes = (type.bits + 7U) / 8U,
                          .owner = function,
                          .inMemory = false,
                          .isTemporary = true});
}

Assign GraphBuilder::assignment(CellId variable, ExprId value) {
  return {exprs.addressOf(variable),
          exprs.convert(value, program[variable].type), variable};
}

void GraphBuilder::assign(CellId variable, ExprId value, Span span) {
  add(assignment(variable, value), span);
}

ExprId GraphBuilder::save(ExprId value) {
  if (exprs.constantValue(value))
    return value;
  const CellId saved = temporary(exprs.typeOf(value));
  assign(saved, value);
  return exprs.read(saved);
}

// Until `finish`, what is not in memory is written once: temporaries,
// references and `this`.
bool GraphBuilder::isStable(ExprId value) const {
  bool stable = true;
  program.walk(value, [&](const Expr &expr) {
    if (expr.op == Op::Unknown ||
        (expr.op == Op::Load && program[expr.cell()].inMemory))
      stable = false;
  });
  return stable;
}

ExprId GraphBuilder::pin(ExprId value) {
  return isStable(value) ? value : save(value);
}

Held GraphBuilder::hold(ExprId value) {
  return {value, isStable(value) ? NodeId() : add(Skip{})};
}

ExprId GraphBuilder::release(const Held &held) {
  const auto isHarmless = [&](const Node &node) {
    const auto *assign = node.as<Assign>();
    return assign ? program[assign->cell].isTemporary
                  : node.as<Skip>() || node.as<Assume>();
  };
  if (!held.savePoint ||
      llvm::all_of(llvm::drop_begin(nodes, held.savePoint.index), isHarmless))
    return held.value;
  const CellId saved = temporary(exprs.typeOf(held.value));
  nodes[held.savePoint.index].action = assignment(saved, held.value);
  return exprs.read(saved);
}

void GraphBuilder::noteRead(ExprId load, Span span) {
  if (last)
    reads.push_back({load, span, last, nodes.size()});
}

/// Unlike `operandsOf`, only those that are evaluated whenever the node runs.
static void forEachOperand(const Node &node,
                           llvm::function_ref<void(ExprId)> visit) {
  if (const auto *assign = node.as<Assign>()) {
    llvm::for_each(std::array{assign->address, assign->value, assign->order},
                   visit);
  } else if (const auto *assume = node.as<Assume>()) {
    visit(assume->condition);
  } else if (const auto *bytes = node.as<Overwrite>()) {
    llvm::for_each(std::array{bytes->address, bytes->source}, visit);
  } else if (const auto *call = node.as<Call>()) {
    llvm::for_each(std::array{call->pointer, call->dynamicType}, visit);
    for (const Argument &argument : call->arguments)
      visit(argument.value);
  }
}

void GraphBuilder::addUnusedReads() {
  // Equal loads are one expression, so a node uses those since its last use.
  llvm::SmallDenseMap<const Expr *, Read *> open;
  auto next = reads.begin();
  for (size_t index = 0; index < nodes.size(); ++index) {
    for (; next != reads.end() && next->firstUser <= index; ++next)
      if (Read *earlier = std::exchange(open[&program[next->load]], &*next);
          earlier && earlier->firstUser == next->firstUser)
        earlier->load = {};
    if (!open.empty())
      forEachOperand(nodes[index], [&](ExprId operand) {
        program.walk(operand, [&](const Expr &part) {
          if (const auto used = open.find(&part); used != open.end()) {
            used->second->load = {};
            open.erase(used);
          }
        });
      });
  }
  for (const Read &read : llvm::reverse(reads))
    if (read.load)
      insertAfter(read.after,
                  assignment(temporary(exprs.typeOf(read.load)), read.load),
                  read.span);
}

/// How many edges lead to each node from reachable ones. The entry counts as
/// a join.
static std::vector<unsigned> countArrivals(llvm::ArrayRef<Node> nodes) {
  std::vector<unsigned> arrivals(nodes.size());
  arrivals.front() = 2;
  for (std::vector<NodeId> pending{Body::entry()}; !pending.empty();) {
    const Node &node = nodes[pending.back().index];
    pending.pop_back();
    for (const NodeId next : node.allSuccessors())
      if (arrivals[next.index]++ == 0)
        pending.push_back(next);
  }
  return arrivals;
}

/// Drops unreachable nodes, and each `Skip` that neither forks nor joins.
static std::vector<Node> compact(std::vector<Node> nodes) {
  const std::vector<unsigned> arrivals = countArrivals(nodes);
  std::vector<NodeId> renamed(nodes.size());
  std::vector<Node> kept;
  for (const auto [index, node] : llvm::enumerate(nodes)) {
    const bool isIdle =
        node.as<Skip>() && node.successors.size() == 1 && arrivals[index] == 1;
    if (arrivals[index] == 0 || isIdle)
      continue;
    renamed[index] = NodeId(kept.size());
    kept.push_back(std::move(node));
  }
  const auto rename = [&](NodeId &id) {
    if (!id)
      return;
    while (!renamed[id.index])
      id = nodes[id.index].successors.front();
    id = renamed[id.index];
  };
  for (Node &node : kept) {
    llvm::for_each(node.successors, rename);
    if (auto *call = std::get_if<Call>(&node.action)) {
      rename(call->onThrow);
      rename(call->onJump);
    }
  }
  return kept;
}

namespace {

/// Finds the variables whose address is used for more than to read or write
/// their own cell on the spot.
class AddressUses {
public:
  explicit AddressUses(const Program &program) : program(program) {}

  void scan(const Node &node) {
    if (const auto *assign = node.as<Assign>()) {
      access(assign->address, assign->cell);
      use(assign->value);
      use(assign->order);
    } else if (const auto *assume = node.as<Assume>()) {
      use(assume->condition);
    } else if (const auto *overwrite = node.as<Overwrite>()) {
      use(overwrite->address);
      use(overwrite->source);
      use(overwrite->length);
    } else if (const auto *call = node.as<Call>()) {
      use(call->pointer);
      use(call->dynamicType);
      for (const Argument &argument : call->arguments)
        use(argument.value);
    }
  }
  bool isTaken(CellId variable) const { return taken.contains(variable); }

private:
  void access(ExprId address, CellId cell) {
    const Expr &expr = program[address];
    if (expr.op != Op::VariableAddress || expr.cell() != cell)
      use(address);
  }
  void use(ExprId id) {
    if (!id || !seen.insert(id).second)
      return;
    const Expr &expr = program[id];
    if (expr.op == Op::VariableAddress)
      taken.insert(expr.cell());
    if (expr.op == Op::Load) {
      access(expr.left, expr.cell());
    } else {
      use(expr.left);
      use(expr.right);
    }
  }

  const Program &program;
  llvm::DenseSet<ExprId> seen;
  llvm::DenseSet<CellId> taken;
};

} // namespace

std::vector<Node> GraphBuilder::finish(llvm::ArrayRef<CellId> scalars) {
  if (isFull())
    return {{Skip{}, {}, {NodeId(1)}},
            {Unmodelled{"a function of this size"},
             program[function].span,
             {NodeId(2)}},
            {Exit{}, program[function].span, {}}};
  addUnusedReads();
  std::vector<Node> kept = compact(std::move(nodes));
  AddressUses uses(program);
  for (const Node &node : kept)
    uses.scan(node);
  for (const CellId scalar : scalars)
    program[scalar].inMemory = uses.isTaken(scalar);
  return kept;
}

} // namespace pathverify
