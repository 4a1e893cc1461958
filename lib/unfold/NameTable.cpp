#include "unfold/NameTable.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

/// The first name is that of the blanks.
NameTable::NameTable(Run &run)
    : terms(run.terms), unnamed(run.program.pointeeCell(ScalarType::pointer())),
      names{Name{Name::Vague}} {}

const Activation &NameTable::intern(const Activation &frame) {
  const auto [entry, isNew] = frameIds.try_emplace(
      {{frame.parent, frame.call}, frame.function, frame.thread, frame.once},
      frames.size());
  if (!isNew)
    return (*this)[entry->second];
  Activation &made = frames.emplace_back(frame);
  made.id = entry->second;
  made.isAnonymous = (frame.parent && (*this)[frame.parent].isAnonymous) ||
                     (frame.thread && (*this)[frame.thread].isAnonymous);
  made.depth =
      intern(Name{Name::Variables, {made.id, NodeId()}, 0, made.isAnonymous})
          .index;
  return made;
}

NameId NameTable::intern(const Name &name) {
  const unsigned sort = 2U * name.kind + (name.isAnonymous ? 1 : 0);
  const auto [entry, isNew] =
      nameIds.try_emplace({name.made, name.ordinal, sort}, names.size());
  if (isNew)
    names.push_back(name);
  return entry->second;
}

// A block is like a variable in that it is not null, and is no other block.
TermId NameTable::leaf(NameId name, ScalarType type, Loss loss) {
  const Name::Kind kind = (*this)[name].kind;
  return terms.leaf({.kind = kind < Name::Object    ? Term::Local
                             : kind == Name::Object ? Term::Handle
                             : kind == Name::Value  ? Term::Symbol
                                                    : Term::Lost,
                     .type = type,
                     .value = unnamed.index,
                     .ordinal = name.index,
                     .loss = loss});
}

TermId NameTable::blank(ScalarType type) {
  return leaf(NameId(0), type, Loss::Limit);
}

bool NameTable::isBlank(TermId term) const {
  return llvm::any_of(terms.leaves(term),
                      [&](TermId leaf) { return of(leaf) == NameId(0); });
}

TermId NameTable::startOf(FrameId thread) {
  return leaf(NameId((*this)[thread].depth), ScalarType::pointer(), Loss::None);
}

TermId NameTable::threadLocal(CellId cell, FrameId thread) {
  return terms.leaf(Term::Global, cell.index, ScalarType::pointer(),
                    thread.index + 1);
}

FrameId NameTable::ownerOf(TermId base) const {
  return terms[base].kind == Term::Global && terms[base].ordinal != 0
             ? FrameId(terms[base].ordinal - 1)
             : FrameId();
}

NameId NameTable::of(TermId term) const {
  return term && terms[term].kind >= Term::Symbol ? NameId(terms[term].ordinal)
                                                  : NameId();
}

bool NameTable::is(TermId term, Name::Kind kind) const {
  const NameId name = of(term);
  return name && (*this)[name].kind == kind;
}

bool NameTable::isVariableOf(TermId base, FrameId frame) const {
  return is(base, Name::Variables) && (*this)[of(base)].made.first == frame;
}

bool NameTable::isVague(TermId term) const {
  return !term || llvm::any_of(terms.leaves(term), [&](TermId leaf) {
    return terms[leaf].kind == Term::Lost ||
           terms[leaf].kind == Term::Somewhere;
  });
}

bool NameTable::isAnonymous(TermId term) const {
  if (const FrameId owner =
          term ? ownerOf(terms.address(term).base) : FrameId())
    return (*this)[owner].isAnonymous;
  return term && llvm::any_of(terms.leaves(term), [&](TermId leaf) {
           return of(leaf) && (*this)[of(leaf)].isAnonymous;
         });
}

FrameId NameTable::threadOf(FrameId frame) const {
  while ((*this)[frame].parent && !(*this)[frame].thread)
    frame = (*this)[frame].parent;
  return frame;
}

FrameId NameTable::childTowards(FrameId ancestor, FrameId thread) const {
  while ((*this)[thread].parent) {
    const FrameId parent = threadOf((*this)[thread].parent);
    if (parent == ancestor)
      return thread;
    thread = parent;
  }
  return {};
}

} // namespace pathverify::threads
