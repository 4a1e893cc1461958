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
    _pathverify_install_without_models(${target})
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

  # Sources and launchers may still be added, so these wait for the end of this folder.
  foreach(step check_compilers show_rules_to_ccache watch_for_new_rules)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _pathverify_${step} [[${target}]])")
  endforeach()
endfunction()

# Only in its depend mode does ccache read the dependency file, which lists the rule files. ccache may
# also pose as the compiler, so the mode is set whatever the launcher is.
function(_pathverify_show_rules_to_ccache target)
  set(depend_mode env CCACHE_DEPEND=1)
  # This older kind of launcher would take the newer kind for the compiler.
  foreach(scope "TARGET;${target}" DIRECTORY GLOBAL)
    get_property(launcher ${scope} PROPERTY RULE_LAUNCH_COMPILE)
    if(launcher)
      list(JOIN depend_mode " " words)
      set_property(TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE "${words} ${launcher}")
      return()
    endif()
  endforeach()
  foreach(language C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${depend_mode} ${launcher})
  endforeach()
endfunction()

# No dependency file lists a .pathverify that does not exist yet, so the command changes when one is added.
function(_pathverify_watch_for_new_rules target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  list(FILTER sources EXCLUDE REGEX "\\$<")
  set(folders "")
  foreach(path IN LISTS sources ITEMS CMakeLists.txt)
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}" NORMALIZE)
    cmake_path(GET path PARENT_PATH path)
    while(NOT path IN_LIST folders)
      list(APPEND folders "${path}")
      cmake_path(GET path PARENT_PATH path)
    endwhile()
  endforeach()
  list(TRANSFORM folders REPLACE "[[*?]" "?")
  list(TRANSFORM folders APPEND /.pathverify)
  file(GLOB found RELATIVE "${base}" CONFIGURE_DEPENDS ${folders})
  string(MD5 digest "${found}")
  target_compile_definitions(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:PATHVERIFY_RULE_FILES=0x${digest}>")
endfunction()

# A model also gets into whatever links TARGET, so all that is installed is looked through at the end. Under
# an old policy a folder's rules run after those of its parent, so this folder gets such an end too.
function(_pathverify_install_without_models target)
  set(markers "${CMAKE_BINARY_DIR}/pathverify-targets")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    file(GENERATE OUTPUT "${markers}/$<TARGET_FILE_NAME:${target}>" CONTENT "")
  endif()
  set(code "include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PathverifyRemoveModels.cmake]])
    _pathverify_remove_models([[${CMAKE_OBJCOPY}]] [[${markers}]])")
  foreach(folder "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}")
    get_property(is_done DIRECTORY "${folder}" PROPERTY PATHVERIFY_REMOVES_MODELS)
    if(NOT is_done)
      set_property(DIRECTORY "${folder}" PROPERTY PATHVERIFY_REMOVES_MODELS TRUE)
      cmake_language(EVAL CODE
        "cmake_language(DEFER DIRECTORY [[${folder}]] CALL install CODE [==[${code}]==] ALL_COMPONENTS)")
    endif()
  endforeach()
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
