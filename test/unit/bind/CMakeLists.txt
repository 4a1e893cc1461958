pathverify_unit_test(bind
  SOURCES AnnotationsTest.cpp Bound.cpp CapabilitiesTest.cpp ConstantsTest.cpp
          MacrosTest.cpp NamesTest.cpp PatternsTest.cpp TraitsTest.cpp
  USES pathverify_bind)

find_program(PATHVERIFY_GCC NAMES gcc gcc-12 REQUIRED)
foreach(compiler ${PATHVERIFY_CLANG} ${PATHVERIFY_GCC})
  cmake_path(GET compiler FILENAME name)
  add_test(NAME header/${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-header.sh ${compiler}
            ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/annotated.c)
endforeach()
