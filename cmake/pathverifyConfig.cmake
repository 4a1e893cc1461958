# What find_package(pathverify) reads.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(pathverify_FOUND FALSE)
  set(pathverify_NOT_FOUND_MESSAGE "pathverify needs CMake 3.21 or later")
  return()
endif()
cmake_policy(VERSION 3.21)

# Where /lib is a link to /usr/lib, only the real path leads to the rest of the tree.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _pathverify_folder)
include("${_pathverify_folder}/pathverifyTargets.cmake")
include("${_pathverify_folder}/PathverifyEnable.cmake")
unset(_pathverify_folder)
