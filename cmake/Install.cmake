# The installed tree and the Debian package. The tree has the layout of the build folder, and its
# parts find one another by relative paths, so it can be moved.
set(package_folder lib/cmake/pathverify)

foreach(name annotations core plugin tidy tool)
  set_target_properties(pathverify_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS pathverify_${name} EXPORT pathverifyTargets LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
endforeach()
install(TARGETS pathverify_clangd LIBRARY DESTINATION lib)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/pathverify-clangd DESTINATION bin)
install(DIRECTORY include/ DESTINATION include)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/pathverify)
install(DIRECTORY docs DESTINATION share/doc/pathverify)

include(CMakePackageConfigHelpers)
# The plugin serves a build for any processor.
write_basic_package_version_file(cmake/pathverifyConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT pathverifyTargets NAMESPACE pathverify:: DESTINATION ${package_folder})
install(FILES cmake/pathverifyConfig.cmake cmake/PathverifyEnable.cmake cmake/PathverifyRemoveModels.cmake
  ${PROJECT_BINARY_DIR}/cmake/pathverifyConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pathverify project")
set(CPACK_PACKAGE_DESCRIPTION "\
Proves that locks are released, that closed files are not used and that your
own protocols are kept, or shows a path that breaks them. It runs in Clang ${LLVM_VERSION_MAJOR},
clang-tidy and clangd, and as a tool for whole projects.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE llvm${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps may miss libllvm, because the link to it belongs to another package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-tidy-${LLVM_VERSION_MAJOR}, clangd-${LLVM_VERSION_MAJOR}, graphviz")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, llvm-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
