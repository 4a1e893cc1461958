#include "driver/SummaryLayout.h"

#include "store/Tables.h"

namespace pathverify {

void SummaryLayout::index(uint32_t &index) {
  // None becomes 0, which takes one byte.
  uint32_t code = index + 1;
  archive.number(code);
  index = code - 1;
}

template <class Item> void SummaryLayout::describe(SharedList<Item> &list) {
  size_t count = list.size();
  archive.number(count);
  if (archive.isReading())
    for (; count > 0 && !archive.failed(); --count)
      all(list.edit().emplace_back());
  else
    for (const Item &item : list)
      all(const_cast<Item &>(item));
}

template <class List> void SummaryLayout::sorted(List &list) {
  all(list);
  if (archive.isReading())
    llvm::sort(list);
}

void SummaryLayout::describe(llvm::BitVector &nodes) {
  unsigned size = nodes.size();
  archive.number(size);
  nodes.resize(size);
  // As the lengths of its runs, which are few.
  bool isSet = false;
  for (unsigned at = 0; at < size && !archive.failed(); isSet = !isSet) {
    const int next = nodes.find_first_in(at, size, !isSet);
    unsigned length = (next < 0 ? size : next) - at;
    archive.number(length);
    if (isSet)
      nodes.set(at, std::min(at + length, size));
    at += length;
  }
}

void SummaryLayout::describe(Wide &number) {
  auto low = static_cast<int64_t>(number);
  auto high = static_cast<int64_t>((number - low) >> 64U);
  all(low, high);
  number = (high * (Wide{1} << 64U)) + low;
}

void SummaryLayout::describe(ValueSet &values) {
  llvm::SmallVector<ValueSet::Interval, 2> parts(values.parts());
  archive.list(parts, [&](ValueSet::Interval &part) {
    all(part.low, part.high);
    if (archive.isReading())
      values = values | ValueSet(part.low, part.high);
  });
}

void SummaryLayout::describe(Term &term) {
  auto &[kind, op, type, left, right, value, ordinal, loss] = term;
  all(kind, op, left, right, ordinal, loss);
  pathverify::describe(archive, type);
  if (kind == Term::Function) {
    FunctionId function(value);
    describe(function);
    value = function.index;
  } else if (kind == Term::Global || kind == Term::Initial ||
             kind == Term::Local) {
    CellId cell = term.cell();
    kind == Term::Global ? address(cell) : describe(cell);
    value = cell.index;
  } else if (kind > Term::Input) {
    if (isForCallers && kind != Term::Handle)
      return;
    Site origin = term.origin();
    describe(origin);
    value = origin.code();
  } else {
    bool isNamed = term.is(Op::Opaque) && value >= 0;
    describe(isNamed);
    isNamed ? opaque(value) : describe(value);
  }
}

void SummaryLayout::describe(Declared &declared) {
  auto &[inner, outer] = declared;
  all(inner, outer);
}

void SummaryLayout::describe(Facts &facts) {
  auto list = llvm::to_vector<4>(facts.all());
  archive.list(list, [&](Fact &fact) {
    auto &[term, values] = fact;
    all(term, values);
    if (archive.isReading())
      facts.put(term, values);
  });
}

void SummaryLayout::describe(Slot &slot) {
  auto &[address, value, cell, isWritten, isStale] = slot;
  all(address, value, cell);
  archive.flags({&isWritten, &isStale});
}

void SummaryLayout::describe(Memory &memory) {
  auto slots = llvm::to_vector<16>(memory.all());
  describe(slots);
  if (archive.isReading())
    for (const Slot &slot : slots)
      memory.put(slot);
}

void SummaryLayout::describe(Symbols &run) {
  auto &[symbol, count] = run;
  all(symbol, count);
}

void SummaryLayout::describe(Effect &effect) {
  auto &[from, to, popped, pushed, isGrounded, isKnown, isAbsent, hasMoved,
         isTaken, isDisowned, isKept, doubt, receiver] = effect;
  all(from, to, popped, pushed, doubt, receiver);
  archive.flags({&isGrounded, &isKnown, &isAbsent, &hasMoved, &isTaken,
                 &isDisowned, &isKept});
}

void SummaryLayout::describe(Case &each) {
  auto &[effect, guard] = each;
  all(effect, guard);
}

void SummaryLayout::describe(Object &object) {
  auto &[identity, variant, refuted, cases] = object;
  all(identity, variant, refuted, cases);
}

void SummaryLayout::describe(Region &region) {
  auto &[address, bytes, kind, source, isStale] = region;
  all(address, bytes, kind, source, isStale);
}

void SummaryLayout::describe(Share &share) {
  auto &[value, ways, receiver] = share;
  all(value, ways, receiver);
}

void SummaryLayout::describe(CellSet &set) {
  auto &[extent, cells, isReleased] = set;
  all(extent, cells, isReleased);
  if (archive.isReading() && !llvm::is_sorted(cells))
    llvm::sort(cells.edit());
}

void SummaryLayout::describe(Exception &exception) {
  auto &[kind, type, staysInside] = exception;
  all(kind, type, staysInside);
}

void SummaryLayout::describe(Tuple &tuple) {
  auto &[variables, memory, regions, shares, changed, lost, facts, relations,
         objects, exception, isAbrupt, isCounting, hasThreads,
         hasSkippedUnproved, hasLentHandle, hasFiledHandle, hasSwept,
         hasFailure, hasAcquired, mayBeTaken, hasFailedLock, hasReleasedTaken] =
      tuple;
  all(variables, memory, regions, shares, changed, lost, facts, objects,
      exception);
  archive.flags({&isAbrupt, &isCounting, &hasThreads, &hasSkippedUnproved,
                 &hasLentHandle, &hasFiledHandle, &hasSwept, &hasFailure,
                 &hasAcquired, &mayBeTaken, &hasFailedLock, &hasReleasedTaken});
  if (!relations.empty() || !relations.isSatisfiable())
    archive.fail();
}

void SummaryLayout::describe(Sources &sources) {
  auto &[functions] = sources;
  sorted(functions);
}

void SummaryLayout::describe(Parting &parting) {
  auto &[result, marks, declared, holder, isAbrupt, endsThread, handsBack,
         isDropped, surplus, isStored, isReturned, isLent, isRetained,
         isAbandoned, store] = parting;
  auto sign = static_cast<uint8_t>(surplus);
  all(result, declared, holder, sign, store);
  surplus = static_cast<int8_t>(sign);
  archive.flags({&isAbrupt, &endsThread, &handsBack, &isDropped, &isStored,
                 &isReturned, &isLent, &isRetained, &isAbandoned});
  // That hash follows the ids. All that counts is which are the same.
  size_t place = llvm::find(knownMarks, marks) - knownMarks.begin();
  archive.number(place);
  if (archive.isReading())
    marks = place;
  else if (place == knownMarks.size())
    knownMarks.push_back(marks);
}

void SummaryLayout::describe(Finding &finding) {
  auto &[kind, object, variant, effect, event, guard, text, site, place, name,
         isUnbounded, isForRoots, parting, sources, births, declarations] =
      finding;
  std::optional<Parting> own = parting ? std::optional(*parting) : std::nullopt;
  all(kind, object, variant, effect, event, guard, text, site, place, name,
      isUnbounded, isForRoots, own, sources);
  sorted(births);
  sorted(declarations);
  if (own && archive.isReading())
    parting = std::make_shared<Parting>(std::move(*own));
}

void SummaryLayout::describe(Subject &subject) {
  auto &[identity, variant, isStatic, moves, isLeftMoved, name, entries, movers,
         declared] = subject;
  all(identity, variant, name, entries, movers, declared);
  archive.flags({&isStatic, &moves, &isLeftMoved});
}

void SummaryLayout::describe(Notes &notes) {
  auto &[flags, callbacks, tasks, foundCallbacks, callbacksOnLocals, holders,
         walked, links, unguarded, keptUnnamed] = notes;
  all(flags, callbacks, tasks, foundCallbacks, callbacksOnLocals);
  for (auto *cells : {&holders, &walked, &links, &unguarded, &keptUnnamed})
    sorted(*cells);
}

void SummaryLayout::describe(LockName &lock) {
  auto &[identity, declared, variable, offset, holder, isPointedTo] = lock;
  all(identity, declared, variable, offset, holder, isPointedTo);
}

void SummaryLayout::describe(Taking &taking) {
  auto &[lock, isShared, waits, gates, released] = taking;
  all(lock, isShared, waits, gates, released);
}

void SummaryLayout::describe(Nesting &nesting) {
  auto &[held, isHeldShared, taken, origin, isAscending] = nesting;
  all(held, isHeldShared, taken, origin, isAscending);
}

void SummaryLayout::describe(Locking &locking) {
  auto &[takings, nestings] = locking;
  all(takings, nestings);
}

void SummaryLayout::describe(Summary &summary) {
  [[maybe_unused]] auto &[terms, appliedTerms, subjects, findings, rows,
                          outcomes, wishes, wishesResultUse, wishesRoot,
                          makesObjects, work, isGivenUp, reached, notes,
                          locking, digest, digestForCallers] = summary;
  all(terms, appliedTerms, subjects, findings, rows, outcomes, wishes, notes,
      locking);
  if (!isForCallers)
    all(reached);
  archive.flags({&wishesResultUse, &wishesRoot, &makesObjects, &isGivenUp});
}

void SummaryLayout::describe(Context::Start &start) {
  auto &[identity, variant, entries] = start;
  all(identity, variant, entries);
}

void SummaryLayout::describe(Context &context) {
  auto &[kind, hasHandler, isResultTested, isRoot, terms, values, starts] =
      context;
  all(kind, terms, values, starts);
  archive.flags({&hasHandler, &isResultTested, &isRoot});
}

void SummaryLayout::describe(SummaryKey &key) {
  auto &[function, property, precision, context] = key;
  all(function, property, precision, context);
}

} // namespace pathverify
