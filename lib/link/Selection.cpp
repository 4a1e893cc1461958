#include "link/Selection.h"

#include "llvm/ADT/SetVector.h"
#include <set>

namespace pathverify {
namespace {

using Inputs = std::vector<const Input *>;
/// The inputs that define each symbol, in their order.
using Providers = llvm::StringMap<llvm::SmallVector<const Input *, 1>>;

size_t commonPrefix(llvm::StringRef first, llvm::StringRef second) {
  const size_t length =
      std::mismatch(first.begin(), first.end(), second.begin(), second.end())
          .first -
      first.begin();
  // Only whole folders count.
  return first.take_front(length).rfind('/') + 1;
}

/// One program, as it grows.
class Growth {
public:
  Growth(const Providers &providers, const llvm::DenseSet<const Input *> &mains)
      : providers(providers), mains(mains) {}

  void add(const Input &input) {
    if (!members.insert(&input))
      return;
    for (const auto &[symbol, isStrong] : input.defined) {
      defined[symbol] |= isStrong;
      // A build links a source whether or not a weak symbol would do.
      if (!isStrong && input.kind == Input::Source)
        wanted.push_back(symbol);
    }
    llvm::append_range(wanted, input.needed);
  }

  /// Adds what the members need, leaving the doubtful choices to the last.
  void complete() {
    for (size_t next = 0; next < wanted.size() || !doubtful.empty();) {
      if (next == wanted.size()) {
        choose(doubtful.pop_back_val());
        continue;
      }
      const llvm::StringRef symbol = wanted[next++];
      const Inputs found = candidatesFor(symbol);
      if (found.size() > 1 && found.front()->kind != Input::Member)
        doubtful.push_back(symbol);
      else if (!found.empty())
        add(*found.front());
    }
  }

  bool clashesWith(const Input &input) const {
    return llvm::any_of(input.defined, [&](const auto &entry) {
      return entry.second && (defined.lookup(entry.first()) ||
                              llvm::is_contained(ambiguous, entry.first()));
    });
  }

  /// Whether `input` needs nothing that only files outside would give.
  bool satisfies(const Input &input) const {
    return llvm::all_of(input.needed, [&](llvm::StringRef symbol) {
      return defined.contains(symbol) || !providers.contains(symbol);
    });
  }

  bool contains(const Input &input) const { return members.contains(&input); }

  Selection finish() const {
    Selection selection{{members.begin(), members.end()}, {}, ambiguous};
    // A shared library yields to all that is linked before it.
    llvm::sort(selection.inputs, [](const Input *a, const Input *b) {
      return std::pair(a->kind == Input::SharedLibrary, a) <
             std::pair(b->kind == Input::SharedLibrary, b);
    });
    return selection;
  }

private:
  Inputs candidatesFor(llvm::StringRef symbol) const {
    Inputs found;
    const auto known = defined.find(symbol);
    for (const Input *input : providers.lookup(symbol)) {
      const bool isBetter = known == defined.end() ||
                            (input->kind == Input::Source && !known->second &&
                             input->defined.lookup(symbol));
      const bool isOtherProgram =
          input->kind != Input::Member &&
          (mains.contains(input) || clashesWith(*input));
      if (isBetter && !isOtherProgram)
        found.push_back(input);
    }
    const auto isStrong = [&](const Input *input) {
      return input->kind == Input::Member || input->defined.lookup(symbol);
    };
    // Any file's copy of an inline function will do.
    if (llvm::any_of(found, isStrong))
      std::erase_if(found, std::not_fn(isStrong));
    else if (!found.empty())
      found.resize(1);
    return found;
  }

  bool needsOtherMain(const Input &input) const {
    return llvm::any_of(input.needed, [&](llvm::StringRef symbol) {
      const auto found = providers.find(symbol);
      return !defined.contains(symbol) && found != providers.end() &&
             llvm::all_of(found->second, [&](const Input *provider) {
               return mains.contains(provider);
             });
    });
  }

  /// Takes the file that can be linked here and lies nearest, if that is one.
  void choose(llvm::StringRef symbol) {
    Inputs found = candidatesFor(symbol);
    if (found.empty())
      return;
    const auto merit = [&](const Input *input) {
      return std::pair(!needsOtherMain(*input),
                       commonPrefix(members.front()->name, input->name));
    };
    const Input *best =
        *llvm::max_element(found, [&](const Input *a, const Input *b) {
          return merit(a) < merit(b);
        });
    if (llvm::all_of(found, [&](const Input *other) {
          return other == best || merit(other) < merit(best);
        }))
      add(*best);
    else if (!llvm::is_contained(ambiguous, symbol))
      ambiguous.push_back(symbol.str());
  }

  const Providers &providers;
  const llvm::DenseSet<const Input *> &mains;
  llvm::SetVector<const Input *> members;
  /// Whether each is strong.
  llvm::StringMap<bool> defined;
  std::vector<llvm::StringRef> wanted;
  llvm::SmallVector<llvm::StringRef> doubtful;
  std::vector<std::string> ambiguous;
};

class Selector {
public:
  explicit Selector(Inputs all) : inputs(std::move(all)) {
    // Archives alone are taken whole.
    const bool takesAllMembers = llvm::all_of(inputs, [](const Input *input) {
      return input->kind == Input::Member ||
             input->kind == Input::SharedLibrary;
    });
    for (const Input *input : inputs) {
      if (input->kind == Input::SharedLibrary)
        continue;
      for (const auto &entry : input->defined)
        if (!input->isLinked())
          providers[entry.first()].push_back(input);
      if (input->kind == Input::Member && !takesAllMembers)
        continue;
      (input->hasMain() ? starts : others).push_back(input);
    }
    mains.insert(starts.begin(), starts.end());
  }

  std::vector<Selection> run() {
    for (const Input *start : starts)
      begin(*start);
    if (starts.empty())
      begin(others.empty() ? *inputs.front() : *others.front());
    if (programs.size() == 1)
      takeAll(programs.front());
    else
      attachLeftovers();
    std::vector<Selection> selections;
    for (const Growth &program : programs)
      selections.push_back(program.finish());
    for (const Input *input : others)
      if (!isUsed(*input))
        selections.push_back(libraryFrom(*input));
    return selections;
  }

private:
  bool isUsed(const Input &input) const {
    return llvm::any_of(programs, [&](const Growth &program) {
      return program.contains(input);
    });
  }

  void begin(const Input &start) {
    Growth &program = programs.emplace_back(providers, mains);
    program.add(start);
    // Objects that are named are linked, even if they then clash.
    for (const Input *input : inputs)
      if (input->kind == Input::SharedLibrary ||
          (input->kind == Input::Object && starts.size() <= 1))
        program.add(*input);
    program.complete();
  }

  void takeAll(Growth &program) {
    for (const Input *input : others)
      if (!isUsed(*input) && !program.clashesWith(*input))
        program.add(*input);
    program.complete();
  }

  /// A file that nothing names may still register itself with a program.
  void attachLeftovers() {
    for (const Input *input : others)
      if (!isUsed(*input))
        for (Growth &program : programs)
          if (!program.clashesWith(*input) && program.satisfies(*input))
            program.add(*input);
  }

  Selection libraryFrom(const Input &first) {
    Growth library(providers, mains);
    library.add(first);
    takeAll(library);
    Selection selection = library.finish();
    for (const Input *input : selection.inputs)
      if (isUsed(*input))
        selection.borrowed.insert(input);
    programs.push_back(std::move(library));
    return selection;
  }

  Inputs inputs;
  Providers providers;
  /// Those with a `main`, and those without that belong to some program.
  Inputs starts, others;
  llvm::DenseSet<const Input *> mains;
  std::vector<Growth> programs;
};

/// Flags may also give each compile of a file its own names, for one program.
bool areAlternatives(const Input &a, const Input &b) {
  const auto isInBoth = [&](const auto &entry) {
    return b.defined.contains(entry.first());
  };
  return a.kind == Input::Source && a.name == b.name &&
         (llvm::all_of(a.defined, isInBoth) ||
          llvm::any_of(a.defined, [&](const auto &entry) {
            return entry.second && isInBoth(entry);
          }));
}

/// A program has at most one input of each group.
std::vector<Inputs> groupAlternatives(llvm::ArrayRef<Input> inputs) {
  std::vector<Inputs> groups;
  for (const Input &input : inputs) {
    auto group = groups.rbegin();
    while (group != groups.rend() && group->front()->name == input.name &&
           !areAlternatives(*group->front(), input))
      ++group;
    if (group != groups.rend() && group->front()->name == input.name)
      group->push_back(&input);
    else
      groups.push_back({&input});
  }
  return groups;
}

/// Nothing records the linker's flags, but `--wrap` needs such a function.
std::vector<std::string> wrappedSymbols(llvm::ArrayRef<Input> inputs) {
  std::set<std::string> wrapped;
  const auto note = [&](llvm::StringRef symbol) {
    if (symbol.consume_front("__wrap_"))
      wrapped.insert(symbol.str());
  };
  for (const Input &input : inputs) {
    llvm::for_each(input.defined.keys(), note);
    llvm::for_each(input.needed, note);
    if (input.kept)
      llvm::for_each(input.kept->keys(), note);
    for (const FileModel &model : input.models)
      for (const StoredFunction &function : model.functions)
        note(function.symbol);
  }
  return {wrapped.begin(), wrapped.end()};
}

} // namespace

std::vector<Selection> selectPrograms(llvm::ArrayRef<Input> inputs) {
  constexpr size_t MaxCombinations = 8;
  const std::vector<Inputs> groups = groupAlternatives(inputs);
  size_t combinations = 1, largest = 0;
  llvm::DenseSet<const Input *> alternatives;
  for (const Inputs &group : groups) {
    combinations = llvm::SaturatingMultiply(combinations, group.size());
    largest = std::max(largest, group.size());
    if (group.size() > 1)
      alternatives.insert(group.begin(), group.end());
  }
  // Otherwise each configuration is still tried once.
  const bool triesAll = !inputs.empty() && combinations <= MaxCombinations;

  const std::vector<std::string> wrapped = wrappedSymbols(inputs);
  std::vector<Selection> selections;
  for (size_t round = 0; round < (triesAll ? combinations : largest); ++round) {
    Inputs chosen;
    for (size_t digits = round; const Inputs &group : groups) {
      chosen.push_back(group[digits % group.size()]);
      digits /= triesAll ? group.size() : 1;
    }
    for (Selection &selection : Selector(std::move(chosen)).run()) {
      selection.wrapped = wrapped;
      for (const Input *input : selection.inputs)
        if (!triesAll && alternatives.contains(input))
          selection.sampled.push_back(input);
      if (llvm::none_of(selections, [&](const Selection &known) {
            return known.inputs == selection.inputs &&
                   known.borrowed == selection.borrowed;
          }))
        selections.push_back(std::move(selection));
    }
  }
  return selections;
}

} // namespace pathverify
