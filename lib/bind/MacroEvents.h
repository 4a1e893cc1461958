// Expansions of function-like macros as events.
#pragma once

#include "bind/Binder.h"
#include "bind/MacroSites.h"
#include "bind/Patterns.h"
#include "llvm/ADT/DenseSet.h"

namespace pathverify::binding {

class MacroEvents {
public:
  MacroEvents(const clang::ASTContext &context, const MacroLog &log,
              const Patterns &patterns, PatternBinder &binder,
              Program &program);

  /// No rule names a macro that the translation unit uses.
  bool empty() const { return named.empty(); }
  void enter(const clang::Decl &decl);
  const SourceEvent *at(const clang::Stmt &statement);

private:
  void bind(const MacroSite &site);
  const SourceEvent *lostAt(const clang::Stmt &statement);
  bool onlyForwards(const MacroSite &site) const;
  bool isNoReturn(llvm::StringRef name) const;
  SourceEvent &eventFor(const clang::Stmt &statement, llvm::StringRef name);

  const clang::ASTContext &context;
  const MacroLog &log;
  const Patterns &patterns;
  PatternBinder &binder;
  Program &program;

  std::vector<const MacroLog::Expansion *> named;
  std::optional<MacroSites> sites;
  llvm::DenseSet<const clang::Decl *> entered;
  /// A default argument is found again at each call.
  llvm::DenseSet<std::pair<const MacroLog::Expansion *, const clang::Stmt *>>
      met;
  llvm::DenseMap<const clang::Stmt *, SourceEvent> events;
  /// By the macro's name.
  llvm::StringMap<SourceEvent> lost;
  llvm::DenseSet<std::pair<const MacroLog::Expansion *, ProtocolId>> bound;
};

} // namespace pathverify::binding
