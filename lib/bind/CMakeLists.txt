pathverify_library(bind
  SOURCES AddressReader.cpp AnnotatedEvents.cpp
          Annotations.cpp Binder.cpp Capabilities.cpp Constants.cpp
          Declarations.cpp ExprBuilder.cpp InlineRules.cpp MacroEvents.cpp MacroExpander.cpp
          MacroLog.cpp MacroSites.cpp Markers.cpp Matchers.cpp Names.cpp PatternBinder.cpp
          Patterns.cpp Signatures.cpp Traits.cpp
  USES pathverify_model pathverify_rules clang-cpp)
