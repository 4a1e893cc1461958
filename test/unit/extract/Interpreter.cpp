#include "extract/Interpreter.h"

#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>
#include <map>

namespace pathverify {
namespace {

/// Each object has this much room, and a function's address is negative.
constexpr int64_t ObjectSpacing = 1 << 20;
constexpr int64_t UnknownValue = 77;
constexpr unsigned MaxSteps = 100'000;

int64_t sizeOf(ScalarType type) { return (type.bits + 7) / 8; }

int64_t apply(Op op, int64_t a, int64_t b, bool isSigned) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  const auto either = [&](int64_t ifSigned, uint64_t ifUnsigned) {
    return isSigned ? ifSigned : static_cast<int64_t>(ifUnsigned);
  };
  switch (op) {
  case Op::Add:
    return static_cast<int64_t>(x + y);
  case Op::Subtract:
    return static_cast<int64_t>(x - y);
  case Op::Multiply:
    return static_cast<int64_t>(x * y);
  case Op::Divide:
    return either(a / b, x / y);
  case Op::Remainder:
    return either(a % b, x % y);
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::ShiftLeft:
    return static_cast<int64_t>(x << y);
  case Op::ShiftRight:
    return either(a >> y, x >> y);
  case Op::Equal:
    return a == b ? 1 : 0;
  default:
    return either(a < b ? 1 : 0, x < y ? 1 : 0);
  }
}

class Interpreter {
public:
  explicit Interpreter(Program &program) : program(program) {}

  std::string run() {
    if (invoke(rootNamed(program, "main"), {}) == Throws)
      notes.emplace_back("uncaught");
    return llvm::join(notes, " ");
  }

private:
  enum Outcome : uint8_t { Returns, Throws, Jumps, Halts };
  using Addresses = std::map<CellId, int64_t>;

  int64_t allocate() { return lastObject += ObjectSpacing; }

  int64_t addressOf(CellId variable) {
    const bool isGlobal = program[variable].kind == Cell::Global;
    int64_t &address = (isGlobal ? globals : frames.back())[variable];
    if (address == 0)
      address = allocate();
    if (isGlobal)
      globalAt[address] = variable;
    return address;
  }

  int64_t read(int64_t address, ScalarType type) {
    const auto global = globalAt.find(address - (address % ObjectSpacing));
    if (!memory.contains(address) && global != globalAt.end())
      if (const ExprId initial = program.source().initialValue(
              global->second, address % ObjectSpacing, type))
        return type.wrap(evaluate(initial));
    if (!memory.contains(address))
      return type.wrap(UnknownValue);
    uint64_t value = 0;
    for (int64_t byte = sizeOf(type); byte-- > 0;)
      value = (value << 8U) | memory[address + byte];
    return type.wrap(static_cast<int64_t>(value));
  }

  void write(int64_t address, ScalarType type, int64_t value) {
    for (int64_t byte = 0; byte < sizeOf(type); ++byte)
      memory[address + byte] = static_cast<uint64_t>(value) >> (8 * byte);
  }

  void write(CellId variable, int64_t value) {
    write(addressOf(variable), program[variable].type, value);
  }

  int64_t evaluate(ExprId id) {
    const Expr &expr = program[id];
    switch (expr.op) {
    case Op::Constant:
      return expr.value;
    case Op::Unknown:
      return expr.type.wrap(UnknownValue);
    case Op::VariableAddress:
      return addressOf(expr.cell());
    case Op::FunctionAddress:
      return ~expr.value;
    case Op::Load:
      return read(evaluate(expr.left), expr.type);
    case Op::Opaque:
      return expr.type.wrap(evaluate(expr.left) + (ObjectSpacing / 2));
    case Op::WithTraits:
    case Op::Convert:
      return expr.type.wrap(evaluate(expr.left));
    default:
      return expr.type.wrap(apply(expr.op, evaluate(expr.left),
                                  evaluate(expr.right),
                                  program[expr.left].type.isSigned));
    }
  }

  bool passes(const Node &node) {
    if (const auto *assume = node.as<Assume>())
      return (evaluate(assume->condition) != 0) == assume->holds;
    const auto *handler = node.as<Catch>();
    const auto matches = [&](TypeId type) {
      return program.source().catches(type, exception);
    };
    return !handler || (llvm::none_of(handler->earlier, matches) &&
                        (!handler->type || matches(handler->type)));
  }

  void overwrite(const Overwrite &change) {
    constexpr ScalarType Byte{8, false, false};
    const int64_t target = evaluate(change.address);
    const int64_t source = change.source ? evaluate(change.source) : 0;
    const int64_t filling = change.zeros ? 0 : UnknownValue;
    for (int64_t byte = 0; std::cmp_less(byte, change.bytes); ++byte)
      write(target + byte, Byte, source ? read(source + byte, Byte) : filling);
  }

  Outcome call(FunctionId caller, const Call &call) {
    if (call.isForRoots)
      return {};
    std::vector<int64_t> arguments;
    arguments.reserve(call.arguments.size());
    for (const Argument &argument : call.arguments)
      arguments.push_back(evaluate(argument.value));
    FunctionId callee =
        call.pointer ? FunctionId(~evaluate(call.pointer)) : call.callee;
    if (call.dynamicType) {
      const Dispatch target =
          program.source().dispatch(callee, TypeId(evaluate(call.dynamicType)));
      callee = target.function;
      arguments[call.receiver] += target.receiverOffset;
    }
    if (!callee)
      return halt("lost");
    if (!call.pointer || call.candidatesComplete) {
      EXPECT_TRUE(llvm::is_contained(program.outline(caller).callees, callee))
          << program[caller].name << " calls " << program[callee].name;
    }
    const Outcome outcome = invoke(callee, arguments);
    if (outcome == Returns && call.result && !call.isMacro)
      write(call.result, result);
    return outcome;
  }

  Outcome halt(std::string reason) {
    notes.push_back(std::move(reason));
    return Halts;
  }

  Outcome invoke(FunctionId id, const std::vector<int64_t> &arguments) {
    const Function &function = program[id];
    if (function.name == "note")
      notes.push_back(std::to_string(arguments[0]));
    if (!function.hasBody) {
      result = function.role == Role::Allocates ? allocate() + 64 : 0;
      return function.role == Role::Jumps ? Jumps : Returns;
    }
    const Body &body = program.body(id);
    frames.emplace_back();
    for (const auto [parameter, value] : llvm::zip(body.parameters, arguments))
      write(parameter, value);
    const Outcome outcome = execute(id, body);
    if (body.result)
      result = read(addressOf(body.result), program[body.result].type);
    frames.pop_back();
    return outcome;
  }

  Outcome execute(FunctionId id, const Body &body) {
    Outcome abrupt = Throws;
    for (NodeId at = Body::entry(); ++steps < MaxSteps;) {
      const Node &node = body[at];
      llvm::SmallVector<NodeId, 2> next = node.successors;
      if (const auto *assign = node.as<Assign>()) {
        write(evaluate(assign->address), program[assign->value].type,
              evaluate(assign->value));
      } else if (const auto *change = node.as<Overwrite>()) {
        overwrite(*change);
      } else if (const auto *thrown = node.as<Throw>()) {
        exception = thrown->type ? thrown->type : exception;
      } else if (const auto *exit = node.as<Exit>()) {
        return exit->byException ? abrupt : Returns;
      } else if (node.as<Unmodelled>()) {
        return halt("unmodelled");
      } else if (const auto *invocation = node.as<Call>()) {
        const Outcome outcome = call(id, *invocation);
        if (outcome == Halts || (outcome == Jumps && !invocation->onJump))
          return outcome;
        if (outcome != Returns) {
          abrupt = outcome;
          next = {outcome == Throws ? invocation->onThrow : invocation->onJump};
        }
      }
      const auto *taken = llvm::find_if(
          next, [&](NodeId one) { return one && passes(body[one]); });
      if (taken == next.end())
        return halt("halts");
      at = *taken;
    }
    return halt("loops");
  }

  Program &program;
  std::map<int64_t, uint8_t> memory;
  Addresses globals;
  std::map<int64_t, CellId> globalAt;
  std::vector<Addresses> frames;
  int64_t lastObject = 0, result = 0;
  TypeId exception;
  unsigned steps = 0;
  Lines notes;
};

} // namespace

std::string run(const Source &source) {
  std::string notes;
  parse(source, [&](Program &program) { notes = Interpreter(program).run(); });
  return notes;
}

} // namespace pathverify
