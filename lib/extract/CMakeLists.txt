pathverify_library(extract
  SOURCES Export.cpp ExportCells.cpp ExportRules.cpp ExportTypes.cpp Symbols.cpp
    Callees.cpp ExprBuilder.cpp Extract.cpp Functions.cpp Globals.cpp
    GraphBuilder.cpp Hierarchy.cpp Intrinsics.cpp Invocations.cpp Layout.cpp
    LowerAtomics.cpp LowerBuiltins.cpp
    LowerCalls.cpp LowerLifetimes.cpp LowerLongJumps.cpp LowerObjects.cpp
    LowerPlaces.cpp LowerScalars.cpp LowerScopes.cpp LowerStatements.cpp Lowering.cpp
    Outline.cpp PointerTargets.cpp Startup.cpp StatementWalk.cpp Survey.cpp
  USES pathverify_bind pathverify_model pathverify_store clang-cpp)
