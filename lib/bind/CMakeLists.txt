pathverify_library(bind
  SOURCES AddressReader.cpp AnnotatedEvents.cpp
          Annotations.cpp Binder.cpp BindingExprs.cpp Calculator.cpp Capabilities.cpp Constants.cpp
          DeclarationMacros.cpp Declarations.cpp GivenCalls.cpp InlineRules.cpp
          MacroContracts.cpp MacroEvents.cpp MacroExpander.cpp
          MacroLog.cpp MacroSites.cpp Markers.cpp Matchers.cpp Names.cpp PatternBinder.cpp
          PatternMatch.cpp Patterns.cpp Signatures.cpp SpelledObject.cpp StoredObjects.cpp
          Traits.cpp WrittenCall.cpp
          ObservedEvents.cpp
          ImpliedEvents.cpp
  USES pathverify_model pathverify_rules clang-cpp)
