#include "advice/Candidates.h"

#include "advice/Verbs.h"
#include "transfer/Habits.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

namespace pathverify {
namespace {

/// One function may do anything by chance.
constexpr size_t MinFunctionsOfPair = 2;
/// Each is tried by the verifier, and read by a person.
constexpr size_t MaxFamilies = 32, MaxBorrowers = 16;

/// Pairs that share an opener or a closer, and so belong to one property.
struct Family {
  Affinity affinity;
  std::set<Grip> openers, closers;
  size_t functions = 0;
};

std::string patternOf(const Grip &grip, const std::string &object) {
  std::vector<std::string> arguments;
  if (grip.place == Grip::Argument || grip.place == Grip::Output) {
    arguments.assign(grip.index, "_");
    arguments.push_back(grip.place == Grip::Output ? "*" + object : object);
  }
  if (arguments.size() < grip.arguments)
    arguments.emplace_back("...");
  return fmt::format("{}{}({})",
                     grip.place == Grip::Result     ? object + " = "
                     : grip.place == Grip::Receiver ? object + "."
                                                    : "",
                     grip.name, llvm::join(arguments, ", "));
}

std::string conditionOf(const Grip &opener) {
  if (opener.gives == Grip::Nothing)
    return "";
  if (opener.gives != Grip::Number)
    return " when result != 0";
  return opener.place == Grip::Result   ? " when result >= 0"
         : opener.place == Grip::Output ? " when result == 0"
                                        : " assuming result == 0";
}

std::string clause(llvm::StringRef head, llvm::ArrayRef<std::string> patterns) {
  if (patterns.empty())
    return "";
  return fmt::format("  {}{}{};\n", head.str(),
                     patterns.size() == 1 ? " " : "\n      ",
                     llvm::join(patterns, "\n    | "));
}

class CandidateFinder {
public:
  CandidateFinder(const Usage &usage, const RuleSet &rules)
      : usage(usage), rules(rules) {
    for (const Protocol &protocol :
         llvm::concat<const Protocol>(rules.protocols, rules.disabled))
      takenNames.insert(protocol.name);
  }

  std::vector<Candidate> find() {
    for (const Family &family : findFamilies())
      addProperty(family);
    for (const Protocol &protocol : rules.protocols)
      addExtension(protocol);
    addNoReturns();
    return std::move(found);
  }

private:
  using Pair = std::pair<Grip, Grip>;

  bool isEvent(const std::string &name) {
    const auto [known, isNew] = events.try_emplace(name);
    if (isNew)
      for (const Protocol &protocol : rules.protocols)
        for (const Event &event : protocol.events)
          for (const CallPattern &pattern : event.patterns)
            known->second |= pattern.name.matches(name);
    return known->second;
  }

  const std::optional<Affinity> &affinityBetween(const Grip &first,
                                                 const Grip &second) {
    const auto [known, isNew] =
        affinities.try_emplace({first.name, second.name});
    if (isNew)
      known->second = affinityOf(first.name, second.name);
    return known->second;
  }

  bool mayPair(const Grip &first, const Grip &second) {
    if (!first.isOwn || !second.isOwn || second.place == Grip::Result ||
        second.place == Grip::Output ||
        first.isOnPointer != second.isOnPointer ||
        ((second.place == Grip::NoObject || second.place == Grip::Receiver) &&
         second.arguments != 0) ||
        second.returnsPointer)
      return false;
    const std::optional<Affinity> &affinity = affinityBetween(first, second);
    if (!affinity || isEvent(first.name) || isEvent(second.name))
      return false;
    const bool isMade =
        first.place == Grip::Result || first.place == Grip::Output;
    if (isMade)
      return affinity->kind != Affinity::Held;
    // Nothing says which number means success.
    if (first.gives == Grip::Number && affinity->isAttempt)
      return false;
    // What is given to a maker is mostly not what it makes.
    return first.place == second.place && first.index == second.index &&
           (affinity->kind != Affinity::Owned ||
            (first.place != Grip::NoObject && first.gives != Grip::Pointer &&
             (affinity->firstVerb == "init" || affinity->firstVerb == "open")));
  }

  /// How many functions use the one and then the other on one value.
  std::map<Pair, size_t> countPairs(std::map<Grip, size_t> &users) {
    std::map<Pair, size_t> pairs;
    for (const auto &[place, function] : usage.functions) {
      std::map<llvm::StringRef, std::set<Grip>> earlier;
      std::set<Pair> own;
      for (const Touch &touch : function.touches) {
        const auto [verbal, isNew] = verbs.try_emplace(touch.grip.name);
        if (isNew)
          verbal->second = hasVerb(touch.grip.name);
        if (!verbal->second)
          continue;
        if (!touch.macro.empty())
          wrapped[touch.macro].insert(touch.grip.name);
        std::set<Grip> &before = earlier[touch.value];
        for (const Grip &first : before)
          if (mayPair(first, touch.grip))
            own.emplace(first, touch.grip);
        before.insert(touch.grip);
      }
      std::set<Grip> used;
      for (const auto &[value, grips] : earlier)
        used.insert(grips.begin(), grips.end());
      for (const Grip &grip : used)
        ++users[grip];
      for (const Pair &pair : own)
        ++pairs[pair];
    }
    return pairs;
  }

  std::vector<Family> findFamilies() {
    std::map<Grip, size_t> users;
    std::map<Pair, size_t> pairs = countPairs(users);
    // Most who take a lock release it. What is made is often kept.
    std::erase_if(pairs, [&](const auto &each) {
      const auto &[opener, closer] = each.first;
      const bool isMade =
          opener.place == Grip::Result || opener.place == Grip::Output;
      return each.second * (isMade ? 8 : 2) < users[opener];
    });
    std::set<std::string> halves;
    for (const auto &[opener, closer] : llvm::make_first_range(pairs))
      halves.insert({opener.name, closer.name});
    // A rule on the inner call holds for the macro around it too.
    const auto isWrapper = [&](const Grip &grip) {
      return llvm::any_of(wrapped[grip.name], [&](const std::string &inner) {
        return inner != grip.name && (halves.contains(inner) || isEvent(inner));
      });
    };
    std::vector<Family> families;
    for (const auto &[pair, functions] : pairs) {
      if (isWrapper(pair.first) || isWrapper(pair.second))
        continue;
      Family family{*affinityBetween(pair.first, pair.second),
                    {pair.first},
                    {pair.second},
                    functions};
      std::erase_if(families, [&](Family &other) {
        if (!other.openers.contains(pair.first) &&
            !other.closers.contains(pair.second))
          return false;
        if (other.functions > family.functions)
          family.affinity = other.affinity;
        family.openers.merge(other.openers);
        family.closers.merge(other.closers);
        family.functions += other.functions;
        return true;
      });
      families.push_back(std::move(family));
    }
    llvm::sort(families, [](const Family &a, const Family &b) {
      return std::tie(b.functions, *a.openers.begin()) <
             std::tie(a.functions, *b.openers.begin());
    });
    // Two arguments that the same calls share make one rule.
    std::set<std::string> seen;
    std::erase_if(families, [&](const Family &family) {
      return family.functions < MinFunctionsOfPair ||
             !seen.insert(family.openers.begin()->name).second;
    });
    families.resize(std::min(families.size(), MaxFamilies));
    return families;
  }

  /// The functions without a body in sight that get a value which is released
  /// afterwards, the commonest first.
  std::vector<std::string>
  borrowersBefore(llvm::function_ref<bool(const Grip &)> isCloser,
                  llvm::function_ref<bool(const Grip &)> isKnown,
                  const std::string &object, std::set<std::string> &sources) {
    std::map<Grip, size_t> counts;
    for (const auto &[place, function] : usage.functions) {
      std::map<llvm::StringRef, std::set<Grip>> earlier;
      std::set<Grip> lent;
      for (const Touch &touch : function.touches)
        if (isCloser(touch.grip))
          lent.merge(earlier[touch.value]);
        else if (touch.grip.place == Grip::Result ||
                 touch.grip.place == Grip::Output)
          earlier.erase(touch.value);
        else if (touch.grip.place != Grip::NoObject &&
                 usage.calledUnseen.contains(touch.grip.name) &&
                 !isKnown(touch.grip))
          earlier[touch.value].insert(touch.grip);
      for (const Grip &grip : lent)
        ++counts[grip];
      if (!lent.empty())
        sources.insert(function.sources.begin(), function.sources.end());
    }
    // One that may release it does so in place of its caller.
    for (const auto &[place, function] : usage.functions)
      for (const auto &[own, callee] : function.handOvers)
        if (isCloser(callee))
          counts.erase(own);
    std::multimap<size_t, Grip, std::greater<>> ranked;
    for (const auto &[grip, count] : counts)
      ranked.emplace(count, grip);
    std::vector<std::string> patterns;
    for (const auto &[count, grip] : ranked)
      if (patterns.size() < MaxBorrowers && !soundsLikeKeeper(grip.name))
        patterns.push_back(patternOf(grip, object));
    return patterns;
  }

  /// The `borrows` and `takes` clauses for what `isCloser` releases.
  std::string clausesOn(llvm::function_ref<bool(const Grip &)> isCloser,
                        llvm::function_ref<bool(const Grip &)> isKnown,
                        const std::string &object,
                        std::set<std::string> &sources) {
    std::set<std::string> takers;
    for (const auto &[place, function] : usage.functions)
      for (const auto &[own, callee] : function.handOvers)
        if (isCloser(callee) && !isKnown(own) &&
            usage.calledUnseen.contains(own.name))
          takers.insert(patternOf(own, object));
    return clause("borrows",
                  borrowersBefore(isCloser, isKnown, object, sources)) +
           clause("takes", std::vector(takers.begin(), takers.end()));
  }

  std::string freeNameFor(const Affinity &affinity) {
    std::string stem = affinity.stem;
    if (affinity.kind != Affinity::Owned || stem.empty())
      stem += (stem.empty() ? "" : "_") + affinity.firstVerb;
    std::string name = stem;
    for (unsigned number = 2; !takenNames.insert(name).second; ++number)
      name = fmt::format("{}_{}", stem, number);
    return name;
  }

  void addProperty(const Family &family) {
    const Affinity &affinity = family.affinity;
    const Grip &opener = *family.openers.begin();
    const bool isMade =
        opener.place == Grip::Result || opener.place == Grip::Output;
    const std::string object = "x";
    Candidate candidate{
        .property = freeNameFor(affinity),
        .evidence = fmt::format("{} functions use both halves on one value.",
                                family.functions)};
    const auto isHalf = [&](const Grip &grip) {
      return family.openers.contains(grip) || family.closers.contains(grip);
    };
    for (const auto &[place, function] : usage.functions)
      if (llvm::any_of(function.touches,
                       [&](const Touch &touch) { return isHalf(touch.grip); }))
        candidate.sources.insert(function.sources.begin(),
                                 function.sources.end());
    std::vector<std::string> opens;
    std::vector<std::string> closes;
    for (const Grip &grip : family.openers)
      opens.push_back(patternOf(grip, object) + conditionOf(grip));
    for (const Grip &grip : family.closers)
      closes.push_back(patternOf(grip, object));
    const std::string &first = affinity.firstVerb;
    const std::string &second = affinity.secondVerb;
    std::string &text = candidate.text = fmt::format(
        "property {}{} \"each {} has its {}\" {{\n", candidate.property,
        opener.place == Grip::NoObject ? "" : "(" + object + ")", first,
        second);
    if (affinity.kind == Affinity::Held)
      text += "  per thread;\n";
    text += clause("event " + first + ":", opens) +
            clause("event " + second + ":", closes);
    if (isMade || affinity.kind == Affinity::Owned)
      text += clausesOn(
          [&](const Grip &grip) { return family.closers.contains(grip); },
          isHalf, object, candidate.sources);
    if (isMade)
      text += fmt::format("  ignore {} {} 0;\n  all ({} {})?;\n", object,
                          opener.isOnPointer ? "==" : "<", first, second);
    else if (affinity.kind == Affinity::Owned)
      text += fmt::format("  all ({} {})*;\n", first, second);
    else
      text += fmt::format("  balanced {}/{};\n", first, second);
    text += "}\n";
    found.push_back(std::move(candidate));
  }

  void addExtension(const Protocol &protocol) {
    if (protocol.isConstraint || protocol.perThread || !protocol.hasObject())
      return;
    std::set<Grip> closers;
    for (const auto [index, event] : llvm::enumerate(protocol.events))
      for (const CallPattern &pattern : event.patterns)
        for (const auto [place, argument] : llvm::enumerate(pattern.arguments))
          if (argument.kind == ArgumentPattern::Object && !pattern.isOnOwner &&
              pattern.arguments.size() == 1 &&
              finishes(*protocol.acceptor, EventId(index)))
            closers.insert({pattern.name.text, Grip::Argument});
    const auto isKnown = [&](const Grip &grip) {
      return isEvent(grip.name) ||
             llvm::any_of(llvm::concat<const CallPattern>(protocol.borrowers,
                                                          protocol.takers),
                          [&](const CallPattern &pattern) {
                            return pattern.name.matches(grip.name);
                          });
    };
    Candidate candidate{
        .property = protocol.name,
        .isExtension = true,
        .evidence = "A caller releases what a borrower was given; the body of "
                    "a taker always does."};
    const std::string clauses =
        clausesOn([&](const Grip &grip) { return closers.contains(grip); },
                  isKnown, protocol.objectName, candidate.sources);
    candidate.text = fmt::format("extend {}({}) {{\n{}}}\n", protocol.name,
                                 protocol.objectName, clauses);
    if (!clauses.empty())
      found.push_back(std::move(candidate));
  }

  void addNoReturns() {
    std::vector<std::string> names;
    std::ranges::set_intersection(usage.halting, usage.calledUnseen,
                                  std::back_inserter(names));
    if (!names.empty())
      found.push_back(
          {.text = fmt::format("noreturn {};\n", llvm::join(names, ", ")),
           .evidence = "No path through their bodies returns, and other files "
                       "call them."});
  }

  const Usage &usage;
  const RuleSet &rules;
  std::vector<Candidate> found;
  std::set<std::string> takenNames;
  llvm::StringMap<bool> events, verbs;
  std::map<std::pair<std::string, std::string>, std::optional<Affinity>>
      affinities;
  /// For each macro, the calls and macros that it is written with.
  llvm::StringMap<std::set<std::string>> wrapped;
};

} // namespace

std::vector<Candidate> findCandidates(const Usage &usage,
                                      const RuleSet &rules) {
  return CandidateFinder(usage, rules).find();
}

} // namespace pathverify
