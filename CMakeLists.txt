cmake_minimum_required(VERSION 3.25)

set(PATHVERIFY_LLVM 22 CACHE STRING "Major version of LLVM and Clang")

# Unless told otherwise, build with the Clang that will load the plugin.
if(NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-${PATHVERIFY_LLVM} c++)
endif()
if(NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER NAMES clang-${PATHVERIFY_LLVM} cc)
endif()

project(pathverify VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Verifier of the order of events in C and C++")

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Type of build" FORCE)
  endif()
else()
  include(cmake/Subproject.cmake)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# This more than halves the time of a build and of clang-tidy, and lets more be inlined.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
endif()

include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Nothing here throws, so no code is needed to clean up.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)

include(cmake/PrecompiledHeaders.cmake)
include(cmake/Training.cmake)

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
  pathverify_use_profile(pathverify_${name})
endfunction()

add_custom_command(OUTPUT include/pathverify.h
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/include/pathverify.h include/pathverify.h
  DEPENDS ${PROJECT_SOURCE_DIR}/include/pathverify.h)
add_custom_target(pathverify_header ALL DEPENDS ${PROJECT_BINARY_DIR}/include/pathverify.h)

add_library(pathverify_annotations INTERFACE)
add_library(pathverify::annotations ALIAS pathverify_annotations)
target_include_directories(pathverify_annotations INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

add_subdirectory(lib)
add_subdirectory(plugin)
add_subdirectory(tools/pathverify)

include(cmake/PathverifyEnable.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
