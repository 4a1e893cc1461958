// In a model for linking: the variables, fields and parameters whose contents
// or traits are known only once all files are seen.
#pragma once

#include "store/Code.h"
#include "clang/AST/Decl.h"

namespace pathverify {

class Holders {
public:
  Holders(Program &program, Numbering &numbering)
      : program(program), numbering(numbering) {}

  /// Its index in `FileModel::holders`.
  uint32_t indexOf(const clang::ValueDecl &holder) {
    return all.indexOf(llvm::cast<clang::ValueDecl>(holder.getCanonicalDecl()));
  }

  /// A made-up function, which linking replaces with all that `holder` may
  /// point to.
  FunctionId standInFor(const clang::ValueDecl &holder) {
    const uint32_t index = indexOf(holder);
    FunctionId &standIn = standIns[index];
    if (!standIn) {
      standIn = program.add(Function());
      numbering.holders[standIn] = index;
    }
    return standIn;
  }

  /// What makes linking add the traits of `holder` to an `Op::WithTraits`.
  int64_t traitsFromElsewhere(const clang::ValueDecl &holder) {
    // Marking a local pointer would take its address.
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(&holder);
    if (variable && variable->hasLocalStorage() &&
        variable->getType()->hasPointerRepresentation())
      return 0;
    return (int64_t{indexOf(holder)} + 1) << TraitHolderShift;
  }

  Numbering::Table<const clang::ValueDecl *> all;

private:
  Program &program;
  Numbering &numbering;
  llvm::DenseMap<uint32_t, FunctionId> standIns;
};

} // namespace pathverify
