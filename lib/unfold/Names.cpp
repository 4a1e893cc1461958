#include "unfold/Names.h"

#include "llvm/ADT/STLExtras.h"

namespace pathverify::threads {

FrameId Names::intern(const Frame &frame) {
  const auto [entry, isNew] = frameIds.try_emplace(
      {{frame.caller, frame.call}, frame.function, frame.thread, frame.once},
      frames.size());
  if (isNew)
    frames.emplace_back(frame).isAnonymous =
        (frame.caller && (*this)[frame.caller].isAnonymous) ||
        (frame.thread && (*this)[frame.thread].isAnonymous);
  return entry->second;
}

NameId Names::intern(const Name &name) {
  const unsigned sort = 2U * name.kind + (name.isAnonymous ? 1 : 0);
  const auto [entry, isNew] =
      nameIds.try_emplace({name.made, name.ordinal, sort}, names.size());
  if (isNew)
    names.push_back(name);
  return entry->second;
}

TermId Names::leaf(NameId name, ScalarType type) {
  const Name::Kind kind = (*this)[name].kind;
  return terms.leaf(kind < Name::Object    ? Term::Local
                    : kind == Name::Object ? Term::Handle
                                           : Term::Symbol,
                    0, type, name.index);
}

TermId Names::variable(FrameId frame, CellId cell) {
  const NameId name = intern(
      Name{Name::Variables, {frame, NodeId()}, 0, (*this)[frame].isAnonymous});
  return terms.leaf(Term::Local, cell.index, ScalarType::pointer(), name.index);
}

TermId Names::global(CellId cell, FrameId thread) {
  return terms.leaf(Term::Global, cell.index, ScalarType::pointer(),
                    thread ? thread.index + 1 : 0);
}

FrameId Names::ownerOf(TermId base) const {
  return terms[base].kind == Term::Global && terms[base].ordinal != 0
             ? FrameId(terms[base].ordinal - 1)
             : FrameId();
}

NameId Names::of(TermId term) const {
  return term && terms[term].kind > Term::Input ? NameId(terms[term].ordinal)
                                                : NameId();
}

bool Names::is(TermId term, Name::Kind kind) const {
  const NameId name = of(term);
  return name && (*this)[name].kind == kind;
}

bool Names::isVariableOf(TermId base, FrameId frame) const {
  return is(base, Name::Variables) && (*this)[of(base)].made.first == frame;
}

bool Names::isVague(TermId term) const {
  return !term || llvm::any_of(terms.leaves(term), [&](TermId leaf) {
    return is(leaf, Name::Vague);
  });
}

bool Names::isAnonymous(TermId term) const {
  if (const FrameId owner =
          term ? ownerOf(terms.address(term).base) : FrameId())
    return (*this)[owner].isAnonymous;
  return term && llvm::any_of(terms.leaves(term), [&](TermId leaf) {
           return of(leaf) && (*this)[of(leaf)].isAnonymous;
         });
}

FrameId Names::threadOf(FrameId frame) const {
  while ((*this)[frame].caller && !(*this)[frame].thread)
    frame = (*this)[frame].caller;
  return frame;
}

FrameId Names::childTowards(FrameId ancestor, FrameId thread) const {
  while ((*this)[thread].caller) {
    const FrameId parent = threadOf((*this)[thread].caller);
    if (parent == ancestor)
      return thread;
    thread = parent;
  }
  return {};
}

} // namespace pathverify::threads
