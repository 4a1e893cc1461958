cmake_minimum_required(VERSION 3.25)
project(pathverify VERSION 0.1.0 LANGUAGES C CXX)

set(PATHVERIFY_LLVM 22 CACHE STRING "Major version of LLVM and Clang")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-${PATHVERIFY_LLVM}/lib/cmake/llvm)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)
find_package(fmt REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# One folder of lib: pathverify_library(NAME SOURCES ... USES ...).
function(pathverify_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_library(pathverify_${name} STATIC ${ARG_SOURCES})
  target_include_directories(pathverify_${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(pathverify_${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(pathverify_${name} PUBLIC LLVM fmt::fmt-header-only ${ARG_USES})
endfunction()

add_subdirectory(lib)

set(PATHVERIFY_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang)
enable_testing()
add_subdirectory(test)
