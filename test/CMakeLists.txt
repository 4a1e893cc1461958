find_package(GTest QUIET)
pathverify_require("${GTest_FOUND}" "GoogleTest for its tests (-DBUILD_TESTING=OFF leaves them out)"
  libgtest-dev libgmock-dev)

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
  pathverify_precompile(${name}-test test)
  add_test(NAME unit/${name} COMMAND ${name}-test --gtest_brief=1)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list_file ${unit_tests})
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(fuzz)

option(PATHVERIFY_TEST_LIBCXX "Run the C++ cases with libc++ too" ON)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(run_cases ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run_cases.py
  --build ${PROJECT_BINARY_DIR} --clang ${PATHVERIFY_CLANG})

# Source files marked with their verdicts: one test a folder.
file(GLOB case_folders CONFIGURE_DEPENDS cases/*)
foreach(folder ${case_folders})
  if(NOT IS_DIRECTORY ${folder})
    continue()
  endif()
  cmake_path(GET folder FILENAME name)
  add_test(NAME cases/${name} COMMAND ${run_cases} ${folder})
  add_test(NAME cases/${name}/linked COMMAND ${run_cases} --linked ${folder})
  file(GLOB_RECURSE cpp_cases CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(cpp_cases AND PATHVERIFY_TEST_LIBCXX)
    add_test(NAME cases/${name}/libc++ COMMAND ${run_cases} --libc++ ${folder})
  endif()
endforeach()

# Random functions, labelled by running them on every input or in every order.
foreach(family mutex stdio stack threads shared_memory)
  set(generator oracle/sequential.py --family ${family})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/oracle/${family}.py)
    set(generator oracle/${family}.py)
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/random/${family})
  string(REPLACE _memory "" stem ${family})
  add_test(NAME random/${family}/generate
    COMMAND ${Python3_EXECUTABLE} ${generator} ${folder} --seed 2
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME random/${family} COMMAND ${run_cases} ${folder})
  add_test(NAME random/${family}/split
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/split_cases.py
            --build ${PROJECT_BINARY_DIR} ${folder}/${stem}.c)
  set_tests_properties(random/${family}/generate PROPERTIES FIXTURES_SETUP ${family})
  set_tests_properties(random/${family} random/${family}/split PROPERTIES FIXTURES_REQUIRED ${family})
endforeach()

# Generated cases whose labels are known by construction.
function(pathverify_generated_test name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/random/${name})
  add_test(NAME random/${name}/generate
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/oracle/${name}.py ${folder} ${ARGN})
  add_test(NAME random/${name} COMMAND ${run_cases} ${folder})
  set_tests_properties(random/${name}/generate PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(random/${name} PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()
pathverify_generated_test(detours --seed 2 --count 40)
pathverify_generated_test(growth)
pathverify_generated_test(nested_locks --seed 2)
pathverify_generated_test(interrupts --seed 2)
pathverify_generated_test(counts --seed 2)

# A verdict depends on a function and its callees alone.
add_test(NAME random/invariance
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/oracle/invariance.py ${CMAKE_CURRENT_SOURCE_DIR}/cases/search
    --seed 2 --count 4 --build ${PROJECT_BINARY_DIR} --clang ${PATHVERIFY_CLANG})

# Programs with pointers, wrap-around, exceptions, random properties, libraries and threads, labelled by running them.
foreach(family aliases arithmetic foreign languages libc libstdcxx threads unwinding)
  add_test(NAME differential/${family}
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/differential/run.py --family ${family} --count 40
      --build ${PROJECT_BINARY_DIR} --clang ${PATHVERIFY_CLANG})
endforeach()

# The plugin and the benchmark scripts, driven as their users drive them.
set(environment
  PATHVERIFY_BUILD=${PROJECT_BINARY_DIR}
  PATHVERIFY_CLANG=${PATHVERIFY_CLANG}
  PATHVERIFY_CLANG_MAJOR=${LLVM_VERSION_MAJOR}
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/benchmark
  PYTHONDONTWRITEBYTECODE=1)
file(GLOB scripts CONFIGURE_DEPENDS end-to-end/test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM stem)
  string(REPLACE test_ end-to-end/ name ${stem})
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
