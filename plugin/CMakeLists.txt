add_library(pathverify_host_version OBJECT HostVersion.cpp)
target_include_directories(pathverify_host_version SYSTEM PRIVATE ${PATHVERIFY_LLVM_HEADERS})
target_link_libraries(pathverify_host_version PUBLIC ${CMAKE_DL_LIBS})

# A library that one of Clang's programs loads: pathverify_front(TARGET FILE_NAME SOURCE...).
# It registers itself when loaded, so it exports nothing.
function(pathverify_front target file_name)
  add_library(${target} MODULE ${ARGN})
  add_dependencies(${target} pathverify_header)
  target_link_libraries(${target} PRIVATE pathverify_driver pathverify_host_version)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} LINK_DEPENDS ${exports})
  pathverify_precompile(${target} clang)
endfunction()

pathverify_front(pathverify_plugin pathverify Dependencies.cpp Embed.cpp Plugin.cpp ResultsFile.cpp SarifLog.cpp)
target_link_options(pathverify_plugin PRIVATE LINKER:-z,defs)
pathverify_optimise_link(pathverify_plugin)
add_library(pathverify::plugin ALIAS pathverify_plugin)
set_target_properties(pathverify_plugin PROPERTIES
  PATHVERIFY_CLANG_MAJOR ${LLVM_VERSION_MAJOR} EXPORT_PROPERTIES PATHVERIFY_CLANG_MAJOR)

# Its base classes are in the clang-tidy program, so some symbols stay undefined.
pathverify_front(pathverify_tidy pathverify-tidy tidy/Module.cpp tidy/Settings.cpp)
add_library(pathverify::tidy ALIAS pathverify_tidy)

pathverify_front(pathverify_clangd pathverify-clangd
  clangd/Editor.cpp clangd/Environment.cpp clangd/OpenFile.cpp clangd/PreambleMacros.cpp)
target_link_options(pathverify_clangd PRIVATE LINKER:-z,defs)
configure_file(clangd/pathverify-clangd.in ${PROJECT_BINARY_DIR}/bin/pathverify-clangd @ONLY
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
