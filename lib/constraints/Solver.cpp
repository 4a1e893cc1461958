#include "constraints/Solver.h"

#include "constraints/Witness.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/TimeProfiler.h"
#include <string>
#include <z3.h>

namespace pathverify {

/// In Z3's own steps, so that the answer is the same on every machine.
constexpr unsigned SolverStepBudget = 150'000;
/// Z3 turns a question into gates before it counts steps, so its memory is
/// bounded here. A product or a quotient takes the square of its width.
constexpr size_t MaxGates = 40'000;

static size_t gatesOf(const Terms &terms, llvm::ArrayRef<TermId> conditions) {
  size_t gates = 0;
  llvm::DenseSet<TermId> seen;
  for (std::vector<TermId> pending = conditions.vec(); !pending.empty();) {
    const TermId id = pending.back();
    pending.pop_back();
    if (!id || terms[id].kind != Term::Operation || terms[id].is(Op::Opaque) ||
        !seen.insert(id).second)
      continue;
    const Term &term = terms[id];
    const size_t bits = terms[term.left].type.bits;
    const bool isSquare = term.op == Op::Multiply || term.op == Op::Divide ||
                          term.op == Op::Remainder;
    gates += isSquare ? bits * bits : bits;
    pending.insert(pending.end(), {term.left, term.right});
  }
  return gates;
}

namespace {

/// To make one costs as much as to verify a small file, so the solvers of a
/// thread share it. It keeps all that it is given, and so is replaced in time.
struct Z3Context {
  static std::shared_ptr<Z3Context> current() {
    constexpr size_t MaxGatesKept = 4 * MaxGates;
    thread_local std::shared_ptr<Z3Context> shared;
    if (!shared || shared->gates > MaxGatesKept)
      shared = std::make_shared<Z3Context>();
    return shared;
  }

  Z3Context() {
    Z3_config config = Z3_mk_config();
    handle = Z3_mk_context(config);
    Z3_del_config(config);
    // Each call clears the error code of the one before, so a handler notes it.
    Z3_set_error_handler(handle,
                         [](Z3_context, Z3_error_code) { hasFailed = true; });
  }
  ~Z3Context() { Z3_del_context(handle); }
  Z3Context(const Z3Context &) = delete;
  Z3Context &operator=(const Z3Context &) = delete;

  static inline thread_local bool hasFailed = false;
  Z3_context handle;
  size_t gates = 0;
};

} // namespace

class Solver::Z3 {
public:
  explicit Z3(const Terms &terms) : terms(terms), context(shared->handle) {
    solver = Z3_mk_simple_solver(context);
    Z3_solver_inc_ref(context, solver);
    Z3_params settings = Z3_mk_params(context);
    Z3_params_inc_ref(context, settings);
    Z3_params_set_uint(context, settings, symbol("rlimit"), SolverStepBudget);
    Z3_params_set_bool(context, settings, symbol("core.minimize"), true);
    Z3_params_set_bool(context, settings, symbol("ctrl_c"), false);
    Z3_solver_set_params(context, solver, settings);
    Z3_params_dec_ref(context, settings);
  }
  ~Z3() { Z3_solver_dec_ref(context, solver); }
  Z3(const Z3 &) = delete;
  Z3 &operator=(const Z3 &) = delete;

  Answer check(llvm::ArrayRef<TermId> conditions, std::vector<size_t> *core,
               size_t gates) {
    shared->gates += gates;
    Z3_solver_push(context, solver);
    std::vector<Z3_ast> labels;
    for (const TermId condition : conditions) {
      labels.push_back(
          Z3_mk_fresh_const(context, "test", Z3_mk_bool_sort(context)));
      Z3_ast holds = Z3_mk_eq(context, translate(condition), number(1, 1));
      if (holds)
        require(Z3_mk_implies(context, labels.back(), holds));
    }
    Z3_lbool outcome = Z3_solver_check_assumptions(
        context, solver, labels.size(), labels.data());
    if (std::exchange(Z3Context::hasFailed, false))
      outcome = Z3_L_UNDEF;
    if (outcome == Z3_L_FALSE && core) {
      Z3_ast_vector used = Z3_solver_get_unsat_core(context, solver);
      Z3_ast_vector_inc_ref(context, used);
      for (unsigned i = 0; i < Z3_ast_vector_size(context, used); ++i)
        core->push_back(
            llvm::find(labels, Z3_ast_vector_get(context, used, i)) -
            labels.begin());
      Z3_ast_vector_dec_ref(context, used);
    }
    Z3_solver_pop(context, solver, 1);
    translated.clear();
    if (outcome == Z3_L_UNDEF)
      return Answer::Unknown;
    return outcome == Z3_L_TRUE ? Answer::Possible : Answer::Impossible;
  }

private:
  Z3_symbol symbol(const char *name) {
    return Z3_mk_string_symbol(context, name);
  }
  Z3_sort sort(unsigned bits) { return Z3_mk_bv_sort(context, bits); }
  Z3_ast number(int64_t value, unsigned bits) {
    return Z3_mk_unsigned_int64(context, static_cast<uint64_t>(value),
                                sort(bits));
  }
  Z3_ast asBit(Z3_ast truth) {
    return truth ? Z3_mk_ite(context, truth, number(1, 1), number(0, 1))
                 : truth;
  }
  void require(Z3_ast truth) {
    if (truth)
      Z3_solver_assert(context, solver, truth);
  }

  Z3_ast translate(TermId id) {
    if (Z3_ast known = translated.lookup(id))
      return known;
    const Term &term = terms[id];
    Z3_ast value = nullptr;
    if (term.kind == Term::Constant) {
      value = number(term.value, term.type.bits);
    } else if (term.is(Op::Convert)) {
      value = convert(term);
    } else if (term.kind == Term::Operation && term.op != Op::Opaque) {
      value = binary(term, translate(term.left), translate(term.right));
    } else {
      value = Z3_mk_fresh_const(context, "value", sort(term.type.bits));
      if (term.kind == Term::Global || term.kind == Term::Local ||
          term.kind == Term::Function)
        require(Z3_mk_bvugt(context, value, number(0, term.type.bits)));
      if (term.isStorage() || term.kind == Term::Function)
        require(
            Z3_mk_bvule(context, value, number(LastAddress, term.type.bits)));
    }
    // A call that fails returns null, on which the next one would crash.
    return translated[id] = value ? value : number(0, term.type.bits);
  }

  Z3_ast convert(const Term &term) {
    const ScalarType from = terms[term.left].type;
    Z3_ast operand = translate(term.left);
    if (term.type.bits <= from.bits)
      return Z3_mk_extract(context, term.type.bits - 1, 0, operand);
    return (from.isSigned ? Z3_mk_sign_ext : Z3_mk_zero_ext)(
        context, term.type.bits - from.bits, operand);
  }

  Z3_ast binary(const Term &term, Z3_ast a, Z3_ast b) {
    // Z3's tests for overflow crash on operands that this only refuses.
    if (!Z3_mk_eq(context, a, b))
      return nullptr;
    const bool isSigned = terms[term.left].type.isSigned;
    switch (term.op) {
    case Op::Add:
      if (isSigned) {
        require(Z3_mk_bvadd_no_overflow(context, a, b, true));
        require(Z3_mk_bvadd_no_underflow(context, a, b));
      }
      return Z3_mk_bvadd(context, a, b);
    case Op::Subtract:
      if (isSigned) {
        require(Z3_mk_bvsub_no_overflow(context, a, b));
        require(Z3_mk_bvsub_no_underflow(context, a, b, true));
      }
      return Z3_mk_bvsub(context, a, b);
    case Op::Multiply:
      if (isSigned)
        requireExactProduct(term, a);
      return Z3_mk_bvmul(context, a, b);
    case Op::Divide:
      requireDivisor(term, b);
      return (isSigned ? Z3_mk_bvsdiv : Z3_mk_bvudiv)(context, a, b);
    case Op::Remainder:
      requireDivisor(term, b);
      return (isSigned ? Z3_mk_bvsrem : Z3_mk_bvurem)(context, a, b);
    case Op::And:
      return Z3_mk_bvand(context, a, b);
    case Op::Or:
      return Z3_mk_bvor(context, a, b);
    case Op::Xor:
      return Z3_mk_bvxor(context, a, b);
    case Op::ShiftLeft:
      return Z3_mk_bvshl(context, a, b);
    case Op::ShiftRight:
      return (isSigned ? Z3_mk_bvashr : Z3_mk_bvlshr)(context, a, b);
    case Op::Equal:
      return asBit(Z3_mk_eq(context, a, b));
    default:
      return asBit((isSigned ? Z3_mk_bvslt : Z3_mk_bvult)(context, a, b));
    }
  }

  void requireDivisor(const Term &term, Z3_ast divisor) {
    require(Z3_mk_bvugt(context, divisor, number(0, term.type.bits)));
  }

  /// Only for a constant factor; the general check is too slow to be of use.
  void requireExactProduct(const Term &term, Z3_ast operand) {
    const auto factor = terms.constantValue(term.right);
    if (!factor || *factor <= 0)
      return;
    const ValueSet all = ValueSet::allOf(term.type);
    const auto bound = [&](Wide limit) {
      return number(static_cast<int64_t>(limit / *factor), term.type.bits);
    };
    require(Z3_mk_bvsle(context, bound(all.min()), operand));
    require(Z3_mk_bvsle(context, operand, bound(all.max())));
  }

  const Terms &terms;
  std::shared_ptr<Z3Context> shared = Z3Context::current();
  Z3_context context;
  Z3_solver solver;
  llvm::DenseMap<TermId, Z3_ast> translated;
};

Solver::Solver(Terms &terms, size_t gates) : terms(terms), gatesLeft(gates) {}
Solver::~Solver() = default;

Solver::Answer Solver::check(llvm::ArrayRef<TermId> conditions,
                             std::vector<size_t> *core) {
  if (conditions.empty())
    return Answer::Possible;
  const auto known = answers.find(conditions.vec());
  if (known != answers.end() && (!core || known->second != Answer::Impossible))
    return known->second;
  const std::vector<size_t> open = withoutWitness(terms, conditions);
  if (open.empty())
    return answers[conditions.vec()] = Answer::Possible;
  if (open.size() < conditions.size()) {
    const auto rest = llvm::map_to_vector(
        open, [&](size_t index) { return conditions[index]; });
    std::vector<size_t> coreOfRest;
    const Answer answer = check(rest, core ? &coreOfRest : nullptr);
    for (const size_t index : coreOfRest)
      core->push_back(open[index]);
    return answers[conditions.vec()] = answer;
  }
  const size_t gates = gatesOf(terms, conditions);
  if (gates > std::min(gatesLeft, MaxGates))
    return Answer::Unknown;
  gatesLeft -= gates;
  const llvm::TimeTraceScope scope("pathverify solve");
  if (!z3)
    z3 = std::make_unique<Z3>(terms);
  return answers[conditions.vec()] = z3->check(conditions, core, gates);
}

bool Solver::allows(const Facts &facts, TermId condition, bool holds) {
  std::vector<TermId> known;
  for (const Fact &fact : facts.all())
    known.push_back(fact.term);
  std::vector<TermId> query{holds ? condition : terms.negate(condition)};
  for (const size_t index : connectedTo(terms, condition, known))
    query.push_back(asCondition(terms, facts.all()[index]));
  return check(query) != Answer::Impossible;
}

std::vector<size_t> connectedTo(const Terms &terms, TermId seed,
                                llvm::ArrayRef<TermId> all) {
  llvm::SmallDenseSet<TermId, 8> leaves;
  // Initial contents of globals have no leaves, and count as one.
  bool readsMemory = false;
  const auto absorb = [&](TermId term) {
    leaves.insert(terms.leaves(term).begin(), terms.leaves(term).end());
    readsMemory |= terms.readsInitialMemory(term);
  };
  const auto touches = [&](TermId term) {
    return (readsMemory && terms.readsInitialMemory(term)) ||
           llvm::any_of(terms.leaves(term),
                        [&](TermId leaf) { return leaves.contains(leaf); });
  };
  absorb(seed);
  std::vector<bool> taken(all.size());
  std::vector<size_t> connected;
  for (size_t before = SIZE_MAX; before != connected.size();) {
    before = connected.size();
    for (size_t index = 0; index < all.size(); ++index) {
      if (taken[index] || !touches(all[index]))
        continue;
      taken[index] = true;
      connected.push_back(index);
      absorb(all[index]);
    }
  }
  llvm::sort(connected);
  return connected;
}

} // namespace pathverify
