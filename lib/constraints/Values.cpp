#include "constraints/Values.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify {

/// A value with more names than this may be anything.
constexpr size_t MaxNames = 8;
/// No narrower value can hold a handle.
constexpr unsigned MinHandleBits = 16;

bool isNothing(const Terms &terms, TermId value) {
  const Term &term = terms[value];
  return term.kind == Term::Constant &&
         (term.type.isPointer ? term.value <= 0 : term.value < 0);
}

bool isNearNull(const Terms &terms, TermId address) {
  // Higher constants may be the addresses of devices.
  constexpr uint64_t PageBytes = 4096;
  const Term &root = terms[rootOf(terms, address)];
  return root.kind == Term::Constant && root.type.isPointer &&
         static_cast<uint64_t>(root.value) < PageBytes;
}

bool isComputed(const Terms &terms, TermId value) {
  const Term &term = terms[terms.unconverted(value)];
  return term.kind == Term::Operation &&
         (term.op == Op::Opaque ? term.value >= 0
                                : !(term.op == Op::Add && term.type.isPointer));
}

TermId tagOf(const Terms &terms, TermId value) {
  const Term &term = terms[value];
  if (terms.is(value, Form::Stale))
    return terms[term.right].right;
  if (terms.is(value, Form::Same) || terms.is(value, Form::Among))
    return term.right;
  return term.kind >= Term::Symbol && term.kind != Term::Local ? value
                                                               : TermId();
}

/// What a `Same` or a `Stale` value names, if that is an object.
static TermId formerOf(const Terms &terms, TermId value) {
  if (!terms.is(value, Form::Same) && !terms.is(value, Form::Stale))
    return {};
  const TermId was = terms[value].left;
  return terms.constantValue(was) || terms.is(was, Form::Answer) ? TermId()
                                                                 : was;
}

static TermId rebased(Terms &terms, TermId address, TermId base) {
  if (!terms[address].type.isPointer)
    return base;
  return terms.binary(Op::Add, terms.convert(base, ScalarType::pointer()),
                      terms.offsetOf(address));
}

TermId resolve(Terms &terms, TermId address) {
  if (!terms.hasAlternatives(address))
    return address;
  TermId &resolved = terms.derivedFrom(address).resolved;
  if (!resolved) {
    const TermId was =
        formerOf(terms, terms.unconverted(terms.address(address).base));
    resolved = was ? resolve(terms, rebased(terms, address, was)) : address;
  }
  return resolved;
}

/// The indices on the way to an object are taken to be as they were.
static TermId withFormerIndices(Terms &terms, TermId part) {
  if (!part || !terms.hasAlternatives(part))
    return part;
  const Term term = terms[part];
  if (const TermId was =
          terms.is(part, Form::Stale) ? formerOf(terms, part) : TermId())
    return terms.convert(withFormerIndices(terms, was), term.type);
  if (term.kind == Term::Initial)
    return terms.initial(withFormerIndices(terms, term.left), term.type);
  return term.op == Op::Opaque
             ? part
             : terms.rebuild(term, withFormerIndices(terms, term.left),
                             withFormerIndices(terms, term.right));
}

TermId identityOf(Terms &terms, TermId value) {
  TermId &identity = terms.derivedFrom(value).identity;
  if (identity)
    return identity;
  for (TermId before; before != value;)
    value = terms.unconverted(resolve(terms, before = value));
  return identity = terms.hasAlternatives(value) && !isComputed(terms, value)
                        ? withFormerIndices(terms, value)
                        : value;
}

bool mayBeCutOff(Terms &terms, TermId value) {
  // A descriptor may well come as a `long` or as a thread's argument.
  constexpr uint8_t NumberBits = 32;
  const Term &whole = terms[identityOf(terms, value)];
  const bool isAddress =
      whole.type.isPointer && (whole.isStorage() || whole.kind == Term::Handle);
  const uint8_t needed =
      isAddress ? whole.type.bits
                : std::min(whole.type.bits,
                           std::max(terms[value].type.bits, NumberBits));
  for (; value; value = terms[value].is(Op::Convert) ? terms[value].left
                                                     : formerOf(terms, value))
    if (terms[value].type.bits < needed)
      return true;
  return false;
}

TermId placeOf(const Terms &terms, TermId identity) {
  return terms[identity].kind == Term::Initial ? terms[identity].left
                                               : identity;
}

/// The next part of an access path, towards its root.
static TermId parentOf(const Terms &terms, TermId base) {
  return terms[base].kind == Term::Initial || terms.is(base, Form::Below)
             ? terms.address(terms[base].left).base
             : TermId();
}

unsigned loadsIn(const Terms &terms, TermId identity) {
  unsigned loads = 0;
  for (TermId base = terms.address(identity).base;
       (base = parentOf(terms, base));)
    ++loads;
  return loads;
}

/// Whether arithmetic has an operand that could be an object.
static bool isFromObject(const Terms &terms, TermId value) {
  return terms.readsInitialMemory(value) ||
         llvm::any_of(terms.leaves(value), [&](TermId leaf) {
           return terms[leaf].kind != Term::Symbol ||
                  terms[leaf].loss >= Loss::Index;
         });
}

Loss lossOf(Terms &terms, TermId identity) {
  const TermId root = terms.unconverted(rootOf(terms, identity));
  if (terms[root].kind == Term::Lost)
    return terms[root].loss;
  return isComputed(terms, root) &&
                 (terms[root].type.isPointer || isFromObject(terms, root) ||
                  terms[rootOf(terms, identity)].type.isPointer)
             ? Loss::Bytes
             : Loss::None;
}

static void addAnew(Names &names, Terms &terms, TermId value) {
  if (terms[value].type.bits < MinHandleBits || isNothing(terms, value))
    return;
  const TermId identity = identityOf(terms, value);
  const TermId base = terms.address(identity).base;
  // What was never set is of no use on the paths that have it.
  if (terms[identity].type.bits < MinHandleBits ||
      terms[rootOf(terms, identity)].loss == Loss::Unset) {
    names.isOpen = true;
  } else if (const Loss why = lossOf(terms, identity); why != Loss::None) {
    names.loss = std::max(
        names.loss,
        why == Loss::Bytes && !terms.hasGuess(identity) ? Loss::Joined : why);
  } else if (terms.is(base, Form::Among)) {
    names.isOpen = true;
    for (TermId list = terms[base].left; list; list = terms[list].right)
      names.add(terms, rebased(terms, identity, terms[list].left));
  } else if (terms.constantValue(identity) || isComputed(terms, identity) ||
             terms.hasAlternatives(base)) {
    names.isOpen = true;
  } else if (!llvm::is_contained(names.all, identity)) {
    names.all.push_back(identity);
  }
}

struct KeptNames {
  llvm::ArrayRef<TermId> all;
  bool isOpen;
  Loss loss;
};

void Names::add(Terms &terms, TermId value) {
  if (!terms.hasAlternatives(value))
    return addAnew(*this, terms, value);
  const KeptNames *&kept = terms.derivedFrom(value).names;
  if (!kept) {
    Names own;
    addAnew(own, terms, value);
    kept = new (terms.storage()) KeptNames{
        llvm::ArrayRef(own.all).copy(terms.storage()), own.isOpen, own.loss};
  }
  isOpen |= kept->isOpen;
  loss = std::max(loss, kept->loss);
  const size_t earlier = all.size();
  for (const TermId name : kept->all)
    if (!llvm::is_contained(llvm::ArrayRef(all).take_front(earlier), name))
      all.push_back(name);
}

TermId Names::valueWith(Terms &terms, TermId tag) const {
  Term leaf = terms[tag];
  if (loss != Loss::None || all.size() > MaxNames) {
    leaf.kind = Term::Lost;
    leaf.loss = std::max({leaf.loss, loss, Loss::Joined});
    return terms.leaf(leaf);
  }
  if (all.empty())
    return tag;
  if (all.size() == 1 && !isOpen)
    return terms.make(Form::Same, all.front(), tag, leaf.type);
  auto sorted = all;
  llvm::sort(sorted);
  TermId list;
  for (const TermId name : sorted)
    list = terms.make(Form::Pair, name, list, ScalarType::boolean());
  return terms.make(Form::Among, list, tag, leaf.type);
}

Names namesOf(Terms &terms, TermId value) {
  Names names;
  names.add(terms, value);
  return names;
}

bool mayName(Terms &terms, TermId value, TermId name) {
  return terms.contains(value, name) &&
         (identityOf(terms, value) == name ||
          llvm::is_contained(namesOf(terms, value).all, name));
}

llvm::ArrayRef<Alias> aliasesOf(Terms &terms, TermId identity) {
  if (!terms.hasAlternatives(identity))
    return {};
  const TermId root = terms.unconverted(rootOf(terms, identity));
  if (!terms.is(root, Form::Among))
    return {};
  const llvm::ArrayRef<Alias> *&kept = terms.derivedFrom(identity).aliases;
  if (kept)
    return *kept;
  llvm::SmallVector<Alias, MaxNames> aliases;
  for (TermId list = terms[root].left; list; list = terms[list].right) {
    const TermId name = terms[list].left;
    const TermId alias = terms.unconverted(
        terms.replace(identity, root, terms.convert(name, terms[root].type)));
    // What the run has put in its own storage was looked for at the load.
    if (loadsIn(terms, identity) == 0 ||
        !terms[rootOf(terms, name)].isPrivate())
      aliases.push_back(
          {alias, terms.make(Form::Is, root, name, ScalarType::boolean())});
  }
  kept = new (terms.storage())
      llvm::ArrayRef<Alias>(llvm::ArrayRef(aliases).copy(terms.storage()));
  return *kept;
}

TermId withoutIndices(Terms &terms, TermId identity,
                      llvm::function_ref<bool(TermId)> isGone) {
  if (terms.isStable(identity))
    return identity;
  const Term term = terms[identity];
  if (term.kind == Term::Initial)
    return terms.initial(withoutIndices(terms, term.left, isGone), term.type);
  if (terms.is(identity, Form::Ghost) && term.right)
    return terms.rebuild(term, term.left,
                         withoutIndices(terms, term.right, isGone));
  const Address place = terms.address(identity);
  if (place.base == identity)
    return identity;
  TermId stem = withoutIndices(terms, place.base, isGone);
  if (place.hasIndex()) {
    TermId index = terms.offsetOf(place.stem);
    const auto *gone = llvm::find_if(terms.leaves(index), [&](TermId leaf) {
      return terms[leaf].kind == Term::Somewhere ||
             (terms[leaf].kind != Term::Input && isGone(leaf));
    });
    if (gone != terms.leaves(index).end())
      index =
          terms.leaf(Term::Somewhere, terms[*gone].value, ScalarType::offset());
    stem = terms.binary(Op::Add, stem, index);
  }
  return terms.advance(stem, place.offset);
}

} // namespace pathverify
