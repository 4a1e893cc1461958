#include "transfer/Summary.h"

namespace pathverify {

constexpr size_t MaxListedFunctions = 16;

void Sources::add(FunctionId source) {
  if (auto *place = llvm::lower_bound(all, source);
      place == all.end() || *place != source)
    all.insert(place, source);
}

void Sources::add(const Sources &other) {
  for (const FunctionId source : other.all)
    add(source);
}

void Notes::add(llvm::SmallVectorImpl<FunctionId> &list, FunctionId function) {
  if (llvm::is_contained(list, function) ||
      llvm::is_contained(list, FunctionId()))
    return;
  if (!function || list.size() == MaxListedFunctions)
    list.assign({FunctionId()});
  else
    list.push_back(function);
}

void Notes::add(llvm::SmallVectorImpl<CellId> &list, CellId cell) {
  if (auto *place = llvm::lower_bound(list, cell);
      place == list.end() || *place != cell)
    list.insert(place, cell);
}

void Notes::merge(const Notes &other) {
  flags |= other.flags & ~(Suspends | DeservesInlining);
  for (const CellId holder : other.holders)
    add(holders, holder);
  for (const CellId cell : other.walked)
    add(walked, cell);
  for (const CellId cell : other.links)
    add(links, cell);
  for (const FunctionId callback : other.callbacks)
    add(callbacks, callback);
  for (const FunctionId callback : other.foundCallbacks)
    add(foundCallbacks, callback);
  for (const FunctionId callback : other.callbacksOnLocals)
    add(callbacksOnLocals, callback);
  for (const FunctionId task : other.tasks)
    add(tasks, task);
}

const Finding *Summary::gap() const {
  const auto found = llvm::find_if(findings, [](const Finding &one) {
    return one.kind == Finding::Gap && !one.object && !one.isForRoots;
  });
  return found == findings.end() ? nullptr : &*found;
}

bool Summary::isDelicate() const {
  return makesObjects ||
         llvm::any_of(subjects,
                      [](const Subject &one) { return one.isLeftMoved; }) ||
         llvm::any_of(findings, [&](const Finding &finding) {
           return !finding.object || finding.kind == Finding::Gap ||
                  finding.effect.hasMoved;
         });
}

bool Summary::isSurelyDelicate() const {
  const auto isSure = [](const Case &each) {
    return !each.effect.isNeutral() && each.effect.doubt == Doubt::None;
  };
  return llvm::any_of(rows,
                      [&](const Tuple &row) {
                        return llvm::any_of(
                            row.objects, [&](const Object &object) {
                              return llvm::any_of(object.cases, isSure);
                            });
                      }) ||
         llvm::any_of(findings, [](const Finding &finding) {
           return finding.isError() && finding.effect.doubt == Doubt::None &&
                  (!finding.object || finding.effect.hasMoved);
         });
}

bool Summary::dependsOnArguments(TermId packed) const {
  if (!packed)
    return false;
  const Term &term = terms[packed.index];
  return term.isLeaf() || dependsOnArguments(term.left) ||
         dependsOnArguments(term.right);
}

bool Summary::mentionsHandle(TermId packed) const {
  if (!packed)
    return false;
  const Term &term = terms[packed.index];
  return term.kind == Term::Handle || mentionsHandle(term.left) ||
         mentionsHandle(term.right);
}

static bool isNumbered(const Term &term) {
  return term.isLeaf() && term.kind != Term::Input &&
         term.kind != Term::Somewhere && term.kind != Term::Local;
}

TermId Packer::operator()(TermId id) {
  if (!id)
    return id;
  if (const auto found = done.find(id); found != done.end())
    return found->second;
  Term term = terms[id];
  term.left = (*this)(term.left);
  term.right = (*this)(term.right);
  if (term.kind == Term::Initial)
    term.value = cells.lookup(id).index;
  if (isNumbered(term))
    term.ordinal = 0;
  packed.push_back(term);
  return done[id] = TermId(packed.size() - 1);
}

std::vector<TermId> unpack(const PackedTerms &packed, Terms &terms,
                           llvm::DenseMap<TermId, CellId> &cells,
                           uint32_t firstOrdinal) {
  std::vector<TermId> ids;
  ids.reserve(packed.size());
  for (Term term : packed) {
    const TermId left = term.left ? ids[term.left.index] : TermId();
    if (isNumbered(term))
      term.ordinal = firstOrdinal + ids.size();
    ids.push_back(
        left ? terms.rebuild(term, left,
                             term.right ? ids[term.right.index] : TermId())
             : terms.leaf(term));
    if (term.kind == Term::Initial)
      cells.try_emplace(ids.back(), term.cell());
  }
  return ids;
}

} // namespace pathverify
