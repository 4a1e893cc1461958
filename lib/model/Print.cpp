#include "model/Print.h"

#include <fmt/format.h>

namespace pathverify {

static const char *symbolOf(Op op) {
  switch (op) {
  case Op::Add:
    return "+";
  case Op::Subtract:
    return "-";
  case Op::Multiply:
    return "*";
  case Op::Divide:
    return "/";
  case Op::Remainder:
    return "%";
  case Op::And:
    return "&";
  case Op::Or:
    return "|";
  case Op::Xor:
    return "^";
  case Op::ShiftLeft:
    return "<<";
  case Op::ShiftRight:
    return ">>";
  case Op::Equal:
    return "==";
  default:
    return "<";
  }
}

static std::string nameOf(ScalarType type) {
  return type.isPointer
             ? "ptr"
             : fmt::format("{}{}", type.isSigned ? 'i' : 'u', type.bits);
}

namespace {

struct Printer {
  Program &program;

  std::string name(CellId cell) const {
    return program[cell].isTemporary ? fmt::format("%{}", cell.index)
                                     : program[cell].name;
  }

  std::string contents(ExprId address) const {
    const Expr &expr = program[address];
    return expr.op == Op::VariableAddress ? name(expr.cell())
                                          : "[" + text(address) + "]";
  }

  std::string operand(ExprId id) const {
    const Expr &expr = program[id];
    return expr.right && expr.op != Op::Opaque ? "(" + text(id) + ")"
                                               : text(id);
  }

  std::string text(ExprId id) const {
    const Expr &expr = program[id];
    switch (expr.op) {
    case Op::Constant:
      return std::to_string(expr.value);
    case Op::Unknown:
      return "?";
    case Op::VariableAddress:
      return "&" + name(expr.cell());
    case Op::FunctionAddress:
      return "&" + program[expr.function()].name;
    case Op::Argument:
      return fmt::format("argument{}", expr.value);
    case Op::Result:
      return "result";
    case Op::Load:
      return contents(expr.left);
    case Op::WithTraits:
      return fmt::format("traits{}({})", expr.value, text(expr.left));
    case Op::Convert:
      return fmt::format("{}({})", nameOf(expr.type), text(expr.left));
    case Op::Opaque:
      return fmt::format("opaque{}({}{})", expr.value, text(expr.left),
                         expr.right ? ", " + text(expr.right) : "");
    default:
      return fmt::format("{} {} {}", operand(expr.left), symbolOf(expr.op),
                         operand(expr.right));
    }
  }

  std::string operator()(const Skip & /*skip*/) const { return "skip"; }
  std::string operator()(const Assign &assign) const {
    return contents(assign.address) + " = " + text(assign.value);
  }
  std::string operator()(const Assume &assume) const {
    return (assume.holds ? "assume " : "assume not ") + text(assume.condition);
  }
  std::string operator()(const Overwrite &write) const {
    const char *filling = write.zeros ? "zeros" : "?";
    return fmt::format("overwrite {} bytes at {} with {}", write.bytes,
                       text(write.address),
                       write.source ? text(write.source) : filling);
  }
  std::string operator()(const Call &call) const {
    std::vector<std::string> arguments;
    arguments.reserve(call.arguments.size());
    for (const Argument &argument : call.arguments)
      arguments.push_back(text(argument.value));
    return fmt::format(
        "{}{}{}{}({})", call.result ? name(call.result) + " = " : "",
        call.isMacro ? "macro " : "", call.dynamicType ? "virtual " : "",
        call.callee ? program[call.callee].name
                    : "(*" + text(call.pointer) + ")",
        fmt::join(arguments, ", "));
  }
  std::string operator()(const EndScope &end) const {
    return "end " + name(end.variable);
  }
  std::string operator()(const Throw &thrown) const {
    return thrown.type ? fmt::format("throw type{}", thrown.type.index)
                       : "rethrow";
  }
  std::string operator()(const Catch &handler) const {
    if (handler.type)
      return fmt::format("catch type{}", handler.type.index);
    return handler.passesOn ? "catch nothing" : "catch all";
  }
  std::string operator()(const Exit &exit) const {
    return exit.byException ? "exit by exception" : "exit";
  }
  std::string operator()(const Unmodelled &unmodelled) const {
    return "unmodelled " + unmodelled.what;
  }
};

} // namespace

std::string print(Program &program, ExprId expr) {
  return Printer{program}.text(expr);
}

std::string print(Program &program, const Node::Action &action) {
  return std::visit(Printer{program}, action);
}

std::string print(Program &program, const Body &body) {
  std::string text;
  size_t number = 0;
  for (const Node &node : body.nodes) {
    text += fmt::format("{}: {}", number++, print(program, node.action));
    for (const NodeId next : node.successors)
      text += fmt::format(" -> {}", next.index);
    const auto *call = node.as<Call>();
    if (call && call->onThrow)
      text += fmt::format(" throws to {}", call->onThrow.index);
    if (call && call->onJump)
      text += fmt::format(" jumps to {}", call->onJump.index);
    text += '\n';
  }
  return text;
}

} // namespace pathverify
