#include "transfer/Specialise.h"

#include "transfer/Objects.h"
#include "transfer/Owners.h"
#include "transfer/Texts.h"

namespace pathverify {
namespace {

class Specialiser {
public:
  Specialiser(Transfer &at, Instance &instance, SummaryKey &key)
      : at(at), run(*at.run), terms(run.terms), instance(instance),
        summary(instance.summary), key(key) {}

  bool specialise() {
    // Each function of a large recursion would be summarised once for each.
    if (!run.analysis.calls.areTangled(at.frame->function, key.function))
      grantWishes();
    if (values.empty())
      findAliasedSubjects();
    if (values.empty())
      findAliasedAccesses();
    if (values.empty())
      findStarts();
    if (values.empty() && starts.empty())
      return false;
    extendContext();
    return true;
  }

private:
  /// A term of the callee's, as the callee would write it.
  TermId own(TermId packed) {
    if (unpacked.empty())
      unpacked = unpack(summary.terms, terms, cells);
    return unpacked[packed.index];
  }

  /// Whether `given` is a function with events, or the type of an object whose
  /// methods have some.
  bool leadsToEvents(const Term &wanted, const Term &given) {
    if (given.kind == Term::Function)
      return run.analysis.isEventful(FunctionId(given.value));
    return given.kind == Term::Constant && wanted.kind == Term::Initial &&
           llvm::any_of(run.program.source().methodsMarkedBy(
                            wanted.cell(), given.value, false),
                        [&](FunctionId method) {
                          return run.analysis.isEventful(method);
                        });
  }

  void grantWishes() {
    for (const TermId wish : summary.wishes) {
      const Term &wanted = summary.terms[wish.index];
      TermId value = terms.unconverted(instance(wish));
      if (terms.is(value, Form::Stale) && !wanted.type.isPointer)
        value = terms[value].left;
      if (const auto number =
              wanted.type.isPointer
                  ? std::nullopt
                  : at.tuple.facts.valuesOf(terms, value).single())
        value = terms.constant(static_cast<int64_t>(*number), wanted.type);
      const Term &term = terms[value];
      if (term.kind != Term::Function && !isConstantText(run, value) &&
          (term.kind != Term::Constant || wanted.type.isPointer)) {
        run.wishFor(identityOf(terms, value));
        continue;
      }
      if (run.hasEvents && leadsToEvents(wanted, term))
        key.property = run.analysis.propertyId;
      if (key.property || key.precision != Precision::Coarse)
        values.emplace_back(own(wish), terms.convert(value, wanted.type));
    }
  }

  /// Says that two of the callee's terms are one, if a base can say so. Unless
  /// that `isSure`, they name one place but a test may still tell them apart.
  bool equate(TermId first, TermId second, bool isSure) {
    for (int turn = 0; turn < 2; ++turn, std::swap(first, second)) {
      const Address later = terms.address(second);
      const Term::Kind kind = terms[later.base].kind;
      if ((kind != Term::Input && kind != Term::Initial) || later.hasIndex() ||
          !terms.isStable(first) || !terms.isStable(second) ||
          terms.hasSomewhere(first) || terms.hasSomewhere(second) ||
          terms.contains(first, later.base) ||
          (turn == 0 &&
           terms.depth(later.base) < terms.depth(terms.address(first).base)))
        continue;
      TermId value = terms.convert(first, terms[second].type);
      if (later.offset != 0)
        value = terms.advance(value, -later.offset);
      if (!isSure) {
        const ScalarType flag = ScalarType::boolean();
        value = terms.make(Form::Stale, value,
                           terms.make(Form::Pair, terms.truth(false),
                                      terms.leaf(Term::Version, 0, flag), flag),
                           terms[value].type);
      }
      values.emplace_back(later.base, value);
      return true;
    }
    return false;
  }

  /// Whether the caller has the very values, and no stale copies of them.
  bool areExact(TermId first, TermId second) {
    return !terms.hasAlternatives(instance(first)) &&
           !terms.hasAlternatives(instance(second));
  }

  void findAliasedSubjects() {
    llvm::SmallVector<TermId, 8> identities;
    for (const Subject &subject : summary.subjects)
      identities.push_back(identityOf(terms, instance(subject.identity)));
    for (const auto [index, subject] : llvm::enumerate(summary.subjects))
      for (size_t other = 0; other < index; ++other) {
        const Subject &earlier = summary.subjects[other];
        const TermId identity = identities[index];
        if (identities[other] == identity && isOwnerKey(terms, identity) &&
            equate(terms[own(earlier.identity)].right,
                   terms[own(subject.identity)].right,
                   areExact(earlier.identity, subject.identity)))
          return;
        if ((!subject.moves && !earlier.moves) || isNothing(terms, identity) ||
            isNearNull(terms, identity) || terms.hasSomewhere(identity))
          continue;
        if (identities[other] == identity &&
            equate(own(earlier.identity), own(subject.identity),
                   areExact(earlier.identity, subject.identity)))
          return;
        if (mayBeOne(identities[other], identity) &&
            !mayBeOne(own(earlier.identity), own(subject.identity)))
          at.giveUp("{} cannot be told from another object, and it matters "
                    "whether they are the same",
                    identity);
      }
  }

  bool mayBeOne(TermId first, TermId second) {
    if (first == second || ownership(at, first, second) ||
        ownership(at, second, first) ||
        (run.analysis.dereference &&
         terms.address(first).base == terms.address(second).base))
      return true;
    const auto hasAlias = [&](TermId identity, TermId other) {
      return llvm::any_of(aliasesOf(terms, identity), [&](const Alias &alias) {
        return alias.term == other ||
               llvm::any_of(aliasesOf(terms, other), [&](const Alias &theirs) {
                 return theirs.term == alias.term;
               });
      });
    };
    if (terms.hasSomewhere(first) || terms.hasSomewhere(second))
      return false;
    const TermId same = sameness(at, first, second);
    return (same && at.tuple.facts.allows(terms, same, true)) ||
           hasAlias(first, second) || hasAlias(second, first);
  }

  TermId baseOf(TermId packed) const {
    while (summary.terms[packed.index].is(Op::Add))
      packed = summary.terms[packed.index].left;
    return packed;
  }

  struct Use {
    TermId packed;
    uint64_t bytes;
  };

  bool areAliased(const Use &write, const Use &other) {
    if (baseOf(write.packed) == baseOf(other.packed))
      return false;
    const TermId written = resolve(terms, instance(write.packed));
    const Address a = terms.address(written);
    const Address b = terms.address(resolve(terms, instance(other.packed)));
    const int64_t distance = b.offset - a.offset;
    return a.stem == b.stem && !isNearNull(terms, written) &&
           (distance >= 0
                ? write.bytes == 0 || distance < int64_t(write.bytes)
                : other.bytes == 0 || -distance < int64_t(other.bytes)) &&
           equate(terms.advance(own(write.packed), distance), own(other.packed),
                  areExact(write.packed, other.packed));
  }

  void findAliasedAccesses() {
    llvm::SmallVector<Use, 16> uses;
    for (const Tuple &row : summary.rows) {
      for (const Slot &slot : row.memory.all())
        uses.push_back({slot.address,
                        terms.bytesOf(summary.terms[slot.value.index].type)});
      for (const Region &region : row.regions)
        uses.push_back({region.address, region.bytes});
    }
    const size_t writes = uses.size();
    if (writes == 0)
      return;
    for (const Term &term :
         llvm::ArrayRef(summary.terms).take_front(summary.appliedTerms))
      if (term.kind == Term::Initial && term.cell())
        uses.push_back({term.left, terms.bytesOf(term.type)});
    llvm::SmallDenseMap<TermId, TermId, 8> blocks;
    if (llvm::all_of(uses, [&](const Use &use) {
          const TermId base = baseOf(use.packed);
          const TermId block =
              terms.address(resolve(terms, instance(base))).base;
          return blocks.try_emplace(block, base).first->second == base;
        }))
      return;
    for (size_t write = 0; write < writes; ++write)
      for (size_t other = write + 1; other < uses.size(); ++other)
        if (areAliased(uses[write], uses[other]))
          return;
  }

  void findStarts() {
    for (const Subject &subject : summary.subjects) {
      const TermId identity = identityOf(terms, instance(subject.identity));
      if (subject.variant != 0 && !at.tuple.find(identity))
        run.variants.try_emplace(identity, subject.variant);
      const Object *object = at.tuple.find(identity);
      Context::Start start{
          {}, object ? object->variant : run.variants.lookup(identity)};
      const Automaton &automaton = run.analysis.automaton(start.variant);
      if (object && automaton.acceptor->power() == Acceptor::Power::General)
        for (const Case &each : object->cases)
          if (const uint32_t state = each.effect.to;
              state != Effect::Untouched &&
              !llvm::is_contained(automaton.entries, state) &&
              !llvm::is_contained(start.entries, state))
            start.entries.push_back(state);
      llvm::sort(start.entries);
      if (start.variant != subject.variant ||
          !std::ranges::includes(subject.entries, start.entries)) {
        start.identity = own(subject.identity);
        starts.push_back(std::move(start));
      }
    }
  }

  void extendContext() {
    Context &context = key.context;
    const std::vector<TermId> ids = unpack(context.terms, terms, cells);
    Substitution known;
    for (const auto &[term, value] : values)
      known[term] = value;
    const auto updated = [&](TermId packed) {
      return terms.substitute(ids[packed.index], known);
    };
    for (const auto &[term, value] : std::exchange(context.values, {}))
      values.emplace_back(updated(term), updated(value));
    for (Context::Start &start : std::exchange(context.starts, {})) {
      start.identity = updated(start.identity);
      starts.insert(starts.begin(), std::move(start));
    }
    context.terms.clear();
    Packer pack(terms, cells, context.terms);
    for (const auto &[term, value] : values) {
      const TermId packed = pack(term);
      context.values.emplace_back(packed, pack(value));
    }
    for (Context::Start &start : starts) {
      start.identity = pack(start.identity);
      context.starts.push_back(std::move(start));
    }
  }

  Transfer &at;
  Run &run;
  Terms &terms;
  Instance &instance;
  const Summary &summary;
  SummaryKey &key;
  std::vector<TermId> unpacked;
  llvm::DenseMap<TermId, CellId> cells;
  std::vector<std::pair<TermId, TermId>> values;
  std::vector<Context::Start> starts;
};

} // namespace

bool specialise(Transfer &at, Instance &instance, SummaryKey &key) {
  return Specialiser(at, instance, key).specialise();
}

} // namespace pathverify
