find_package(GTest REQUIRED)

# The tests of one folder of lib: pathverify_unit_test(FOLDER SOURCES ... USES ...).
# The program is bin/FOLDER-test; it finds its data under PATHVERIFY_SOURCE_DIR.
function(pathverify_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_executable(${name}-test ${ARG_SOURCES})
  target_include_directories(${name}-test PRIVATE ${PROJECT_SOURCE_DIR}/test/unit)
  target_compile_definitions(${name}-test PRIVATE
    PATHVERIFY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    PATHVERIFY_CLANG="${PATHVERIFY_CLANG}"
    PATHVERIFY_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
  target_link_libraries(${name}-test PRIVATE ${ARG_USES} GTest::gmock GTest::gtest_main)
  add_test(NAME unit/${name} COMMAND ${name}-test --gtest_brief=1)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list_file ${unit_tests})
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
