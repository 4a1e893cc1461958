pathverify_library(extract
  SOURCES AccessPath.cpp Callees.cpp Export.cpp ExportCells.cpp ExportRules.cpp ExportTypes.cpp ExprBuilder.cpp
          Extract.cpp Functions.cpp Globals.cpp GraphBuilder.cpp Hierarchy.cpp Intrinsics.cpp Invocations.cpp
          Layout.cpp LowerAccesses.cpp LowerAtomics.cpp LowerBuiltins.cpp LowerCalls.cpp LowerClassCasts.cpp
          LowerConditions.cpp LowerCoroutines.cpp LowerEvents.cpp LowerExceptions.cpp LowerGotos.cpp LowerInvocations.cpp
          LowerLifetimes.cpp LowerLongJumps.cpp LowerObjects.cpp LowerOperators.cpp LowerPhases.cpp
          LowerPlaces.cpp LowerScalars.cpp LowerScopes.cpp LowerStatements.cpp LowerVariables.cpp Lowering.cpp
          Outline.cpp Overruns.cpp PointerTargets.cpp Startup.cpp StatementWalk.cpp Survey.cpp Symbols.cpp TypeInfo.cpp
          UnusedRoots.cpp Uses.cpp LowerImplied.cpp LowerVariadic.cpp
  USES pathverify_bind pathverify_model pathverify_store clang-cpp)
