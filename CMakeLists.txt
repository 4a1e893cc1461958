cmake_minimum_required(VERSION 3.25)

set(PATHVERIFY_LLVM 22 CACHE STRING "Major version of LLVM and Clang")

# Unless told otherwise, build with the Clang that will load the plugin.
if(NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-${PATHVERIFY_LLVM} c++)
endif()
if(NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER NAMES clang-${PATHVERIFY_LLVM} cc)
endif()

project(pathverify VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Type of build" FORCE)
endif()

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
set(PATHVERIFY_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang)

# LLVM's include folder may also hold libc++abi's <cxxabi.h>, which would hide the one of the
# standard library in use. So only links to the folders we need go on the search path.
set(PATHVERIFY_LLVM_HEADERS ${PROJECT_BINARY_DIR}/llvm-headers)
file(MAKE_DIRECTORY ${PATHVERIFY_LLVM_HEADERS})
foreach(folder llvm llvm-c clang clang-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${PATHVERIFY_LLVM_HEADERS}/${folder} SYMBOLIC)
endforeach()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

include(cmake/PrecompiledHeaders.cmake)

# One folder of lib: pathverify_library(NAME SOURCES ... USES ...).
function(pathverify_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_library(pathverify_${name} STATIC ${ARG_SOURCES})
  target_include_directories(pathverify_${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(pathverify_${name} SYSTEM PUBLIC ${PATHVERIFY_LLVM_HEADERS})
  target_link_libraries(pathverify_${name} PUBLIC LLVM fmt::fmt-header-only ${ARG_USES})
  if(clang-cpp IN_LIST ARG_USES)
    pathverify_precompile(pathverify_${name} clang)
  else()
    pathverify_precompile(pathverify_${name} core)
  endif()
endfunction()

add_custom_command(OUTPUT include/pathverify.h
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/include/pathverify.h include/pathverify.h
  DEPENDS ${PROJECT_SOURCE_DIR}/include/pathverify.h)
add_custom_target(pathverify_header ALL DEPENDS ${PROJECT_BINARY_DIR}/include/pathverify.h)

add_subdirectory(lib)
add_subdirectory(plugin)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
