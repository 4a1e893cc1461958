# The plugin runs on every compile, so a release is built twice: the first build runs on the test
# cases, and the compiler optimises the second by what it has counted there.
find_program(PATHVERIFY_PROFDATA llvm-profdata HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
file(GLOB profile_runtime ${LLVM_LIBRARY_DIR}/clang/*/lib/*/libclang_rt.profile*.a)
string(REGEX MATCH "^[0-9]+" compiler_major ${CMAKE_CXX_COMPILER_VERSION})

include(CMakeDependentOption)
set(can_train OFF)
if(PROJECT_IS_TOP_LEVEL AND PATHVERIFY_PROFDATA AND profile_runtime
   AND CMAKE_CXX_COMPILER_ID STREQUAL Clang AND compiler_major EQUAL LLVM_VERSION_MAJOR
   AND CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
  set(can_train ON)
endif()
cmake_dependent_option(PATHVERIFY_TRAIN "Optimise by a profile of the test cases" ON can_train OFF)

# A profile knows a static function by the name of its file, without the build's own folder.
set(plain_names "-mllvm -static-func-full-module-prefix=false")
set(profile ${PROJECT_BINARY_DIR}/pathverify.profdata)

if(PATHVERIFY_TRAIN)
  set(first ${PROJECT_BINARY_DIR}/training)
  # It has no dependencies: a function that has changed since is optimised without it.
  add_custom_command(OUTPUT ${profile}
    COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${first} -G ${CMAKE_GENERATOR}
      -DPATHVERIFY_TRAIN=OFF -DBUILD_TESTING=OFF -DPATHVERIFY_LLVM=${PATHVERIFY_LLVM} -DLLVM_DIR=${LLVM_DIR}
      -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_UNITY_BUILD=${CMAKE_UNITY_BUILD}
      -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=${CMAKE_CXX_FLAGS_RELEASE}"
      "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -fprofile-generate ${plain_names} -Qunused-arguments"
    COMMAND ${CMAKE_COMMAND} --build ${first} --target pathverify_plugin
    COMMAND ${CMAKE_COMMAND} -DCLANG=${PATHVERIFY_CLANG} -DPROFDATA=${PATHVERIFY_PROFDATA} -DBUILD=${first}
      -DCASES=${PROJECT_SOURCE_DIR}/test/cases -DPROFILE=${profile} -P ${CMAKE_CURRENT_LIST_DIR}/TrainOnCases.cmake
    COMMAND ${CMAKE_COMMAND} -E rm -r ${first}
    COMMENT "Training a first build of the plugin" USES_TERMINAL VERBATIM)
  add_custom_target(pathverify_profile DEPENDS ${profile})
endif()

# The plugin is then optimised across its files too. The objects also hold machine code, so the
# other programs link as fast as ever.
find_program(PATHVERIFY_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(PATHVERIFY_TRAIN AND PATHVERIFY_LLD)
  set(PATHVERIFY_LTO_FLAGS -flto=thin -ffat-lto-objects)
endif()

function(pathverify_optimise_link target)
  if(PATHVERIFY_LTO_FLAGS)
    target_link_options(${target} PRIVATE ${PATHVERIFY_LTO_FLAGS} --ld-path=${PATHVERIFY_LLD})
  endif()
endfunction()

function(pathverify_use_profile target)
  if(PATHVERIFY_TRAIN)
    add_dependencies(${target} pathverify_profile)
    # Objects of two profiles cannot be optimised together, so each depends on its own.
    target_compile_options(${target} PRIVATE -fprofile-use=${profile} "SHELL:${plain_names}"
      -Xclang -fdepfile-entry=${profile} -Wno-backend-plugin ${PATHVERIFY_LTO_FLAGS})
  endif()
endfunction()
