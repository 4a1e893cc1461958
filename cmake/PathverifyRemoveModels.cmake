# Runs at the end of an installation, and takes the embedded models out of all that was installed.
# MARKERS is a folder with a file for each static library that is known to have some.
function(_pathverify_remove_models objcopy markers)
  foreach(file IN LISTS CMAKE_INSTALL_MANIFEST_FILES)
    set(file "$ENV{DESTDIR}${file}")
    if(IS_SYMLINK "${file}" OR IS_DIRECTORY "${file}" OR NOT EXISTS "${file}")
      continue()
    endif()
    # An ELF file or an archive.
    file(READ "${file}" magic LIMIT 4 HEX)
    if(NOT magic MATCHES "^(7f454c46|213c6172)$")
      continue()
    endif()
    # In an archive of bitcode the model cannot be seen.
    file(STRINGS "${file}" model REGEX "PVMODEL$" LIMIT_COUNT 1)
    cmake_path(GET file FILENAME name)
    if(NOT model AND NOT EXISTS "${markers}/${name}")
      continue()
    endif()
    execute_process(COMMAND "${objcopy}" --remove-section=.pathverify "${file}"
      RESULT_VARIABLE status ERROR_VARIABLE complaint)
    if(NOT status EQUAL 0 OR complaint MATCHES "not recognized|Unable to recognise")
      file(REMOVE "${file}")
      message(FATAL_ERROR "pathverify: '${file}' is not installed, because its model cannot be removed. Build a "
        "static library that you install without link-time optimisation, or without WHOLE_PROGRAM.\n"
        "${objcopy}: ${status}\n${complaint}")
    endif()
  endforeach()
endfunction()
