pathverify_library(link
  SOURCES Exposure.cpp IndirectCalls.cpp Input.cpp LateBinder.cpp LinkedProgram.cpp
          LinkerScript.cpp MergedRules.cpp ProgramRules.cpp Roots.cpp Selection.cpp SharedTraits.cpp SymbolTable.cpp
  USES pathverify_bind pathverify_report pathverify_store)
