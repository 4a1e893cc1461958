// The functions and globals of a linked program, each with digests of its own
// that depend on no id, and with the others that it names.
#pragma once

#include "link/LinkedProgram.h"
#include "store/CodeDigester.h"

namespace pathverify {

struct Part {
  /// No other part has it, and no edit of a body changes it.
  Digest name = 0;
  /// A function's description, with its overriders; a global's initial value.
  Digest head = 0;
  /// Without its positions and its text.
  Digest body = 0;
  /// Places in `Parts::all`.
  std::vector<uint32_t> namedByHead, namedByBody;
};

struct Parts {
  explicit Parts(LinkedProgram &linked);

  size_t placeOf(CellId global) const { return functions + global.index; }

  /// The functions by their ids, and then the globals and fields by theirs.
  std::vector<Part> all;
  size_t functions = 0;
  /// Of which handlers catch which types.
  Digest handlers = 0;
};

class PartNames final : public CodeNames {
public:
  PartNames(const Parts &parts, Program &program)
      : parts(parts), program(program) {}

  Digest nameOf(FunctionId function) override {
    return parts.all[function.index].name;
  }
  Digest nameOf(CellId cell) override {
    return parts.placeOf(cell) < parts.all.size()
               ? parts.all[parts.placeOf(cell)].name
               : digestOfCell(program[cell]);
  }

private:
  const Parts &parts;
  Program &program;
};

/// Folds into each of `digests`, which go with `parts`, those of all that its
/// head names, directly or not; `withBodies`, of all that bodies name too.
void closeOverNamed(const Parts &parts, bool withBodies,
                    llvm::MutableArrayRef<Digest> digests);

} // namespace pathverify
