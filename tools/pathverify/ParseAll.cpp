#include "ParseAll.h"
#include "Errors.h"
#include "report/FileNames.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "rules/RuleError.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>
#include <set>

namespace pathverify {
namespace {

/// One line that is rewritten in place, and gone at the end.
class Progress {
public:
  explicit Progress(size_t total) : total(total) {}
  ~Progress() { show(""); }

  void start(llvm::StringRef source) {
    const std::lock_guard lock(mutex);
    show("[" + llvm::Twine(++started) + "/" + llvm::Twine(total) + "] " +
         visible(llvm::sys::path::filename(source).take_front(MaxNameLength)));
  }

private:
  /// A line that wraps cannot be rewritten.
  static constexpr size_t MaxNameLength = 60;

  static void show(const llvm::Twine &line) {
    if (llvm::errs().is_displayed())
      llvm::errs() << ("\r" + line + "\x1b[K").str();
  }

  std::mutex mutex;
  size_t started = 0;
  size_t total;
};

/// What the parse of one file has to say.
struct Complaints {
  std::vector<Note> errors;
  std::vector<std::string> ignoredFlags;
};

Complaints complaintsOf(ParseOutcome outcome, const Compilation &compilation) {
  Complaints complaints{flatten(std::move(outcome.errors), compilation.folder),
                        std::move(outcome.ignoredFlags)};
  for (Note &error : complaints.errors)
    if (error.position.file.empty())
      error.position.file = nameWithin(currentFolder(), compilation.source);
  return complaints;
}

void noteIgnoredFlags(llvm::ArrayRef<Complaints> all) {
  std::set<std::string> flags;
  for (const Complaints &complaints : all)
    flags.insert(complaints.ignoredFlags.begin(),
                 complaints.ignoredFlags.end());
  if (!flags.empty())
    printNote("flags that Clang does not take were ignored: " +
              llvm::join(flags, " "));
}

bool isExcluded(const Compilation &compilation,
                llvm::ArrayRef<std::string> settings) {
  const std::optional<RuleSet> rules =
      llvm::expectedToOptional(rulesForPath(compilation.source, settings));
  return rules && rules->excludes(compilation.source);
}

std::string oneLine(const Note &error) {
  return error.position.line == 0
             ? error.text
             : describePlace(error.position) + ": " + error.text;
}

} // namespace

std::vector<Failure>
parseAll(llvm::ArrayRef<Compilation> compilations,
         llvm::ArrayRef<std::string> settings, unsigned jobs,
         llvm::function_ref<llvm::Error(size_t, const ParsedFile &)> handle) {
  std::vector<Complaints> all(compilations.size());
  {
    Progress progress(compilations.size());
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
    for (size_t index = 0; index < compilations.size(); ++index)
      pool.async([&, index] {
        const Compilation &compilation = compilations[index];
        progress.start(compilation.source);
        const auto handleThis = [&](const ParsedFile &file) {
          return handle(index, file);
        };
        all[index] =
            complaintsOf(parse(compilation, settings, handleThis), compilation);
      });
    pool.wait();
  }
  noteIgnoredFlags(all);

  std::vector<Failure> failures;
  std::vector<Note> errors;
  std::set<std::pair<Position, std::string>> said;
  for (const auto &[compilation, complaints] : llvm::zip(compilations, all)) {
    if (complaints.errors.empty() || isExcluded(compilation, settings))
      continue;
    if (failures.empty() || failures.back().file != compilation.source)
      failures.push_back(
          {compilation.source, oneLine(complaints.errors.front())});
    for (const Note &error : complaints.errors)
      if (said.emplace(error.position, error.text).second)
        errors.push_back(error);
  }
  printErrors(errors);
  return failures;
}

llvm::Error
parseOne(const Compilation &compilation, llvm::ArrayRef<std::string> settings,
         llvm::function_ref<llvm::Error(const ParsedFile &)> handle) {
  const Complaints complaints =
      complaintsOf(parse(compilation, settings, handle), compilation);
  noteIgnoredFlags(complaints);
  llvm::Error errors = llvm::Error::success();
  for (const Note &error : complaints.errors)
    errors = llvm::joinErrors(
        std::move(errors),
        llvm::make_error<RuleError>(error.position, error.text));
  return errors;
}

} // namespace pathverify
