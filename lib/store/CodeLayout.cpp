// Records are taken apart by structured bindings, so that a new member does not
// compile until it is stored.
#include "store/CodeLayout.h"

#include "store/Tables.h"

namespace pathverify {

constexpr Binding::Effect Effects[] = {Binding::Emits, Binding::Borrows,
                                       Binding::Takes, Binding::Links,
                                       Binding::Hides};
constexpr Binding::Place Places[] = {Binding::NoObject, Binding::Passed,
                                     Binding::Returned, Binding::Written,
                                     Binding::Owner};
constexpr Assume::Wording Wordings[] = {
    Assume::Silent,    Assume::IsTrue,       Assume::IsFalse,
    Assume::TakesCase, Assume::TakesDefault, Assume::TakesNoEnumerator};

/// An empty action of each kind, in the order of their codes.
static llvm::ArrayRef<Node::Action> blankActions() {
  static const Node::Action All[] = {Skip(), Assign(),    Assume(), Overwrite(),
                                     Call(), EndScope(),  Throw(),  Catch(),
                                     Exit(), Unmodelled()};
  static_assert(std::size(All) == std::variant_size_v<Node::Action>);
  return All;
}

bool hasOperands(Op op) {
  return !llvm::is_contained({Op::Constant, Op::VariableAddress,
                              Op::FunctionAddress, Op::Argument, Op::Result},
                             op);
}

void CodeLayout::functions(std::vector<FunctionId> &ids) {
  operations.list(ids, [&](FunctionId &id) {
    function(id);
    require(id);
  });
}

/// Most edges lead to the next node, so the distance is stored.
void CodeLayout::edge(NodeId &to) {
  bool exists = static_cast<bool>(to);
  int64_t distance = exists ? to.index - currentNode : 0;
  // Zero stands for no edge.
  distance += exists && distance >= 0 ? 1 : 0;
  operations.number(distance);
  if (!operations.isReading() || distance == 0)
    return;
  distance -= distance > 0 ? 1 : 0;
  if (distance < -currentNode || distance >= nodeCount - currentNode)
    operations.fail();
  else
    to = NodeId(currentNode + distance);
}

void CodeLayout::describe(Assign &assign) {
  auto &[address, value, written, replaces, order] = assign;
  cell(written);
  expr(address);
  expr(value, written);
  bool isAtomic = replaces || order;
  operations.flags({&isAtomic});
  if (isAtomic) {
    expr(replaces);
    expr(order);
  }
  require(address, value, written);
}

void CodeLayout::describe(Assume &assume) {
  auto &[condition, holds, wording] = assume;
  expr(condition);
  operations.flags({&holds});
  operations.choice(wording, Wordings);
  require(condition);
}

void CodeLayout::describe(Overwrite &overwrite) {
  auto &[address, bytes, source, zeros, isPartial, length] = overwrite;
  expr(address);
  operations.number(bytes);
  expr(source);
  operations.flags({&zeros, &isPartial});
  if (version >= 2 && isPartial)
    expr(length);
  require(address);
}

void CodeLayout::describe(Argument &argument) {
  [[maybe_unused]] auto &[value, pointeeBytes, writable, variadic,
                          holdsPointers, isRecord, written, declared] =
      argument;
  expr(value);
  operations.number(pointeeBytes);
  bool isDeclared = static_cast<bool>(declared.inner);
  operations.flags(
      {&writable, &variadic, &holdsPointers, &isDeclared, &isRecord});
  if (isDeclared) {
    cell(declared.inner);
    cell(declared.outer);
    require(declared.inner, declared.outer);
  }
  spelling(argument);
  require(value);
}

void CodeLayout::describe(Call &call) {
  auto &[callee, pointer, dynamicType, receiver, candidates, candidatesComplete,
         namedAs, callbacks, arguments, result, isMacro, isForRoots, mutedFor,
         onThrow, hasHandler, onJump] = call;
  bool isIndirect = pointer || dynamicType;
  bool hasRareParts = !callbacks.empty() || !mutedFor.empty() || onJump;
  function(callee);
  operations.flags({&isIndirect, &hasRareParts, &candidatesComplete, &isMacro,
                    &hasHandler, &isForRoots});
  operations.list(arguments, [&](Argument &each) { describe(each); });
  cell(result);
  edge(onThrow);
  if (isIndirect) {
    expr(pointer);
    expr(dynamicType);
    operations.number(receiver);
    functions(candidates);
    function(namedAs);
  }
  if (hasRareParts) {
    functions(callbacks);
    operations.list(mutedFor, [&](ProtocolId &protocol) {
      EventId none;
      event(protocol, none);
    });
    edge(onJump);
  }
}

void CodeLayout::describe(EndScope &end) {
  auto &[variable] = end;
  cell(variable);
  require(variable);
}

void CodeLayout::describe(Throw &raise) {
  auto &[thrown, byLibrary, hasHandler] = raise;
  type(thrown);
  operations.flags({&byLibrary, &hasHandler});
}

void CodeLayout::describe(Catch &handler) {
  auto &[caught, earlier, passesOn, hasHandler] = handler;
  type(caught);
  operations.list(earlier, [&](TypeId &each) { type(each); });
  operations.flags({&passesOn, &hasHandler});
}

void CodeLayout::describe(Exit &exit) {
  auto &[byException] = exit;
  operations.flags({&byException});
}

void CodeLayout::describe(Unmodelled &unmodelled) {
  auto &[what] = unmodelled;
  words.text(what);
}

void CodeLayout::describe(Node &node) {
  auto &[action, source, successors] = node;
  const llvm::ArrayRef<Node::Action> blanks = blankActions();
  size_t kind = llvm::find_if(blanks,
                              [&](const Node::Action &blank) {
                                return blank.index() == node.action.index();
                              }) -
                blanks.begin();
  operations.number(kind);
  if (kind >= blanks.size())
    return operations.fail();
  if (operations.isReading())
    action = blanks[kind];
  std::visit([&](auto &part) { describe(part); }, action);
  span(source, node.as<Assume>()   ? Quote::Whole
               : node.as<Assign>() ? Quote::AssignedPart
                                   : Quote::Nothing);
  operations.list(successors, [&](NodeId &next) {
    edge(next);
    require(next);
  });
  ++currentNode;
}

void CodeLayout::describe(Body &body) {
  auto &[nodes, parameters, result, endedFields] = body;
  operations.list(parameters, [&](CellId &parameter) {
    cell(parameter);
    require(parameter);
  });
  cell(result);
  if (version >= 2)
    operations.list(endedFields, [&](CellId &field) {
      cell(field);
      require(field);
    });
  operations.list(nodes, [&](Node &node) {
    nodeCount = std::ssize(body.nodes);
    describe(node);
  });
  require(!nodes.empty());
}

void CodeLayout::describe(Definition &definition) {
  describe(definition.body);
  auto &[callees, mentions, throws] = definition.hidden;
  functions(callees);
  functions(mentions);
  operations.flags({&throws});
}

void CodeLayout::describe(Binding &binding) {
  auto &[protocol, effect, emitted, place, object, outputType, condition,
         assumed, ignored, times, task, argument, isPromise, isForRoots] =
      binding;
  event(protocol, emitted);
  operations.choice(effect, Effects);
  operations.choice(place, Places);
  pathverify::describe(operations, outputType);
  for (ExprId *part :
       {&object, &condition, &assumed, &ignored, &times, &task, &argument})
    expr(*part);
  if (version >= 2)
    operations.flags({&isPromise, &isForRoots});
}

void CodeLayout::describe(Function &function) {
  span(function.span, Quote::Nothing);
  operations.list(function.bindings, [&](Binding &each) { describe(each); });
  operations.list(function.operations, [&](Binding &each) { describe(each); });
  this->function(function.invocation);
  if (version < 2)
    return;
  operations.list(function.promises, [&](Binding &each) { describe(each); });
  constexpr Role Results[] = {Role::None,         Role::ReturnsStatus,
                              Role::ReturnsError, Role::ReturnsFailure,
                              Role::ReturnsNull,  Role::ReturnsCount};
  operations.choice(function.returns, Results);
  operations.list(function.thrown, [&](TypeId &each) { type(each); });
  auto model = static_cast<size_t>(function.model);
  operations.number(model);
  if (model > ModelSpellings.size())
    operations.fail();
  else if (operations.isReading())
    function.model = static_cast<Model>(model);
}

void CodeLayout::describe(Image &image) {
  expr(image.filling);
  int64_t previous = 0;
  operations.list(image.scalars, [&](Image::Scalar &scalar) {
    auto step = static_cast<uint32_t>(scalar.offset - previous);
    operations.number(step);
    previous += step;
    if (operations.isReading())
      scalar.offset = previous;
    expr(scalar.value, scalar.cell);
    require(scalar.value);
  });
}

} // namespace pathverify
