add_executable(pathverify_tool
  CheckCommand.cpp
  CompilationDatabase.cpp
  CompilerFlags.cpp
  CurrentFolder.cpp
  DatabaseArgument.cpp
  Errors.cpp
  GraphCommand.cpp
  InspectionArguments.cpp
  LinkCommand.cpp
  LintRules.cpp
  Main.cpp
  Parse.cpp
  ParseAll.cpp
  ParseOnly.cpp
  PathsCommand.cpp
  QueryDriver.cpp
  ReportArguments.cpp
  RulesCommand.cpp
  RulesInForce.cpp
  SettingArguments.cpp
  SourceModels.cpp
  SuggestCommand.cpp
  TraceCommand.cpp
  WholeProgram.cpp)
add_executable(pathverify::tool ALIAS pathverify_tool)
add_dependencies(pathverify_tool pathverify_header)
target_link_libraries(pathverify_tool PRIVATE pathverify_advice pathverify_driver pathverify_inspect pathverify_whole)
pathverify_precompile(pathverify_tool clang)
set_target_properties(pathverify_tool PROPERTIES OUTPUT_NAME pathverify)
set_property(SOURCE Main.cpp WholeProgram.cpp PROPERTY COMPILE_DEFINITIONS PATHVERIFY_VERSION="${PROJECT_VERSION}")
set_property(SOURCE Parse.cpp PROPERTY COMPILE_DEFINITIONS PATHVERIFY_CLANG="${PATHVERIFY_CLANG}")
