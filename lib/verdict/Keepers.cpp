#include "verdict/Keepers.h"

#include "graph/Liveness.h"
#include "model/MemberNames.h"
#include "verdict/Explain.h"
#include "verdict/Wrappers.h"

#include "llvm/ADT/SetVector.h"

#include <fmt/format.h>

namespace pathverify {

static const Summary &coarseOf(Analysis &analysis, FunctionId function) {
  return analysis.summaries.summaryOf(analysis,
                                      {function, analysis.propertyId});
}

/// The first function with an exit that `suits`.
static FunctionId
userWith(Analysis &analysis,
         llvm::function_ref<bool(FunctionId, const Parting &)> suits) {
  ++analysis.users.questions;
  for (const FunctionId user : analysis.ownUsers.withEvents())
    if (analysis.calls.isSearched(user))
      for (const Finding &outcome : coarseOf(analysis, user).outcomes)
        if (outcome.effect.hasMoved && suits(user, *outcome.parting))
          return user;
  return {};
}

FunctionId fillerOf(Analysis &analysis, CellId holder) {
  if (analysis.program[holder].kind == Cell::Pointee)
    return {};
  return userWith(analysis, [&](FunctionId, const Parting &parting) {
    // One that releases what it overwrites shows as much.
    return parting.surplus == 0 && !parting.isReturned &&
           (parting.isDropped ? parting.holder == holder && !parting.isStored &&
                                    !parting.isAbandoned
                              : parting.store == holder);
  });
}

bool keepsInVain(Analysis &analysis, FunctionId function, CellId holder) {
  const auto isPeer = [&](FunctionId, const Parting &parting) {
    return parting.holder == holder && parting.isRetained &&
           parting.surplus == 0 && !parting.isStored && !parting.isReturned;
  };
  const auto isPartner = [&](FunctionId user, const Parting &parting) {
    return parting.holder == holder && parting.surplus <= 0 &&
           !parting.isRetained && !parting.isDropped && !parting.isStored &&
           !isDestructor(analysis.program[user].name) &&
           (parting.surplus < 0 ||
            llvm::is_contained(analysis.ownUsers.callersOf(function), user));
  };
  return (fillerOf(analysis, holder) || userWith(analysis, isPeer)) &&
         !userWith(analysis, isPartner) &&
         !isPlainWrapper(analysis, function, {}, Half::AfterAcquiring,
                         [](FunctionId) { return true; });
}

/// Whether unseen code is passed a parameter, and so may release its fields.
static bool handsOverParameter(Analysis &analysis, FunctionId function) {
  Program &program = analysis.program;
  llvm::SetVector<FunctionId> receivers;
  receivers.insert(function);
  for (size_t next = 0; next < receivers.size(); ++next) {
    const Body &body = program.body(receivers[next]);
    const auto isParameter = [&](const Argument &argument) {
      const Expr &value = program[program.unwrapped(argument.value)];
      return value.op == Op::Load && argument.isRecord &&
             llvm::is_contained(body.parameters, value.cell());
    };
    for (const Node &node : body.nodes) {
      const auto *call = node.as<Call>();
      if (!call || llvm::none_of(call->arguments, isParameter) ||
          (call->callee && (program[call->callee].inSystemHeader ||
                            program[call->callee].role != Role::None)))
        continue;
      if (!call->callee || !analysis.calls.isSearched(call->callee))
        return true;
      receivers.insert(call->callee);
    }
  }
  return false;
}

/// Whether the function or a callee may do more with the field than test it.
static bool mayLookAfter(Analysis &analysis, FunctionId function,
                         CellId field) {
  Program &program = analysis.program;
  llvm::SetVector<FunctionId> reached;
  reached.insert(function);
  bool uses = false;
  for (size_t next = 0; next < reached.size() && !uses; ++next) {
    const FunctionId each = reached[next];
    if (!analysis.calls.isSearched(each))
      continue;
    reached.set_union(program.outline(each).callees);
    for (const Node &node : program.body(each).nodes) {
      if (!node.as<Assume>())
        for (const ExprId operand : operandsOf(node))
          program.walk(operand, [&](const Expr &expr) {
            uses |= expr.op == Op::Load && expr.cell() == field;
          });
    }
  }
  return uses;
}

/// One that releases what the field holds, and puts nothing in its place.
static FunctionId emptierOf(Analysis &analysis, CellId field) {
  return userWith(analysis, [&](FunctionId user, const Parting &parting) {
    return parting.holder == field &&
           !llvm::is_contained(analysis.program.body(user).endedFields,
                               field) &&
           !parting.isRetained && !parting.isStored &&
           llvm::none_of(coarseOf(analysis, user).outcomes,
                         [&](const Finding &other) {
                           return other.parting->store == field;
                         });
  });
}

Weight weighEndOfOwner(Analysis &analysis, FunctionId function) {
  Program &program = analysis.program;
  if (!analysis.calls.isSearched(function))
    return {};
  const auto placeOf = [&](FunctionId each) {
    return program.source().position(program[each].span);
  };
  Weight weight;
  for (const CellId field : program.body(function).endedFields) {
    const FunctionId filler = fillerOf(analysis, field);
    if (!filler || mayLookAfter(analysis, function, field) ||
        handsOverParameter(analysis, function))
      continue;
    const std::string fault =
        fmt::format("the reference in '{}' is not released by '{}'",
                    program[field].name, program[function].name);
    if (const FunctionId emptier = emptierOf(analysis, field))
      weight.doubt = withPlace(fmt::format("{}, which may count on '{}'", fault,
                                           program[emptier].name),
                               placeOf(function));
    else
      weight.violations.push_back(
          {placeOf(function),
           fault,
           {{.position = placeOf(filler),
             .note = fmt::format("'{}' shows that the field owns it",
                                 program[filler].name),
             .isAside = true}}});
  }
  return weight;
}

} // namespace pathverify
