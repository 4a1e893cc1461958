set(default_packs runtime stdio fd mutex lock_order guarded)
set(optional_packs blocking cairo cpython curl freertos heap imgui linux lua opengl r sqlite zlib)

# Each pack becomes one initialiser of the table in Packs.cpp.
set(table "")
foreach(pack IN LISTS default_packs optional_packs)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pack}.pv)
  file(READ ${pack}.pv text)
  set(is_default false)
  if(pack IN_LIST default_packs)
    set(is_default true)
  endif()
  string(APPEND table "{\"${pack}\", ${is_default}, R\"pack(${text})pack\"},\n")
endforeach()
file(CONFIGURE OUTPUT PackTexts.inc CONTENT "@table@" @ONLY)

pathverify_library(packs SOURCES Packs.cpp)
target_include_directories(pathverify_packs PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
