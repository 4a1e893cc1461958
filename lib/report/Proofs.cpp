#include "report/Proofs.h"
#include "report/FileNames.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <map>

namespace pathverify {
namespace {

/// A function's name and a property.
using ProofName = std::pair<std::string, std::string>;

KnownProof entryFor(const Result &result, llvm::StringRef source = "") {
  return {.file = asUtf8(result.position.file),
          .function = recordedName(result.function),
          .signature = recordedName(result.signature),
          .property = asUtf8(result.property),
          .contract = asUtf8(result.contract),
          .source = source == result.position.file ? "" : asUtf8(source),
          .isProved = result.verdict == Verdict::Verified};
}

/// "leaves it held or free" as what comes before the states, and those in
/// order.
std::vector<std::string> partsOfClause(llvm::StringRef clause) {
  llvm::StringRef states = clause.split("leaves ").second;
  if (states.starts_with("'"))
    states = states.drop_front().split('\'').second;
  else if (!states.consume_front("it "))
    states.consume_front("the object ");
  std::vector<std::string> parts{clause.drop_back(states.size()).str()};
  for (const llvm::StringRef state : llvm::split(states, " or "))
    parts.push_back(state.str());
  for (std::string &part : parts)
    llvm::erase_if(part, llvm::isSpace);
  llvm::sort(llvm::drop_begin(parts));
  return parts;
}

/// The recorded and the present functions of one name, for one property.
class Namesakes {
public:
  struct Present {
    KnownProof entry;
    Successor successor;
    /// As a lambda has, whose name then says little.
    bool hasPlaceInName = false;
    bool isTaken = false;
  };

  std::vector<size_t> known;
  std::vector<Present> present;

  /// Pairs the most alike first. `isGone` tells of a file that it is no more.
  void match(llvm::ArrayRef<KnownProof> proofs, WasSearched wasSearched,
             llvm::function_ref<bool(llvm::StringRef)> isGone,
             std::vector<std::optional<Successor>> &successors) {
    const auto join = [&](size_t index, Present &now) {
      if (!successors[index] && !std::exchange(now.isTaken, true))
        successors[index] = now.successor;
    };
    // Nearly all are as they were, which leaves few pairs to rank.
    for (const size_t index : known)
      for (Present &now : present)
        if (!now.isTaken && proofs[index] == now.entry)
          join(index, now);

    using Likeness = std::tuple<bool, bool, size_t, bool, bool>;
    std::multimap<Likeness, std::pair<size_t, Present *>, std::greater<>> pairs;
    for (const size_t index : known) {
      if (successors[index])
        continue;
      const KnownProof &old = proofs[index];
      const bool fileIsGone = isGone(old.file);
      const bool hasLeft = fileIsGone || wasLookedFor(old, wasSearched);
      for (Present &now : present)
        if (!now.isTaken && maySucceed(old, now, fileIsGone, hasLeft))
          pairs.insert({{old.signature == now.entry.signature,
                         old.file == now.entry.file,
                         sharedEnding(old.file, now.entry.file),
                         old.isProved == now.entry.isProved &&
                             isSameContract(old.contract, now.entry.contract),
                         old.isProved == now.entry.isProved},
                        {index, &now}});
    }
    for (const auto &[index, now] : llvm::make_second_range(pairs))
      join(index, *now);
  }

private:
  /// A function may change its file or its type, but not both. A baseline does
  /// not list those without events, so one of these must have changed neither.
  static bool maySucceed(const KnownProof &old, const Present &now,
                         bool fileIsGone, bool hasLeft) {
    const bool sameType = old.signature == now.entry.signature;
    const bool sameFile =
        old.file == now.entry.file ||
        (fileIsGone && sharedEnding(old.file, now.entry.file) != 0);
    if (!now.successor.result)
      return sameFile && sameType && !now.hasPlaceInName;
    if (now.hasPlaceInName)
      return sameFile && sameType;
    return sameFile || (sameType && hasLeft);
  }
};

void addPresent(const Report &report, std::map<ProofName, Namesakes> &byName) {
  using Root = std::tuple<Position, std::string, std::string, std::string>;
  const auto rootOf = [](const Result &result) {
    return Root(result.position, result.function, result.signature,
                result.property);
  };
  const auto add = [&](const Result &result, llvm::StringRef source,
                       Successor successor) {
    KnownProof entry = entryFor(result, source);
    const auto group = byName.find({entry.function, entry.property});
    if (group != byName.end())
      group->second.present.push_back(
          {std::move(entry), successor,
           withoutPlaces(result.function) != result.function});
  };
  std::map<Root, const WatchedRoot *> watched;
  for (const WatchedRoot &root : report.watched)
    watched.try_emplace(rootOf(root.blank), &root);
  std::map<Root, const WatchedRoot *> eventless = watched;
  for (const auto [index, result] : llvm::enumerate(report.results)) {
    const auto root = watched.find(rootOf(result));
    eventless.erase(rootOf(result));
    add(result, report.sourceOf(index),
        {index, root == watched.end() ? nullptr : root->second});
  }
  for (const WatchedRoot *root : llvm::make_second_range(eventless))
    add(root->blank, "", {std::nullopt, root});
}

} // namespace

std::string recordedName(llvm::StringRef name) {
  return asUtf8(withoutPlaces(name, ")"));
}

WatchList::WatchList(llvm::ArrayRef<KnownProof> proofs) {
  for (const KnownProof &proof : proofs)
    if (std::vector<std::string> &listed = properties[proof.function];
        !llvm::is_contained(listed, proof.property))
      listed.push_back(proof.property);
}

llvm::ArrayRef<std::string>
WatchList::propertiesOf(llvm::StringRef function) const {
  const auto found = properties.find(recordedName(function));
  if (found == properties.end())
    return {};
  return found->second;
}

bool wasLookedFor(const KnownProof &proof, WasSearched wasSearched) {
  return wasSearched(proof.property,
                     proof.source.empty() ? proof.file : proof.source);
}

bool isSameContract(llvm::StringRef first, llvm::StringRef second) {
  const auto clausesOf = [](llvm::StringRef contract) {
    std::set<std::vector<std::string>> clauses;
    for (const llvm::StringRef clause : llvm::split(contract, "; "))
      clauses.insert(partsOfClause(clause));
    return clauses;
  };
  return first == second || clausesOf(first) == clausesOf(second);
}

std::vector<std::optional<Successor>>
findSuccessors(llvm::ArrayRef<KnownProof> proofs, const Report &report,
               WasSearched wasSearched) {
  std::map<ProofName, Namesakes> byName;
  for (const auto [index, proof] : llvm::enumerate(proofs))
    byName[{proof.function, proof.property}].known.push_back(index);
  addPresent(report, byName);

  const auto isGone = [&](llvm::StringRef file) {
    return !llvm::sys::fs::exists(pathFrom(report.folder, file));
  };
  std::vector<std::optional<Successor>> successors(proofs.size());
  for (Namesakes &namesakes : llvm::make_second_range(byName))
    namesakes.match(proofs, wasSearched, isGone, successors);
  for (auto [proof, successor] : llvm::zip(proofs, successors))
    if (successor && !proof.source.empty())
      successor->isComparable =
          wasLookedFor(proof, wasSearched) || isGone(proof.source);
  return successors;
}

std::vector<KnownProof> renewProofs(llvm::ArrayRef<KnownProof> old,
                                    const Report &report,
                                    WasSearched wasSearched) {
  std::vector<KnownProof> renewed;
  std::set<size_t> overruled;
  const auto successors = findSuccessors(old, report, wasSearched);
  for (const auto [proof, successor] : llvm::zip(old, successors)) {
    if (!successor) {
      if (!wasLookedFor(proof, wasSearched))
        renewed.push_back(proof);
      continue;
    }
    const std::optional<size_t> index = successor->result;
    if (successor->isComparable ||
        (index && report.results[*index].verdict != Verdict::Verified))
      continue;
    renewed.push_back(proof);
    if (index)
      overruled.insert(*index);
  }
  for (const auto [index, result] : llvm::enumerate(report.results))
    if (!overruled.contains(index))
      renewed.push_back(entryFor(result, report.sourceOf(index)));

  std::set<ProofName> proved;
  for (const KnownProof &proof : renewed)
    if (proof.isProved)
      proved.emplace(proof.function, proof.property);
  llvm::erase_if(renewed, [&](const KnownProof &proof) {
    return !proved.contains({proof.function, proof.property});
  });
  llvm::sort(renewed);
  return renewed;
}

} // namespace pathverify
