// The stamps of one file's model, for work whose questions are all recorded. So
// a function keeps its stamp through most edits of its body.
//
// Each is made when it is first needed. A record names only what the questions
// before it have led to, so that has its stamp by the time that it is read.
#pragma once

#include "driver/Stamps.h"
#include "extract/Extract.h"

#include <unordered_map>

namespace pathverify {

class FileStamps final : public Stamps, private CodeNames {
public:
  /// They serve the analyses that have these graphs.
  FileStamps(Extraction &extraction, llvm::ArrayRef<CallGraph *> calls);

  Digest ofCode(FunctionId function) override;

  void describe(Archive &archive, FunctionId &function) override;
  void describe(Archive &archive, CellId &cell, bool isAddressed) override;
  void describe(Archive &archive, Span &span) override;
  void describeOpaque(Archive &archive, int64_t &number) override;

private:
  struct Known {
    Digest name = 0, code = 0;
    /// Those that it owns.
    std::vector<Span> spans;
  };
  struct Place {
    FunctionId owner;
    /// In its `spans`.
    uint32_t index = 0;
  };

  Digest nameOf(FunctionId function) override;
  Digest nameOf(CellId cell) override;
  /// Numbers those that would otherwise be alike.
  Digest numbered(Digest name) { return digestOf(name, repeats[name]++); }
  Known &entryOf(FunctionId function);
  Place placeOf(Span span, FunctionId owner);
  Digest stampOf(FunctionId function);

  Extraction &extraction;
  Program &program;
  CodeDigester code;
  std::deque<GraphDigester> graphs;
  /// By their ids.
  std::deque<Known> known;
  StampTable functions, cells;
  std::unordered_map<Digest, unsigned> repeats;
  /// By both ends of a span. The instances of a template share theirs, and the
  /// first that is met owns them.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, Place> places;
};

} // namespace pathverify
