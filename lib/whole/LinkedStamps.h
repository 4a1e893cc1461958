// The stamps of a linked program. All are made at once, so any number of
// threads may use them. Nothing listens to the questions of those threads, so a
// function's stamp also covers its body, its overriders and the descriptions of
// its callees, and a global's covers its initial value.
#pragma once

#include "driver/Stamps.h"
#include "whole/Parts.h"

namespace pathverify {

class LinkedStamps final : public Stamps {
public:
  LinkedStamps(LinkedProgram &linked, const Parts &parts);

  Digest ofCode(FunctionId function) override { return code[function.index]; }

  void describe(Archive &archive, FunctionId &function) override;
  void describe(Archive &archive, CellId &cell, bool isAddressed) override;
  void describe(Archive &archive, Span &span) override;
  /// Linking makes it lasting.
  void describeOpaque(Archive &archive, int64_t &number) override {
    archive.number(number);
  }

private:
  void addCells(const Parts &parts);

  LinkedProgram &linked;
  /// By the places of the parts.
  StampTable things;
  /// By their ids, and without their contents.
  StampTable cells;
  std::vector<Digest> code;
  /// By `Span::begin`.
  std::vector<FunctionId> owners;
};

} // namespace pathverify
