// Summaries and questions as bytes, with a stamp in place of each id.
#pragma once

#include "driver/Stamps.h"
#include "driver/SummaryLayout.h"

namespace pathverify {

class StampedLayout final : public SummaryLayout {
public:
  StampedLayout(Archive archive, Stamps &stamps)
      : SummaryLayout(archive), stamps(stamps) {}

  /// Of what `write` writes; none if that has no lasting form.
  static std::optional<Digest>
  digest(Stamps &stamps, llvm::function_ref<void(StampedLayout &)> write) {
    std::string bytes;
    StampedLayout layout(Archive::writing(bytes), stamps);
    write(layout);
    return layout.archive.failed() ? std::nullopt
                                   : std::optional(digestOf(bytes));
  }

  template <class... Parts> void write(const Parts &...parts) {
    all(const_cast<Parts &>(parts)...);
  }

  void describe(FunctionId &function) override {
    stamps.describe(archive, function);
  }
  void describe(CellId &cell) override {
    stamps.describe(archive, cell, /*isAddressed=*/false);
  }
  void address(CellId &global) override {
    stamps.describe(archive, global, /*isAddressed=*/true);
  }
  void opaque(int64_t &number) override {
    stamps.describeOpaque(archive, number);
  }
  void describe(Site &site) override { all(site.function, site.node); }
  void describe(Span &span) override { stamps.describe(archive, span); }

private:
  Stamps &stamps;
};

} // namespace pathverify
