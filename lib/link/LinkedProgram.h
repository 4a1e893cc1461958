// The models of many files as one program. It is complete when it is made, so
// any number of threads may read it.
#pragma once

#include "link/LateBinder.h"
#include "llvm/ADT/Sequence.h"

namespace pathverify {

/// What only linking knows of a function.
struct LinkedFunction {
  /// Whose definition was taken; null without one.
  const LinkedFile *file = nullptr;
  bool isEntry = false;
  /// Its own file would make it a root.
  bool isCallable = false;
  /// One of its calls is resolved as if no other code could be loaded.
  bool assumesNoOtherCode = false;
  /// The first of its body's `excerpts`, and the one after the last.
  std::pair<size_t, size_t> excerpts;
};

struct LinkOptions {
  /// Rules for all files, beside their own. The paths are absolute.
  std::vector<RuleText> addedRules;
  /// Some of the program's sources gave no model.
  bool lacksFiles = false;
};

/// The absolute path of one of the file's sources or headers, unless the
/// source is not in the compiler's folder.
std::string pathOf(const LinkedFile &file, llvm::StringRef written);
inline std::string pathOf(const LinkedFile &file) {
  return pathOf(file, file.model.source);
}

class LinkedProgram final : public ProgramSource {
public:
  /// The result must not outlive the inputs.
  static llvm::Expected<std::unique_ptr<LinkedProgram>>
  link(const Selection &selection, const LinkOptions &options);

  Outline outline(FunctionId function) override;
  Body body(FunctionId function) override;
  ExprId initialValue(CellId global, int64_t offset, ScalarType type) override;
  Dispatch dispatch(FunctionId method, TypeId dynamicType) override;
  bool catches(TypeId handler, TypeId thrown) override;
  Position position(Span span) override;
  std::string text(Span span) override;
  std::string signature(FunctionId function) override;

  auto allFunctions() const {
    return llvm::map_range(llvm::seq(functions.size()),
                           [](size_t index) { return FunctionId(index); });
  }

  Selection selection;
  /// As `Excerpt::file` numbers them.
  std::vector<std::string> paths;
  /// By `Span::begin`.
  std::vector<Excerpt> excerpts{1};
  std::vector<LinkedFile> files;
  ProgramRules rules;
  SymbolTable symbols;
  Program program{*this};
  /// By their ids.
  std::vector<LinkedFunction> functions;
  /// By the ids of globals. One that may change before `main` has none.
  llvm::DenseMap<CellId, Image> images;
  std::vector<BlindSpot> blindSpots;
  std::vector<PatternUse> patternUses;

private:
  class Linker;

  /// The function being decoded, until `program` has asked for it.
  Definition decoded;
};

} // namespace pathverify
