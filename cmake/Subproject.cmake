# For a build inside another project's, through FetchContent or add_subdirectory.

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "pathverify runs inside the compiler, so a cross build cannot build it. "
    "Install it, and use find_package(pathverify).")
endif()

# Only what the other project uses is built.
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL TRUE)

# The plugin runs in the compiler. The other project's sanitizers, standard library, warnings and
# linters are meant for its own code, and its debug build should not be checked slowly.
set_directory_properties(PROPERTIES
  COMPILE_DEFINITIONS "" COMPILE_OPTIONS "" INCLUDE_DIRECTORIES "" LINK_OPTIONS "" LINK_LIBRARIES "")
foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${configuration} configuration)
  set(CMAKE_CXX_FLAGS_${configuration} "")
endforeach()
foreach(setting CXX_CLANG_TIDY CXX_CPPCHECK CXX_INCLUDE_WHAT_YOU_USE
                EXE_LINKER_FLAGS MODULE_LINKER_FLAGS SHARED_LINKER_FLAGS)
  set(CMAKE_${setting} "")
endforeach()
foreach(setting COMPILE_WARNING_AS_ERROR CXX_SCAN_FOR_MODULES EXPORT_COMPILE_COMMANDS
                INTERPROCEDURAL_OPTIMIZATION UNITY_BUILD)
  set(CMAKE_${setting} OFF)
endforeach()
set(CMAKE_CXX_FLAGS "-O2 -DNDEBUG")
