// The order of the locks in whole programs, as one picture.
#pragma once

#include "link/LinkedProgram.h"
#include "report/Picture.h"

namespace pathverify {

llvm::Expected<Picture>
drawOrderOfPrograms(llvm::ArrayRef<Input> inputs,
                    llvm::ArrayRef<std::string> settings,
                    llvm::StringRef property);

} // namespace pathverify
