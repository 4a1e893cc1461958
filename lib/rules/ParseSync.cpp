#include "rules/ParseSync.h"

#include "rules/ParsePattern.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pathverify {

static void requireName(TokenReader &in, const CallPattern &pattern,
                        llvm::StringRef name) {
  if (llvm::none_of(pattern.arguments, [&](const ArgumentPattern &argument) {
        return argument.name == name;
      }))
    in.fail(pattern.name.position,
            "the pattern must call one argument '" + name + "'");
}

static void checkPattern(TokenReader &in, Sync operation,
                         const CallPattern &pattern) {
  if (operation == Sync::Start || operation == Sync::Once)
    requireName(in, pattern, TaskName);
  if (operation == Sync::AwaitChange)
    requireName(in, pattern, ArgumentName);
  if ((operation == Sync::Count || operation == Sync::Capacity) &&
      !pattern.times)
    in.fail(pattern.name.position, "the pattern needs 'times' for the number");
}

void parseSync(TokenReader &in, RuleSet &rules) {
  const Token &word = in.expectWord("an operation");
  const auto *spelling =
      llvm::find_if(SyncSpellings, [&](const SyncSpelling &known) {
        return !known.name.empty() && word.is(known.name);
      });
  if (spelling == SyncSpellings.end()) {
    llvm::SmallVector<llvm::StringRef> names;
    for (const SyncSpelling &known : SyncSpellings)
      if (!known.name.empty())
        names.push_back(known.name);
    in.fail(word, "unknown operation '" + word.text + "'; the operations are " +
                      llvm::join(names, ", "));
    return;
  }
  llvm::StringRef object;
  if (in.accept("(")) {
    object = in.expectWord("a name for the object").text;
    in.expect(")");
  } else if (spelling->object == SyncSpelling::Needed) {
    in.fail(word, "'" + word.text + "' needs an object, as in '" + word.text +
                      "(x)'");
  }
  if (object == TaskName || object == ArgumentName)
    in.fail(word, "the object cannot be called '" + object + "'");
  in.expect(":");

  const size_t index = spelling - SyncSpellings.begin();
  std::vector<CallPattern> patterns;
  parsePatterns(in, {PatternScope::ForEvent, object, rules.traits}, patterns);
  for (const CallPattern &pattern : patterns)
    checkPattern(in, static_cast<Sync>(index), pattern);
  Protocol &all = rules.synchronisation;
  all.events.resize(SyncSpellings.size());
  if (object.empty())
    llvm::append_range(all.events[index].patterns, std::move(patterns));
  else
    in.check(word, appendRenamed(all.events[index].patterns,
                                 std::move(patterns), object, all.objectName));
}

void parseInterrupt(TokenReader &in, RuleSet &rules) {
  const Token &first = in.peek();
  const std::vector<NamePattern> names = parseNames(in);
  if (names.size() != 1 || names.front().isGlob)
    in.fail(first, "an interrupt names one handler");
  Interrupt interrupt{names.front()};
  Protocol &all = rules.synchronisation;
  all.events.resize(SyncSpellings.size());
  in.expect("{");
  while (in.continuesBlock()) {
    const bool enables = in.accept("enable");
    if (!enables && !in.accept("disable"))
      in.failExpecting("'enable' or 'disable'");
    in.expect(":");
    std::vector<CallPattern> patterns;
    parsePatterns(in, {PatternScope::ForEvent, "", rules.traits}, patterns);
    in.expect(";");
    interrupt.startsEnabled &= !enables;
    for (CallPattern &pattern : patterns) {
      if (pattern.times)
        in.fail(pattern.times->position, "an interrupt's pattern has no count");
      pattern.times = Condition{.value = interrupt.number()};
      all.events[static_cast<size_t>(enables ? Sync::Enable : Sync::Disable)]
          .patterns.push_back(std::move(pattern));
    }
  }
  if (llvm::any_of(rules.interrupts, [&](const Interrupt &earlier) {
        return earlier.handler.text == interrupt.handler.text;
      }))
    in.fail(first, "'" + interrupt.handler.text + "' is already an interrupt");
  rules.interrupts.push_back(std::move(interrupt));
}

} // namespace pathverify
