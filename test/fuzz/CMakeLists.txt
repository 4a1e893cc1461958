# Every build compiles the targets, so that they keep up. Only PATHVERIFY_FUZZ links them to libFuzzer.
option(PATHVERIFY_FUZZ "Link the fuzzers; the `address` preset has the flags that they need" OFF)

function(pathverify_fuzzer name source library)
  if(PATHVERIFY_FUZZ)
    add_executable(${name}-fuzzer ${source})
    target_link_options(${name}-fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}-fuzzer OBJECT ${source})
  endif()
  target_link_libraries(${name}-fuzzer PRIVATE ${library})
  pathverify_precompile(${name}-fuzzer core)
endfunction()

pathverify_fuzzer(rules RulesFuzzer.cpp pathverify_rules)
pathverify_fuzzer(model ModelFuzzer.cpp pathverify_link)
