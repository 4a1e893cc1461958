# pathverify_enable(TARGET [WHOLE_PROGRAM] [RULES FILE] [OPTIONS NAME[=VALUE]...])
#
# Verifies each C and C++ source of TARGET when it is compiled, and with WHOLE_PROGRAM all of it once
# it is linked. See docs/cmake.md.
function(pathverify_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "WHOLE_PROGRAM" "RULES" "OPTIONS")
  if(ARG_UNPARSED_ARGUMENTS OR ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: pathverify_enable(TARGET [WHOLE_PROGRAM] [RULES FILE] [OPTIONS NAME[=VALUE]...])")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "pathverify_enable: there is no target '${target}'")
  endif()

  if(ARG_WHOLE_PROGRAM)
    _pathverify_after_linking(${target} ${ARG_OPTIONS})
    list(APPEND ARG_OPTIONS embed)
  endif()
  if(ARG_RULES)
    cmake_path(ABSOLUTE_PATH ARG_RULES NORMALIZE)
    list(APPEND ARG_OPTIONS "rules=${ARG_RULES}")
  endif()
  list(TRANSFORM ARG_OPTIONS PREPEND -fplugin-arg-pathverify-)
  foreach(flag "-fplugin=$<TARGET_FILE:pathverify::plugin>" ${ARG_OPTIONS})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flag}>")
  endforeach()
  target_include_directories(${target} PRIVATE
    $<TARGET_PROPERTY:pathverify::annotations,INTERFACE_INCLUDE_DIRECTORIES>)
  _pathverify_build_first(${target})

  # Sources may still be added, so the check waits for the end of this folder.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _pathverify_check_compilers [[${target}]])")
endfunction()

# The arguments after TARGET are options. A static library's models are judged where it is linked.
function(_pathverify_after_linking target)
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY")
    return()
  endif()
  set(options ${ARGN})
  list(FILTER options EXCLUDE REGEX "^(json|embed|rules)(=|$)")
  list(TRANSFORM options PREPEND --)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND pathverify::tool link --cache ${CMAKE_BINARY_DIR}/pathverify-cache ${options} $<TARGET_FILE:${target}>
    VERBATIM)
endfunction()

# Ninja starts on a target's sources before the libraries that it depends on are linked, but not
# before a custom target is done.
function(_pathverify_build_first target)
  get_target_property(built_here pathverify::plugin ALIASED_TARGET)
  if(NOT built_here)
    return()
  endif()
  if(NOT TARGET pathverify_plugin_ready)
    add_custom_target(pathverify_plugin_ready)
    add_dependencies(pathverify_plugin_ready ${built_here})
  endif()
  add_dependencies(${target} pathverify_plugin_ready)
endfunction()

# A language that the target does not use may have any compiler.
function(_pathverify_check_compilers target)
  get_target_property(major pathverify::plugin PATHVERIFY_CLANG_MAJOR)
  get_target_property(sources ${target} SOURCES)
  list(TRANSFORM sources REPLACE "^.*\\." "" OUTPUT_VARIABLE extensions)
  set(clang_C clang-${major})
  set(clang_CXX clang++-${major})
  foreach(language C CXX)
    set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    foreach(extension IN LISTS CMAKE_${language}_SOURCE_FILE_EXTENSIONS)
      if(extension IN_LIST extensions AND NOT compiler MATCHES "^Clang ${major}\\.")
        message(FATAL_ERROR
          "pathverify_enable(${target}): the plugin runs in Clang ${major}, but the ${language} compiler is "
          "${compiler}. Configure with -DCMAKE_${language}_COMPILER=${clang_${language}}, or keep the compiler "
          "and run 'pathverify check -p' on the build folder.")
      endif()
    endforeach()
  endforeach()
endfunction()
