#include "inspect/Labels.h"

#include "transfer/Events.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

namespace pathverify {

constexpr size_t MaxCodeLength = 48;

/// Empty if the user has no name for the cell.
static std::string variableName(Program &program, CellId cell) {
  return program[cell].isTemporary || program[cell].kind == Cell::Pointee
             ? ""
             : program[cell].name;
}

void addTested(Program &program, const Node &node,
               std::set<std::string> &variables) {
  if (const auto *test = node.as<Assume>())
    program.walk(test->condition, [&](const Expr &expr) {
      if (expr.op == Op::Load)
        variables.insert(variableName(program, expr.cell()));
    });
  variables.erase("");
}

std::string describeConstraints(const std::set<std::string> &variables) {
  return fmt::format("the constraint{} for '{}'",
                     variables.size() == 1 ? "" : "s",
                     fmt::join(variables, "', '"));
}

static void addEvent(std::vector<std::string> &events, std::string name) {
  if (!llvm::is_contained(events, name))
    events.push_back(std::move(name));
}

static void addEventsInside(Analysis &analysis, FunctionId callee,
                            std::vector<std::string> &events) {
  if (callee && analysis.calls.isSearched(callee))
    for (const unsigned event : analysis.calls.reach(callee).events.set_bits())
      addEvent(events, analysis.property.events[event].name + "?");
}

static std::string nameOfEvent(Analysis &analysis, const Binding &binding,
                               bool isSureTarget) {
  const Protocol &protocol = analysis.rules[binding.protocol];
  const std::string &event = protocol.events[binding.event.index].name;
  return (protocol.isConstraint ? protocol.name + "." : "") + event +
         (binding.times                        ? "*"
          : binding.condition || !isSureTarget ? "?"
                                               : "");
}

std::vector<std::string> eventsAt(Analysis &analysis, const ExpandedCfg &cfg,
                                  Vertex vertex) {
  const auto *call = cfg.nodeOf(vertex).as<Call>();
  if (!call)
    return {};
  auto callees = calleesOf(*call);
  if (call->callee && !analysis.calls.isSearched(call->callee) &&
      analysis.program[call->callee].isNamedBy(analysis.propertyId))
    callees = {call->callee};
  std::vector<std::string> events;
  for (const FunctionId callee : callees) {
    for (const Binding *binding : bindingsAt(analysis, *call, callee))
      if (binding->effect == Binding::Emits)
        addEvent(events, nameOfEvent(analysis, *binding, callees.size() == 1));
    if (!cfg.hasCopy(vertex, callee))
      addEventsInside(analysis, callee, events);
  }
  if (!cfg.hasCopies(vertex))
    for (const FunctionId callback : call->callbacks)
      addEventsInside(analysis, callback, events);
  return events;
}

/// For a fork, the arm that says what is tested; else the vertex's own node.
static const Node &wordedNode(const ExpandedCfg &cfg, Vertex vertex) {
  const Node &node = cfg.nodeOf(vertex);
  if (node.as<Skip>())
    for (const NodeId next : node.successors)
      if (const Node &arm = cfg.nodeOf(cfg.beside(vertex, next));
          arm.span != Span() && (arm.as<Assume>() || arm.as<Catch>()))
        return arm;
  return node;
}

Position positionOf(Program &program, const ExpandedCfg &cfg, Vertex vertex) {
  // A fork that the source does not show stands by the code before it.
  constexpr unsigned MaxStepsBack = 32;
  Vertex at = vertex;
  for (unsigned back = 0; back < MaxStepsBack && at > ExpandedCfg::End;
       ++back, at = cfg.graph().predecessors(at).front())
    if (const Span span = wordedNode(cfg, at).span; span != Span())
      return program.source().position(span);
  return program.source().position(program[cfg.functionOf(vertex)].span);
}

static std::string shortened(std::string text) {
  if (text.size() <= MaxCodeLength)
    return text;
  size_t end = MaxCodeLength;
  const auto continuesCharacter = [](char byte) {
    return (byte & 0xC0) == 0x80;
  };
  while (end > 0 && continuesCharacter(text[end]))
    --end;
  return text.substr(0, end) + "...";
}

std::string codeOf(Program &program, const ExpandedCfg &cfg, Vertex vertex) {
  const Node &node = wordedNode(cfg, vertex);
  std::string text = shortened(program.source().text(node.span));
  if (node.as<Catch>())
    return "catch";
  if (const auto *test = node.as<Assume>())
    return test->wording == Assume::TakesCase ? "case " + text
                                              : "if (" + text + ")";
  // A destructor is called at a closing brace or a `return`.
  if (const auto *call = node.as<Call>();
      call && call->callee &&
      (text.empty() ||
       llvm::StringRef(program[call->callee].name).contains('~')))
    return shortened(program[call->callee].name) + "()";
  // An initialiser's span leaves out its variable.
  if (const auto *assign = node.as<Assign>();
      assign && llvm::none_of(std::array{"=", "++", "--"}, [&](auto sign) {
        return program.source().text(node.span).find(sign) != std::string::npos;
      }))
    if (const std::string name = variableName(program, assign->cell);
        !name.empty())
      return name + " = " + text;
  return node.as<Skip>() ? "branch" : text;
}

std::string labelOfEdge(const ExpandedCfg &cfg, Vertex from, Vertex to) {
  if (from <= ExpandedCfg::End || to <= ExpandedCfg::End ||
      cfg.graph().successors(from).size() < 2)
    return {};
  if (const auto *call = cfg.nodeOf(from).as<Call>())
    return call->onThrow && to == cfg.beside(from, call->onThrow) ? "throws"
                                                                  : "";
  if (const auto *handler = cfg.nodeOf(to).as<Catch>())
    return handler->passesOn ? "not caught" : "caught";
  const auto *test = cfg.nodeOf(to).as<Assume>();
  switch (test ? test->wording : Assume::Silent) {
  case Assume::IsTrue:
  case Assume::TakesCase:
    return "true";
  case Assume::IsFalse:
    return "false";
  case Assume::TakesDefault:
  case Assume::TakesNoEnumerator:
    return "default";
  case Assume::Silent:
    break;
  }
  return {};
}

} // namespace pathverify
