pathverify_library(report
  SOURCES ApplyFixes.cpp Assemble.cpp FileNames.cpp Fingerprint.cpp SiteCounts.cpp SourceText.cpp Summary.cpp
          Baseline.cpp JsonFile.cpp OutputFile.cpp RuleListing.cpp Text.cpp Trial.cpp
          Json.cpp Messages.cpp Wording.cpp
          FaultyCalls.cpp KnownCalls.cpp Proofs.cpp ProofsJson.cpp Ratchet.cpp
          AutomatonPicture.cpp AutomatonSvg.cpp Dot.cpp Flow.cpp Html.cpp HtmlFinding.cpp
          HtmlSource.cpp LineHashes.cpp Sarif.cpp ScratchFiles.cpp Visible.cpp
  USES pathverify_automata pathverify_rules)

# The page's style sheet becomes a string in Html.cpp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
file(READ page.css style)
file(CONFIGURE OUTPUT PageStyle.inc CONTENT "R\"css(@style@)css\"\n" @ONLY)
target_include_directories(pathverify_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

target_compile_definitions(pathverify_report PRIVATE PATHVERIFY_VERSION="${PROJECT_VERSION}")
