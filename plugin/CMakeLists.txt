add_library(pathverify_plugin MODULE HostVersion.cpp Plugin.cpp Reporter.cpp)
add_dependencies(pathverify_plugin pathverify_header)
target_link_libraries(pathverify_plugin PRIVATE pathverify_driver ${CMAKE_DL_LIBS})

# The plugin registers itself when loaded, so it exports nothing.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(pathverify_plugin PRIVATE LINKER:--version-script=${exports} LINKER:-z,defs)
set_target_properties(pathverify_plugin PROPERTIES OUTPUT_NAME pathverify LINK_DEPENDS ${exports})
