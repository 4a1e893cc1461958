#include "verdict/Holders.h"

#include "graph/Liveness.h"
#include "model/MemberNames.h"
#include <fmt/format.h>

namespace pathverify {

static CellId cellReadBy(Program &program, ExprId value) {
  const Expr &expr = program[program.unwrapped(value)];
  return expr.op == Op::Load ? expr.cell() : CellId();
}

bool mayDropHandle(Analysis &analysis, FunctionId function) {
  Program &program = analysis.program;
  CallGraph &calls = analysis.calls;
  const auto isEvent = [&](FunctionId callee) {
    return callee && !calls.isSearched(callee) &&
           calls.reach(callee).hasEvents();
  };
  if (!analysis.hasHandles || !calls.isSearched(function) ||
      llvm::none_of(program.outline(function).callees, isEvent))
    return false;
  const auto frees = [&](FunctionId callee) {
    return program[callee].role == Role::Frees;
  };
  const bool freesBlock =
      llvm::any_of(program.outline(function).callees, [&](FunctionId callee) {
        return frees(callee) ||
               (calls.isSearched(callee) && !program[callee].inSystemHeader &&
                llvm::any_of(program.outline(callee).callees, frees));
      });
  llvm::SmallDenseSet<CellId, 8> used;
  llvm::SmallDenseSet<CellId, 8> written;
  for (const Node &node : program.body(function).nodes)
    if (const auto *call = node.as<Call>(); call && isEvent(call->callee))
      for (const Binding &binding : program[call->callee].bindings)
        program.walk(binding.object, [&](const Expr &expr) {
          if (expr.op == Op::Argument &&
              binding.protocol == analysis.propertyId &&
              static_cast<size_t>(expr.value) < call->arguments.size())
            used.insert(cellReadBy(program, call->arguments[expr.value].value));
        });
    else if (const auto *assign = node.as<Assign>())
      written.insert(assign->cell);
  return llvm::any_of(used, [&](CellId cell) {
    return cell && (written.contains(cell)
                        ? program[cell].kind != Cell::Local
                        : freesBlock && program[cell].kind == Cell::Field);
  });
}

namespace {

class HolderJudge {
public:
  HolderJudge(Analysis &analysis, Bench &bench, FunctionId function,
              const Use &use)
      : analysis(analysis), program(analysis.program), bench(bench),
        function(function), use(use), holder(program[use.holder]) {}

  HolderOpinion parks() {
    const FunctionId destructor = destructorOfConstructor();
    if ((!destructor && (holder.isExported || !use.mayReplace)) ||
        !usersThat(closes).empty())
      return {};
    if (destructor && !holder.isExported && !escapesFromMethods())
      return {
          Accusation{Claim::Parks,
                     fmt::format("{{}} is never released, not even by '{}'",
                                 program[destructor].name),
                     noteAt(destructor, "the destructor leaves it as it is")}};
    return {.doubt = "an object is left in '" + holder.name +
                     "', and nothing is seen to release that"};
  }

  HolderOpinion drops() {
    const auto closers = usersThat(closes);
    const auto openers = usersThat(opens);
    if (closers.empty() || openers.empty())
      return {};
    if (!mayDropHandle(analysis, function) ||
        (use.releases && testsWhatIsSetBy(openers)))
      return {.doubt = use.name + " is dropped, and may still be the "
                                  "program's to release"};
    return {Accusation{
        Claim::Drops, "{} is lost: its place is overwritten or freed",
        noteAt(openers.front(),
               fmt::format("'{}' owns what it holds, since '{}' opens it and "
                           "'{}' releases it",
                           holder.name, program[openers.front()].name,
                           program[closers.front()].name))}};
  }

private:
  static bool opens(const Use &other) { return other.claims(Claim::Parks); }
  static bool closes(const Use &other) { return other.releases; }

  TraceStep noteAt(FunctionId place, std::string note) {
    return {.position = program.source().position(program[place].span),
            .note = std::move(note),
            .isAside = true};
  }

  std::vector<FunctionId> usersThat(bool (*does)(const Use &)) {
    std::vector<FunctionId> found;
    for (const FunctionId user : analysis.users.withEvents())
      if (llvm::any_of(bench.proofOf(user).uses, [&](const Use &other) {
            return other.holder == use.holder && does(other);
          }))
        found.push_back(user);
    return found;
  }

  FunctionId destructorOfConstructor() {
    if (holder.kind != Cell::Field || !isConstructor(program[function].name))
      return {};
    for (const FunctionId other : analysis.users.all())
      if (areConstructorAndDestructor(program[function].name,
                                      program[other].name))
        return other;
    return {};
  }

  /// Whether a method copies the handle, or passes it to what is no event.
  bool escapesFromMethods() {
    const auto escapes = [&](const Node &node) {
      const auto *call = node.as<Call>();
      return !node.as<Assume>() && !(call && analysis.isEventful(*call)) &&
             llvm::any_of(operandsOf(node), [&](ExprId operand) {
               return operand && cellReadBy(program, operand) == use.holder;
             });
    };
    return llvm::any_of(analysis.users.all(), [&](FunctionId other) {
      return classOf(program[other].name) == classOf(program[function].name) &&
             (llvm::any_of(program.body(other).nodes, escapes) ||
              llvm::any_of(analysis.calls.reach(other).unseen,
                           [&](FunctionId unseen) {
                             return classOf(program[unseen].name) ==
                                    classOf(program[function].name);
                           }));
    });
  }

  /// Such a flag may say whether the handle is owned.
  bool testsWhatIsSetBy(llvm::ArrayRef<FunctionId> openers) {
    bool tests = false;
    for (const Node &node : program.body(function).nodes)
      if (const auto *test = node.as<Assume>())
        program.walk(test->condition, [&](const Expr &expr) {
          tests = tests || (expr.op == Op::Load && expr.cell() != use.holder &&
                            program[expr.cell()].kind != Cell::Local &&
                            llvm::any_of(openers, [&](FunctionId opener) {
                              return analysis.calls.writes(opener).mayChange(
                                  program, expr.cell());
                            }));
        });
    return tests;
  }

  Analysis &analysis;
  Program &program;
  Bench &bench;
  FunctionId function;
  const Use &use;
  const Cell &holder;
};

} // namespace

HolderOpinion weighHolder(Analysis &analysis, Bench &bench, FunctionId function,
                          const Use &use, Claim::Kind kind) {
  HolderJudge judge(analysis, bench, function, use);
  if (kind == Claim::Dangles)
    return {.doubt = use.name + " is released, and the next call finds it "
                                "in the same static variable"};
  return kind == Claim::Parks ? judge.parks() : judge.drops();
}

} // namespace pathverify
