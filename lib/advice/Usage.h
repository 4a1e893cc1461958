// Which calls a project's functions make on which values, in the order of their
// text. It is evidence for rules, and proves nothing.
#pragma once

#include "bind/MacroLog.h"
#include "rules/RuleSet.h"
#include <map>
#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace pathverify {

/// One way in which a function, a method or a macro has to do with a value.
struct Grip {
  enum Place : uint8_t { NoObject, Result, Output, Receiver, Argument };
  enum Gives : uint8_t { Nothing, Pointer, Number, Boolean };

  std::string name;
  Place place = NoObject;
  /// For an argument or an output.
  unsigned index = 0;
  unsigned arguments = 0;
  Gives gives = Nothing;
  bool isOnPointer = false;
  /// Of any kind, unlike `gives`.
  bool returnsPointer = false;
  /// It is declared outside system headers.
  bool isOwn = false;

  auto operator<=>(const Grip &other) const {
    return std::tie(name, place, index) <=>
           std::tie(other.name, other.place, other.index);
  }
  bool operator==(const Grip &other) const {
    return std::is_eq(*this <=> other);
  }
};

struct Touch {
  Grip grip;
  /// As it is spelt.
  std::string value;
  /// The innermost macro that the call is written in, if it has a verb.
  std::string macro;
};

struct FunctionUsage {
  std::vector<Touch> touches;
  /// The function's own grips on the parameters that a statement of its
  /// outermost block passes on, and that call's.
  std::vector<std::pair<Grip, Grip>> handOvers;
  /// The sources that define it.
  std::set<std::string> sources;
};

struct Usage {
  /// By their places.
  std::map<Position, FunctionUsage> functions;
  /// The external functions whose bodies end the process, but which are not
  /// declared so.
  std::set<std::string> halting;
  /// Those that some file calls without seeing a body.
  std::set<std::string> calledUnseen;

  void merge(Usage other);
};

Usage usageOf(clang::ASTContext &context, clang::Preprocessor &preprocessor,
              const MacroLog &macros, const RuleSet &rules);

} // namespace pathverify
