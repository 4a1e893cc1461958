# The library that other projects link. Its one header and one function are all that it promises.
add_library(pathverify_core SHARED Verifier.cpp)
add_library(pathverify::core ALIAS pathverify_core)
add_dependencies(pathverify_core pathverify_header)
target_link_libraries(pathverify_core PUBLIC pathverify_annotations PRIVATE pathverify_driver ${CMAKE_DL_LIBS})
target_compile_features(pathverify_core INTERFACE cxx_std_17)
set_property(SOURCE Verifier.cpp PROPERTY COMPILE_DEFINITIONS PATHVERIFY_CLANG="${PATHVERIFY_CLANG}")
pathverify_precompile(pathverify_core clang)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(pathverify_core PRIVATE LINKER:--version-script=${exports} LINKER:-z,defs)
set_target_properties(pathverify_core PROPERTIES OUTPUT_NAME pathverify-core LINK_DEPENDS ${exports}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
