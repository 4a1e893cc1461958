# Most of the time of a build goes to other projects' headers, so those are compiled once.
option(PATHVERIFY_PRECOMPILE "Use precompiled headers" ON)

set(pathverify_core_headers
  <algorithm> <deque> <map> <memory> <optional> <set> <string> <unordered_set> <variant> <vector>
  <fmt/format.h> <llvm/ADT/BitVector.h> <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h>
  <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h> <llvm/ADT/SmallBitVector.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
  <llvm/Support/VirtualFileSystem.h>)
set(pathverify_clang_headers ${pathverify_core_headers}
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/AST/RecordLayout.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>
  <clang/Lex/Preprocessor.h>)
set(pathverify_test_headers ${pathverify_core_headers} <gmock/gmock.h>)

# KIND is core, clang or test. The first target of a kind makes the header for all of them.
function(pathverify_precompile target kind)
  if(NOT PATHVERIFY_PRECOMPILE)
    return()
  endif()
  set(owner pathverify_headers_${kind})
  if(NOT TARGET ${owner})
    set(source ${PROJECT_BINARY_DIR}/${owner}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "")
    add_library(${owner} OBJECT ${source})
    target_include_directories(${owner} SYSTEM PRIVATE ${PATHVERIFY_LLVM_HEADERS})
    target_link_libraries(${owner} PRIVATE fmt::fmt-header-only)
    if(kind STREQUAL test)
      target_link_libraries(${owner} PRIVATE GTest::gmock)
    endif()
    target_precompile_headers(${owner} PRIVATE ${pathverify_${kind}_headers})
  endif()
  # A header made for a library does not fit a program's default, -fPIE.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC)
  target_precompile_headers(${target} REUSE_FROM ${owner})
endfunction()
