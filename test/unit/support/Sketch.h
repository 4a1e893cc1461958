// Programs built by hand, for testing the core without Clang.
#pragma once

#include "model/Program.h"
#include "rules/LoadRules.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace pathverify {

inline RuleSet rulesFrom(const std::string &text) {
  llvm::vfs::InMemoryFileSystem files;
  return llvm::cantFail(loadRules(
      {.inlineRules = {{"disable stdio, fd, mutex, lock_order;" + text,
                        {"rules", 1, 1}}}},
      files));
}

/// The line of a node is its number. Nodes are added to the function that was
/// defined last, each after `tail`.
class Sketch : public ProgramSource {
public:
  explicit Sketch(const std::string &ruleText) : rules(rulesFrom(ruleText)) {}

  /// A function without a body that is an event of the first property.
  FunctionId event(const std::string &name, bool takesObject = false) {
    const auto &events = rules.protocols.front().events;
    Binding binding{.protocol = ProtocolId(0)};
    binding.event = EventId(
        llvm::find_if(events, [&](const Event &e) { return e.name == name; }) -
        events.begin());
    if (takesObject) {
      binding.place = Binding::Passed;
      binding.object = program.intern({Op::Argument, ScalarType::pointer()});
    }
    return program.add(Function{.name = name, .bindings = {binding}});
  }
  FunctionId declare(const std::string &name) {
    return program.add(Function{.name = name});
  }
  FunctionId define(const std::string &name) {
    current = program.add(Function{.name = name, .hasBody = true});
    tail = {};
    add(Skip{});
    return current;
  }
  FunctionId defineRoot(const std::string &name, Root::Kind kind) {
    program.roots.push_back({define(name), kind});
    return current;
  }

  CellId local(const std::string &name, ScalarType type) {
    return program.add(
        Cell{.name = name, .type = type, .owner = current, .inMemory = false});
  }
  CellId parameter(const std::string &name, ScalarType type) {
    return bodies[current].parameters.emplace_back(local(name, type));
  }
  ExprId addressOf(CellId cell) {
    return program.intern(
        {Op::VariableAddress, ScalarType::pointer(), {}, {}, cell.index});
  }
  ExprId read(CellId cell) {
    return program.intern(
        {Op::Load, program[cell].type, addressOf(cell), {}, cell.index});
  }
  ExprId number(int64_t value) {
    return program.intern({Op::Constant, ScalarType::integer(), {}, {}, value});
  }
  ExprId less(ExprId left, ExprId right) {
    return program.intern({Op::Less, ScalarType::boolean(), left, right});
  }
  ExprId sum(ExprId left, ExprId right) {
    return program.intern({Op::Add, ScalarType::integer(), left, right});
  }
  ExprId anything() {
    return program.intern({Op::Unknown, ScalarType::boolean()});
  }

  NodeId add(Node::Action action) {
    std::vector<Node> &nodes = bodies[current].nodes;
    const NodeId id(nodes.size());
    nodes.push_back({std::move(action), {id.index + 1, id.index + 1}});
    if (tail)
      link(tail, id);
    return tail = id;
  }
  void link(NodeId from, NodeId to) {
    bodies[current].nodes[from.index].successors.push_back(to);
  }
  NodeId call(FunctionId callee, ExprId argument = {}) {
    Call call{.callee = callee};
    if (argument)
      call.arguments.push_back({argument});
    return add(std::move(call));
  }
  NodeId set(CellId cell, ExprId value) {
    return add(Assign{addressOf(cell), value, cell});
  }
  /// Returns the fork.
  NodeId when(ExprId condition, llvm::function_ref<void()> then) {
    const NodeId fork = add(Skip{});
    add(Assume{condition, true, Assume::IsTrue});
    then();
    const NodeId end = std::exchange(tail, fork);
    add(Assume{condition, false, Assume::IsFalse});
    const NodeId join = add(Skip{});
    if (end)
      link(end, join);
    return fork;
  }
  /// Returns the head.
  NodeId loop(ExprId condition, llvm::function_ref<void()> turn) {
    const NodeId head = add(Skip{});
    add(Assume{condition, true, Assume::IsTrue});
    turn();
    link(std::exchange(tail, head), head);
    add(Assume{condition, false, Assume::IsFalse});
    return head;
  }
  NodeId leave() {
    add(Exit{});
    return std::exchange(tail, {});
  }

  Outline outline(FunctionId function) override {
    Outline found;
    for (const Node &node : bodies[function].nodes)
      if (const auto *call = node.as<Call>())
        found.callees.push_back(call->callee);
    return found;
  }
  Body body(FunctionId function) override { return bodies[function]; }
  ExprId initialValue(CellId, int64_t, ScalarType) override { return {}; }
  Dispatch dispatch(FunctionId, TypeId) override { return {}; }
  bool catches(TypeId handler, TypeId thrown) override {
    return handler == thrown;
  }
  Position position(Span span) override {
    return {"sketch", span.begin - 1, 1};
  }
  std::string text(Span) override { return "text"; }
  std::string signature(FunctionId) override { return ""; }

  RuleSet rules;
  Program program{*this};
  NodeId tail;

private:
  FunctionId current;
  std::map<FunctionId, Body> bodies;
};

} // namespace pathverify
