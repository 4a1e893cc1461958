#include "rules/RuleReader.h"

#include "rules/Glob.h"
#include "rules/Locks.h"
#include "rules/Options.h"
#include "rules/ParseCondition.h"
#include "rules/ParseModels.h"
#include "rules/ParsePattern.h"
#include "rules/ParseSync.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pathverify {

static llvm::Error tooLong(const Position &start) {
  return llvm::make_error<RuleError>(start, "the rules are longer than 1 MiB");
}

/// `path` as seen from `folder`.
static std::string resolve(llvm::StringRef folder, llvm::StringRef path) {
  llvm::SmallString<256> joined(llvm::sys::path::is_absolute(path) ? ""
                                                                   : folder);
  llvm::sys::path::append(joined, path);
  return joined.str().str();
}

llvm::Error RuleReader::readPack(const Pack &pack) {
  catalogue.enable(pack.name);
  if (!packsRead.insert(pack.name).second)
    return llvm::Error::success();
  const llvm::SaveAndRestore inPack(currentPack, pack.name);
  return readText(pack.text, {"<pack " + pack.name.str() + ">", 1, 1});
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
RuleReader::load(llvm::StringRef path) {
  const auto unreadable = [&](const std::string &why) {
    return llvm::createStringError("cannot read the rules in '" + path +
                                   "': " + why);
  };
  const llvm::ErrorOr<llvm::vfs::Status> status = files.status(path);
  if (!status)
    return unreadable(status.getError().message());
  // A pipe or a device might never end.
  if (!status->isRegularFile())
    return unreadable("not a regular file");
  if (status->getSize() > MaxBytes)
    return tooLong({path.str(), 1, 1});
  auto buffer = files.getBufferForFile(path);
  if (!buffer)
    return unreadable(buffer.getError().message());
  return std::move(*buffer);
}

llvm::Error RuleReader::replayNext() {
  const RuleText &next = recorded->front();
  recorded = recorded->drop_front();
  return readText(next.text, next.start);
}

llvm::Error RuleReader::replay(llvm::ArrayRef<RuleText> texts) {
  for (recorded = texts; !recorded->empty();)
    if (llvm::Error error = replayNext())
      return error;
  return llvm::Error::success();
}

llvm::Error RuleReader::readFile(llvm::StringRef path) {
  // A file that does not come next had been read before.
  if (recorded)
    return !recorded->empty() && recorded->front().start.file == path
               ? replayNext()
               : llvm::Error::success();
  auto buffer = load(path);
  if (!buffer)
    return buffer.takeError();
  llvm::SmallString<256> identity;
  if (files.getRealPath(path, identity))
    identity = path;
  if (!filesRead.insert(identity).second)
    return llvm::Error::success();
  rules.files.push_back(path.str());
  return readText((*buffer)->getBuffer(), {path.str(), 1, 1});
}

llvm::Error RuleReader::readText(llvm::StringRef text, const Position &start) {
  if (text.size() > MaxBytes)
    return tooLong(start);
  if (currentPack.empty())
    rules.texts.push_back({text.str(), {start.file, start.line, start.column}});
  llvm::Expected<std::vector<Token>> tokens = tokenise(text, start);
  if (!tokens)
    return tokens.takeError();
  TokenReader in(std::move(*tokens), start.file);
  in.isStored = recorded.has_value();
  while (!in.atEnd())
    parseStatement(in);
  return in.error();
}

llvm::Expected<bool> RuleReader::isRoot(llvm::StringRef path) {
  auto buffer = load(path);
  if (!buffer)
    return buffer.takeError();
  auto tokens = tokenise((*buffer)->getBuffer(), {path.str(), 1, 1});
  if (!tokens)
    return tokens.takeError();
  // Files are applied from the outermost in, so this one cannot be parsed yet.
  TokenReader in(std::move(*tokens), path.str());
  int depth = 0;
  for (bool beginsStatement = true; !in.atEnd();) {
    const Token &token = in.take();
    if (beginsStatement && token.is("root") && in.peek().is(";"))
      return true;
    depth += token.is("{") ? 1 : 0;
    depth -= token.is("}") ? 1 : 0;
    beginsStatement = depth == 0 && (token.is(";") || token.is("}"));
  }
  return false;
}

llvm::Expected<RuleSet> RuleReader::finish() {
  llvm::Expected<std::vector<Protocol>> protocols = catalogue.finish();
  if (!protocols)
    return protocols.takeError();
  rules.protocols = std::move(*protocols);
  llvm::for_each(rules.protocols, classifyLockEvents);
  rules.disabled = catalogue.takeDisabled();
  rules.switchOff([](const Protocol &) { return false; });
  return std::move(rules);
}

void RuleReader::parseStatement(TokenReader &in) {
  const Token &keyword = in.peek();
  const bool isDefault = in.peek(1).is("property") && in.accept("default");
  if (in.accept("property") || in.accept("constraint")) {
    parseDeclaration(in, keyword.is("constraint"), isDefault);
    return;
  }
  if (in.accept("extend")) {
    catalogue.add(parseExtension(in, rules.traits));
    return;
  }

  if (in.accept("interrupt")) {
    parseInterrupt(in, rules);
    return;
  }
  if (in.accept("use")) {
    do
      parseUse(in);
    while (in.accept(","));
  } else if (in.accept("exclude")) {
    do
      parseExclusion(in);
    while (in.accept(","));
  } else if (in.accept("disable")) {
    for (const Token &name : in.expectWords("a pack or a property"))
      catalogue.disable(name.text, in.positionOf(name));
  } else if (in.accept("entry")) {
    llvm::append_range(rules.entries, parseNames(in));
  } else if (in.accept("option")) {
    do
      parseOption(in);
    while (in.accept(","));
  } else if (in.accept("trait")) {
    parseTrait(in);
  } else if (in.accept("sync")) {
    parseSync(in, rules);
  } else if (in.accept("models")) {
    parseModels(in, rules);
  } else if (!in.accept("root") && !parseRole(in) && !keyword.is(";")) {
    in.failExpecting("a rule such as 'property', 'use' or 'entry'");
  }
  in.expect(";");
}

/// Reads the functions that have `role`, or the calls.
static void parseHolders(TokenReader &in, Role role, RuleSet &rules) {
  const size_t start = in.mark();
  std::vector<NamePattern> names = parseNames(in);
  if (names.size() != 1 || !in.peek().is("(") ||
      (role != Role::NoReturn && role != Role::Exits &&
       role != Role::EndsThread)) {
    std::vector<std::string> thrown;
    if (role == Role::Throws || role == Role::Fails)
      while (in.accept(thrown.empty() ? "as" : ","))
        thrown.push_back(parseQualifiedWord(in, "a class"));
    for (NamePattern &name : names)
      rules.roles.push_back({role, std::move(name), thrown});
    return;
  }
  in.rewind(start);
  std::vector<CallPattern> patterns;
  parsePatterns(in, {PatternScope::ForRole}, patterns);
  for (CallPattern &pattern : patterns)
    rules.callRoles.push_back({role, std::move(pattern)});
}

bool RuleReader::parseRole(TokenReader &in) {
  struct Spelling {
    llvm::StringLiteral verb, second;
    Role role;
  };
  // Of those with one verb, the last is meant unless another's word follows.
  constexpr Spelling Spellings[] = {
      {"noreturn", "", Role::NoReturn},
      {"exits", "", Role::Exits},
      {"defers", "", Role::RunsAtExit},
      {"allocates", "zeroed", Role::AllocatesZeroed},
      {"allocates", "", Role::Allocates},
      {"reallocates", "", Role::Reallocates},
      {"frees", "", Role::Frees},
      {"copies", "", Role::Copies},
      {"fills", "", Role::Fills},
      {"zeroes", "", Role::Zeroes},
      {"starts", "thread", Role::StartsThread},
      {"ends", "thread", Role::EndsThread},
      {"cancels", "thread", Role::CancelsThread},
      {"waits", "", Role::Waits},
      {"sets", "cleanup", Role::SetsCleanup},
      {"sets", "handler", Role::SetsHandler},
      {"sets", "jump", Role::SetsJump},
      {"jumps", "", Role::Jumps},
      {"raises", "", Role::Raises},
      {"throws", "", Role::Throws},
      {"fails", "", Role::Fails},
      {"pure", "", Role::Pure},
      {"keeps", "callbacks", Role::KeepsCallbacks},
      {"keeps", "buffer", Role::KeepsBuffer},
      {"returns", "error", Role::ReturnsError},
      {"returns", "failure", Role::ReturnsFailure},
      {"returns", "null", Role::ReturnsNull},
      {"returns", "count", Role::ReturnsCount},
      {"returns", "status", Role::ReturnsStatus},
      {"observes", "", Role::Observes},
  };
  for (const auto &[verb, second, role] : Spellings) {
    // In `allocates zeroed;` the second word is the function.
    const bool hasSecond =
        in.peek(1).is(second) && !in.peek(2).is(";") && !in.peek(2).is(",");
    const bool hasSibling =
        role == Role::AllocatesZeroed || role == Role::SetsCleanup ||
        role == Role::SetsHandler || role == Role::ReturnsError ||
        role == Role::ReturnsFailure || role == Role::ReturnsNull ||
        role == Role::ReturnsCount || role == Role::KeepsCallbacks;
    if (!in.peek().is(verb) || (hasSibling && !hasSecond))
      continue;
    in.take();
    if (!second.empty())
      in.expect(second);
    parseHolders(in, role, rules);
    return true;
  }
  return false;
}

void RuleReader::parseDeclaration(TokenReader &in, bool isConstraint,
                                  bool isDefault) {
  const Token &name = in.peek();
  const size_t start = in.mark();
  Protocol protocol = parseProtocol(in, isConstraint, rules.traits);
  protocol.spelling = in.spellingSince(start);
  protocol.isDefault = isDefault;
  if (!in.failed())
    in.check(name, catalogue.declare(std::move(protocol), currentPack));
}

void RuleReader::parseUse(TokenReader &in) {
  const Token &first = in.peek();
  if (first.kind == Token::String) {
    const std::string path = resolve(llvm::sys::path::parent_path(in.file()),
                                     in.expectString("a file"));
    const llvm::SaveAndRestore deeper(useDepth, useDepth + 1);
    if (useDepth > MaxUseDepth)
      in.fail(first, "files use one another more than " +
                         llvm::Twine(MaxUseDepth) + " deep");
    else
      in.check(first, readFile(path));
    return;
  }
  if (const Pack *pack = findPack(in.expectWord("a pack or a file").text)) {
    in.check(first, readPack(*pack));
    return;
  }
  const auto names = llvm::to_vector(llvm::map_range(
      builtInPacks(), [](const Pack &pack) { return pack.name; }));
  in.fail(first, "unknown pack '" + first.text + "'; the packs are " +
                     llvm::join(names, ", "));
}

std::string RuleReader::folderOf(const TokenReader &in) const {
  const llvm::ErrorOr<std::string> current = files.getCurrentWorkingDirectory();
  return resolve(current ? *current : "",
                 llvm::sys::path::parent_path(in.file()));
}

void RuleReader::parseExclusion(TokenReader &in) {
  const Token &first = in.peek();
  const std::string written = in.expectString("a glob in quotes");
  if (written.empty())
    in.fail(first, "an empty glob matches no file");
  llvm::SmallString<256> glob(resolve(escapeGlob(folderOf(in)), written));
  llvm::sys::path::remove_dots(glob, /*remove_dot_dot=*/true);
  rules.exclusions.push_back({glob.str().str(), true, in.positionOf(first)});
}

void RuleReader::parseOption(TokenReader &in) {
  const Token &first = in.peek();
  std::string setting = in.expectWord("an option").text.str();
  while (in.accept("-"))
    setting.append("-").append(in.expectWord("an option").text);
  if (setting == "rules")
    in.fail(first, "a rule cannot set 'rules'; write 'use \"FILE\";'");

  if (in.accept("=")) {
    const bool isPath = setting == "json";
    setting += '=';
    if (isPath)
      setting += resolve(folderOf(in), in.expectString("a path in quotes"));
    else if (in.peek().kind == Token::String)
      setting += in.expectString("a value");
    else if (in.peek().kind == Token::Number)
      setting += in.take().text;
    else
      setting += in.expectWord("a value").text;
  }
  in.check(first, Options().set(setting));
  rules.options.push_back(std::move(setting));
}

void RuleReader::parseTrait(TokenReader &in) {
  const Token &name = in.expectWord("a name for the trait");
  in.expect("(");
  const llvm::StringRef object = in.expectWord("a name for the object").text;
  in.expect(")");
  in.expect(":");

  // Declaring a trait again adds patterns to it.
  auto trait = llvm::find_if(
      rules.traits, [&](const Trait &known) { return name.is(known.name); });
  if (trait == rules.traits.end())
    trait = rules.traits.insert(trait, {name.text.str(), object.str(), {}});
  if (rules.traits.size() > RuleSet::MaxTraits)
    in.fail(name, "there are more than " + llvm::Twine(RuleSet::MaxTraits) +
                      " traits");
  std::vector<CallPattern> patterns;
  parsePatterns(in, {PatternScope::ForTrait, object, rules.traits}, patterns);
  in.check(name, appendRenamed(trait->patterns, std::move(patterns), object,
                               trait->objectName));
}

} // namespace pathverify
