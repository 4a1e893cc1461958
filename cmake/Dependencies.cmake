# Finds LLVM, Clang, fmt and Z3, or says which package is missing.
function(pathverify_require found what)
  if(NOT found)
    list(JOIN ARGN " " packages)
    message(FATAL_ERROR "pathverify needs ${what}. On Debian: apt-get install ${packages}")
  endif()
endfunction()

# Debian's place comes first, or the system's default version would be found.
set(v ${PATHVERIFY_LLVM})
find_package(LLVM CONFIG QUIET HINTS /usr/lib/llvm-${v}/lib/cmake/llvm)
if(LLVM_FOUND AND LLVM_VERSION_MAJOR LESS 19)
  set(LLVM_FOUND FALSE)
  unset(LLVM_DIR CACHE)
endif()
pathverify_require("${LLVM_FOUND}" "LLVM ${v} with its headers (LLVM_DIR names another place)" llvm-${v}-dev)
set(v ${LLVM_VERSION_MAJOR})
message(STATUS "pathverify: using LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

set(clang_packages clang-${v} libclang-${v}-dev libclang-cpp${v}-dev)
if(EXISTS ${LLVM_INCLUDE_DIR}/clang/AST)
  find_package(Clang CONFIG QUIET HINTS ${LLVM_DIR}/../clang)
endif()
pathverify_require("${Clang_FOUND}" "Clang ${v} with its headers" ${clang_packages})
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
