# Finds LLVM, Clang, fmt and Z3, or says which package is missing.
function(pathverify_require found what)
  if(NOT found)
    list(JOIN ARGN " " packages)
    message(FATAL_ERROR "pathverify needs ${what}. On Debian: apt-get install ${packages}")
  endif()
endfunction()

# A search may turn up another version than the one asked for. LLVM_DIR is taken as it is.
set(given_llvm "${LLVM_DIR}")
find_package(LLVM CONFIG QUIET HINTS /usr/lib/llvm-${PATHVERIFY_LLVM}/lib/cmake/llvm)
if(NOT given_llvm AND NOT LLVM_VERSION_MAJOR STREQUAL PATHVERIFY_LLVM)
  set(LLVM_FOUND FALSE)
  unset(LLVM_DIR CACHE)
endif()
pathverify_require("${LLVM_FOUND}"
  "LLVM ${PATHVERIFY_LLVM} with its headers (PATHVERIFY_LLVM names another version, LLVM_DIR another place)"
  llvm-${PATHVERIFY_LLVM}-dev)
message(STATUS "pathverify: using LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

if(EXISTS ${LLVM_INCLUDE_DIR}/clang/AST)
  find_package(Clang CONFIG QUIET HINTS ${LLVM_DIR}/../clang)
endif()
pathverify_require("${Clang_FOUND}" "Clang ${LLVM_VERSION_MAJOR} with its headers"
  clang-${LLVM_VERSION_MAJOR} libclang-${LLVM_VERSION_MAJOR}-dev libclang-cpp${LLVM_VERSION_MAJOR}-dev)
set(PATHVERIFY_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang)

find_package(fmt QUIET)
pathverify_require("${fmt_FOUND}" "fmt" libfmt-dev)
find_library(Z3_LIBRARY z3)
pathverify_require("${Z3_LIBRARY}" "Z3" libz3-dev)

# LLVM's include folder may also hold libc++abi's <cxxabi.h>, which would hide the one of the
# standard library in use. So only links to the folders we need go on the search path.
set(PATHVERIFY_LLVM_HEADERS ${PROJECT_BINARY_DIR}/llvm-headers)
file(MAKE_DIRECTORY ${PATHVERIFY_LLVM_HEADERS})
foreach(folder llvm llvm-c clang clang-c clang-tidy)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${PATHVERIFY_LLVM_HEADERS}/${folder} SYMBOLIC)
endforeach()
