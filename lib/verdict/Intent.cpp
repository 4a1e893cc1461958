#include "verdict/Intent.h"

#include "model/MemberNames.h"
#include "verdict/Explain.h"
#include "verdict/Holders.h"
#include "verdict/Promises.h"
#include "verdict/Wrappers.h"
#include <fmt/format.h>

namespace pathverify {

static bool mayBeSame(const Use &first, const Use &second) {
  return first.declared.mayBe(second.declared);
}

/// Whether `other` does the half of the protocol that `kind` leaves to it.
static bool answers(const Use &other, Claim::Kind kind) {
  return other.isUnclear ||
         (kind == Claim::Keeps
              ? other.releases
              : other.claims(Claim::Keeps) || other.isKeptUnnamed);
}

const Proof &Intent::bestProofOf(FunctionId function) {
  const Proof &coarse = bench.proofOf(function);
  return coarse.isSettled() && coarse.uses.empty()
             ? coarse
             : bench.ownRulingOn(function).proof;
}

llvm::SmallVector<Intent::Case, 1> Intent::sameClaims(FunctionId function,
                                                      const Case &one) {
  llvm::SmallVector<Case, 1> found;
  for (const Use &use : bestProofOf(function).uses)
    if (use.claims(one.kind) && mayBeSame(use, *one.use) &&
        (one.kind < Claim::Drops || use.holder == one.use->holder))
      found.push_back({function, &use, one.kind});
  return found;
}

llvm::SmallVector<Intent::Case, 1> Intent::claimsOfCallees(const Case &one) {
  llvm::SmallVector<Case, 1> found;
  for (const FunctionId callee : analysis.calls.eventfulCallees(one.function))
    if (analysis.calls.isSearched(callee) && !program[callee].inSystemHeader &&
        llvm::any_of(bench.proofOf(callee).uses,
                     [&](const Use &use) { return use.claims(one.kind); }) &&
        callee != one.function)
      found.append(sameClaims(callee, one));
  return found;
}

bool Intent::isDeclared(const Case &one) const {
  return hasPromises(analysis, one.function) ||
         llvm::any_of(analysis.property.neutralExceptions,
                      [&](const NamePattern &name) {
                        return name.matches(program[one.function].name);
                      });
}

bool Intent::isWrapper(const Case &one) {
  if (const auto [known, isNew] = wrappers.try_emplace(one.key(), false);
      !isNew)
    return known->second;
  const Half half = one.kind == Claim::Keeps ? Half::AfterAcquiring
                    : one.use->releases      ? Half::BeforeReleasing
                                             : Half::AroundWaiting;
  const bool isPlain = isPlainWrapper(
      analysis, one.function, one.use->declared, half, [&](FunctionId callee) {
        const Proof &proof = bestProofOf(callee);
        bool hasClaim = false;
        for (const Use &use : proof.uses)
          for (const Claim::Kind kind : use.kinds) {
            hasClaim = true;
            if (!isMeant({callee, &use, kind}))
              return false;
          }
        return hasClaim || !analysis.property.perThread ||
               hasPromises(analysis, callee);
      });
  return wrappers[one.key()] = isPlain;
}

/// Every object runs its constructor and its destructor.
bool Intent::isPaired(const Case &one) {
  const llvm::StringRef name = program[one.function].name;
  if (!isConstructor(name) && !isDestructor(name))
    return false;
  return llvm::any_of(analysis.users.withEvents(), [&](FunctionId other) {
    return (areConstructorAndDestructor(name, program[other].name) ||
            areConstructorAndDestructor(program[other].name, name)) &&
           llvm::any_of(bench.proofOf(other).uses,
                        [&](const Use &use) { return answers(use, one.kind); });
  });
}

Intent::Sequel Intent::sequelIn(FunctionId caller, const Case &one) {
  Sequel passedOn = Sequel::None;
  const auto inherited = sameClaims(caller, one);
  for (const Case &same : inherited)
    passedOn = std::max(passedOn, isDeclared(same) || same.use->handsBack
                                      ? Sequel::Completes
                                      : sequelOf(same));
  if (!inherited.empty())
    return passedOn;
  const auto mayAnswer = [&](FunctionId callee) {
    if (!analysis.calls.isSearched(callee) || program[callee].inSystemHeader)
      return true;
    const Proof &proof = bench.proofOf(callee);
    return llvm::any_of(proof.uses, [&](const Use &use) {
      return answers(use, one.kind) && mayBeSame(use, *one.use);
    });
  };
  if (one.kind != Claim::Varies &&
      llvm::none_of(analysis.calls.eventfulCallees(caller), mayAnswer))
    return Sequel::None;
  const Ruling &ruling = bench.ownRulingOn(caller);
  if (llvm::any_of(ruling.causes, [&](const Cause &cause) {
        return llvm::is_contained(cause.functions, one.function);
      }))
    return Sequel::None;
  return !ruling.proof.summary->isGivenUp &&
                 llvm::all_of(
                     ruling.proof.suspects,
                     [&](const Suspect &suspect) {
                       return suspect.isOnlyClaimed ||
                              (suspect.sourcesOfErrors.all.empty() &&
                               !(suspect.subject &&
                                 llvm::is_contained(suspect.sources.all,
                                                    one.function)));
                     })
             ? Sequel::Completes
             : Sequel::Unclear;
}

Intent::Sequel Intent::sequelOf(const Case &one) {
  if (const auto [known, isNew] = sequels.try_emplace(one.key(), Sequel::None);
      !isNew)
    return known->second;
  Sequel best = Sequel::None;
  for (const FunctionId caller : analysis.users.callersOf(one.function))
    if (caller != one.function && best != Sequel::Completes)
      best = std::max(best, sequelIn(caller, one));
  return sequels[one.key()] = best;
}

bool Intent::isMeant(const Case &one) {
  const Use &use = *one.use;
  if (one.kind >= Claim::Drops)
    return true;
  if (bench.kindOf(one.function) != Root::Callable)
    return one.kind == Claim::Varies;
  const bool isLock = analysis.property.perThread;
  // Whoever joins a thread cannot release its lock.
  const bool isExplained =
      isDeclared(one) ||
      (use.handsBack &&
       !(isLock && analysis.users.isThreadRoutine(one.function)));
  if (isExplained && !use.isConfusing)
    return true;
  // One that may give it back could as well be a plain user that forgets.
  if (!use.isOutOfReach && !use.givesBackLast && isWrapper(one) &&
      (!use.givesBack || canBeCompleted(one)) &&
      !(isLock && analysis.users.isThreadRoutine(one.function)))
    return true;
  // A field that is both begun and finished owns what it holds. Nesting is no
  // owning.
  const bool isOwned = !isLock && !analysis.automaton(0).pushdown &&
                       use.declared.inner && !use.isConfusing &&
                       one.kind == Claim::Keeps;
  return (isOwned && hasPartner(one)) || (!use.isConfusing && isPaired(one)) ||
         sequelOf(one) == Sequel::Completes;
}

static bool passes(const Node &node, CellId declaration) {
  const auto *call = node.as<Call>();
  return call && declaration &&
         llvm::any_of(call->arguments, [&](const Argument &argument) {
           return argument.declared.inner == declaration;
         });
}

bool Intent::hasPartner(
    const Case &one, llvm::function_ref<bool(FunctionId, const Use &)> suits) {
  const CellId declaration = one.use->declared.inner;
  const auto passesIt = [&](const Node &node) {
    return passes(node, declaration);
  };
  return llvm::any_of(analysis.users.withEvents(), [&](FunctionId other) {
    if (one.use->isOutOfReach && other != one.function)
      return false;
    const Proof &proof = bench.proofOf(other);
    if (proof.summary->isGivenUp)
      return !suits && llvm::any_of(program.body(other).nodes, passesIt);
    return llvm::any_of(
        other == one.function ? bestProofOf(other).uses : proof.uses,
        [&](const Use &use) {
          // One that is given the object is of use only to who can name it.
          return answers(use, one.kind) && mayBeSame(use, *one.use) &&
                 (declaration ? use.declared.inner || !use.isParameter
                              : !use.declared.inner || !one.use->isParameter) &&
                 (use.declared.inner || !declaration || !use.isUnclear) &&
                 (!suits || suits(other, use));
        });
  });
}

bool Intent::hasSecondHalf(FunctionId keeper, Declared kept) {
  const Use use{.declared = kept};
  return hasPartner({keeper, &use, Claim::Keeps},
                    [&](FunctionId function, const Use &other) {
                      return other.declared.inner && !other.isUnclear &&
                             !isWrapper({function, &other, Claim::Needs});
                    });
}

bool Intent::isPrivate(const Use &use) const {
  const auto isHidden = [&](CellId cell) {
    return cell && !program[cell].isExported;
  };
  return use.isOutOfReach || isHidden(use.declared.inner) ||
         isHidden(use.declared.outer);
}

bool Intent::canBeCompleted(const Case &one) {
  // Who has handed it a structure may well hold the lock in that.
  const CellId outer = one.use->declared.outer;
  const bool isLent = one.kind == Claim::Needs && !one.use->releases &&
                      !one.use->isOutOfReach && outer &&
                      program[outer].kind == Cell::Field;
  return isLent || !isPrivate(*one.use) || hasPartner(one) ||
         (one.kind == Claim::Keeps && hasUnnamedReleaser(one.use->declared));
}

bool Intent::takesItself(const Case &one) {
  const Declared &declared = one.use->declared;
  return llvm::any_of(program.body(one.function).nodes, [&](const Node &node) {
    return (passes(node, declared.inner) || passes(node, declared.outer)) &&
           node.as<Call>()->callee &&
           mayBegin(analysis, node.as<Call>()->callee);
  });
}

bool Intent::keepsSeveral(const Case &one) {
  return llvm::count_if(bestProofOf(one.function).uses, [&](const Use &use) {
           return use.claims(Claim::Keeps) && use.declared == one.use->declared;
         }) > 1;
}

bool Intent::isReleasedByCaller(const Case &one) {
  const CellId declaration = one.use->declared.inner;
  const auto isOnIt = [&](const Node &node, FunctionId callee) {
    return passes(node, declaration) ||
           (analysis.calls.isSearched(callee) &&
            llvm::any_of(bench.proofOf(callee).uses, [&](const Use &use) {
              return use.declared.inner == declaration;
            }));
  };
  const auto onlyReleases = [&](FunctionId caller) {
    bool releases = false;
    for (const Node &node : program.body(caller).nodes)
      if (const auto *call = node.as<Call>();
          call && call->callee && call->callee != one.function &&
          analysis.calls.reach(call->callee).hasEvents() &&
          isOnIt(node, call->callee)) {
        if (mayBegin(analysis, call->callee))
          return false;
        releases = true;
      }
    return releases;
  };
  return declaration &&
         llvm::any_of(analysis.users.callersOf(one.function), onlyReleases);
}

bool Intent::hasUnnamedReleaser(Declared declared) {
  return llvm::any_of(analysis.users.withEvents(), [&](FunctionId other) {
    return analysis.users.callersOf(other).empty() &&
           !mayBegin(analysis, other) && bench.proofOf(other).uses.empty() &&
           llvm::any_of(program.body(other).nodes, [&](const Node &node) {
             return passes(node, declared.inner) &&
                    analysis.isEventful(*node.as<Call>());
           });
  });
}

FunctionId Intent::outnumberingPeer(const Case &one) {
  const Declared &declared = one.use->declared;
  // To lend a lock for a while is no slip of the pen.
  if (one.kind == Claim::Needs && !one.use->releases)
    return {};
  // A caller in another file, or what that calls, may have taken it.
  if (one.kind == Claim::Needs && declared.inner && !isPrivate(*one.use) &&
      !takesItself(one))
    return {};
  if (one.kind == Claim::Keeps &&
      (keepsSeveral(one) || (one.use->givesBack && !one.use->givesBackLast &&
                             isReleasedByCaller(one))))
    return {};
  // One that releases it in another mode is its own other half.
  if (one.use->claims(Claim::Keeps) && one.use->releases)
    return {};
  // Where there is no object, all functions are peers, which says less.
  if (!declared.inner && (analysis.property.hasObject() ||
                          one.kind == Claim::Needs || one.use->givesBack))
    return {};
  std::vector<FunctionId> peers;
  size_t odd = 0;
  // The roots that are meant to do the same half, and the other half.
  size_t rivals = 0;
  size_t loneHalves = 0;
  bool hasPartner = false;
  bool hasLonePartner = false;
  for (const FunctionId other : analysis.users.withEvents())
    for (const Use &use : bench.proofOf(other).uses) {
      if (use.declared != declared || other == one.function)
        continue;
      const bool isPartner = answers(use, one.kind);
      hasPartner |= isPartner;
      const bool isLone = isPartner &&
                          (!use.isUnclear || !mayBegin(analysis, other)) &&
                          analysis.users.callersOf(other).empty();
      hasLonePartner |= isLone;
      if (!use.isMovedHere || use.isUnclear)
        continue;
      if (use.kinds.empty() && !use.releases && mayBegin(analysis, other))
        peers.push_back(other);
      bool isOdd = false;
      for (const Claim::Kind kind : use.kinds)
        for (const Case &same : sameClaims(other, {other, &use, kind})) {
          const bool isExcused = isMeant(same);
          isOdd |= !isExcused && claimsOfCallees(same).empty();
          rivals += isExcused && kind == one.kind && bench.isRoot(other);
          loneHalves += isExcused && kind != one.kind && isLone;
        }
      odd += isOdd ? 1 : 0;
    }
  hasLonePartner |= one.kind == Claim::Keeps && hasUnnamedReleaser(declared);
  // A half that only unseen code calls needs another, and no rival is that.
  if (hasLonePartner && rivals < std::max<size_t>(loneHalves, 1))
    return {};
  return peers.size() >= (hasPartner ? odd + 2 : 1) ? peers.front()
                                                    : FunctionId();
}

std::optional<Accusation> Intent::accusationOf(const Case &one) {
  const Use &use = *one.use;
  const std::string &name = program[one.function].name;
  const auto noteAt = [&](FunctionId function, std::string note) {
    return TraceStep{.position =
                         program.source().position(program[function].span),
                     .note = std::move(note),
                     .isAside = true};
  };
  const auto because = [&](llvm::StringRef why, TraceStep note = {}) {
    return Accusation{one.kind, "{} is still {state}, and " + why.str(),
                      std::move(note)};
  };
  if (bench.kindOf(one.function) != Root::Callable)
    return because("the run ends", noteAt(one.function, "a run begins here"));
  if (one.kind == Claim::Varies || use.mayBeIdle ||
      sequelOf(one) == Sequel::Unclear)
    return std::nullopt;
  if (analysis.property.perThread &&
      analysis.users.isThreadRoutine(one.function))
    return because("its thread ends",
                   noteAt(one.function, "a thread begins here, with no lock"));
  const bool isExplained = use.handsBack || isDeclared(one);
  if (!isExplained && !canBeCompleted(one)) {
    Accusation found =
        because(fmt::format("no caller of '{}' can release it", name));
    found.isOutOfReach = true;
    return found;
  }
  if (const FunctionId peer =
          isExplained ? FunctionId() : outnumberingPeer(one))
    return because("the other functions that use it release it",
                   noteAt(peer, fmt::format("'{}' both takes and releases it",
                                            program[peer].name)));
  Accusation found = because("another exit does not leave it so");
  if (use.isConfusing && !hasPartner(one, [](FunctionId, const Use &other) {
        return other.releasesAtWill;
      }))
    found.restsOn = &Claim::isConfusing;
  // A boolean is there to tell the exits apart.
  else if (use.isEarly && !isExplained &&
           program[one.function].resultType.bits != 1 &&
           !hasPartner(one, [&](FunctionId function, const Use &other) {
             return bench.isRoot(function) && !other.isUnclear &&
                    !other.givesBack &&
                    (other.declared.inner || !use.declared.inner);
           }))
    found.restsOn = &Claim::isEarly;
  return found.restsOn ? std::optional(found) : std::nullopt;
}

std::string Intent::withPlaceOf(const Case &one, std::string reason) {
  return withPlace(std::move(reason),
                   one.use->place.line != 0
                       ? one.use->place
                       : program.source().position(program[one.function].span));
}

Weight Intent::prosecute(const Case &one, const Accusation &accusation) {
  Confirmation found = bench.accuse(one.function, *one.use, accusation);
  if (found.violations.empty() && found.doubt.empty())
    found.doubt = withPlaceOf(
        one, "a path that leaves " + one.use->name +
                 " wrongly seems impossible, but that could not be proved");
  return {std::move(found.violations), std::move(found.doubt)};
}

Weight Intent::weighAnew(const Case &one) {
  if (one.kind < Claim::Drops && isMeant(one))
    return {};
  // The blame lies with the function that forgets.
  Weight inherited;
  bool isInherited = false;
  for (const Case &same : claimsOfCallees(one)) {
    const Weight &theirs = weigh(same.function, *same.use, same.kind);
    llvm::append_range(inherited.violations, theirs.violations);
    isInherited |= !theirs.doubt.empty();
    if (inherited.doubt.empty())
      inherited.doubt = theirs.doubt;
  }
  if (!inherited.violations.empty() ||
      (isInherited && !one.use->givesBack &&
       bench.kindOf(one.function) == Root::Callable &&
       !analysis.users.isThreadRoutine(one.function)))
    return inherited;
  if (one.kind >= Claim::Drops) {
    const HolderOpinion opinion =
        weighHolder(analysis, bench, one.function, *one.use, one.kind);
    if (opinion.accusation)
      return prosecute(one, *opinion.accusation);
    return {.doubt =
                opinion.doubt.empty() ? "" : withPlaceOf(one, opinion.doubt)};
  }
  if (const auto accusation = accusationOf(one))
    return prosecute(one, *accusation);
  const Protocol &property = analysis.property;
  const std::string &name = program[one.function].name;
  return {.doubt = withPlaceOf(
              one,
              fmt::format("nothing shows that '{}' is meant to have the "
                          "contract \"{}\"; to declare it, add 'extend "
                          "{}{} {{ neutral except \"{}\"; }}'",
                          name, one.use->contract, property.name,
                          property.hasObject() ? "(" + property.objectName + ")"
                                               : "",
                          name))};
}

const Weight &Intent::weigh(FunctionId function, const Use &use,
                            Claim::Kind kind) {
  ++analysis.users.questions;
  const Case one{function, &use, kind};
  const auto [known, isNew] = weights.try_emplace(one.key());
  if (isNew)
    known->second = weighAnew(one);
  return known->second;
}

} // namespace pathverify
