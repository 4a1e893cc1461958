#include "driver/Edits.h"

#include "bind/Declarations.h"
#include "verdict/Analyses.h"
#include "verdict/Proof.h"
#include "verdict/VerifyProperty.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ODRHash.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"

namespace pathverify {

/// Of what a model asks its source for: the values of globals, and the bases of
/// classes.
static Digest digestOfDeclarations(const clang::ASTContext &context) {
  clang::ODRHash hash;
  binding::walkDeclarations(context, [&](const clang::Decl &decl) {
    if (decl.isFromASTFile() || binding::isInSystemHeader(decl))
      return binding::Walk::Skip;
    if (const auto *global = llvm::dyn_cast<clang::VarDecl>(&decl);
        global && global->hasGlobalStorage() && global->getInit())
      hash.AddStmt(global->getInit());
    if (const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&decl);
        record && record->isThisDeclarationADefinition())
      for (const clang::CXXBaseSpecifier &base : record->bases())
        hash.AddQualType(base.getType());
    return binding::Walk::Enter;
  });
  return hash.CalculateHash();
}

/// Each `assert` below an edit has another `__LINE__`. So this leaves out the
/// constants that only unseen code gets, and that no rule asks about.
static Body withoutLineNumbers(Program &program, FunctionId function) {
  Body body = program.body(function);
  for (Node &node : body.nodes)
    if (auto *call = std::get_if<Call>(&node.action);
        call && call->callee && !program[call->callee].hasBody &&
        program[call->callee].bindings.empty() &&
        program[call->callee].operations.empty())
      std::erase_if(call->arguments, [&](const Argument &argument) {
        return program[program.unwrapped(argument.value)].op == Op::Constant;
      });
  return body;
}

namespace {

class Edit {
public:
  Edit(Extraction &extraction, Analyses &analyses, EditMemory &memory)
      : extraction(extraction), program(extraction.program()), memory(memory),
        code(program, {}, {}) {
    code.countsSpans = false;
    for (Analysis &analysis : analyses.all)
      survey(analysis);
  }

  Digest nameOf(FunctionId function) {
    const auto [known, isNew] = names.try_emplace(function);
    if (isNew) {
      const Digest name = digestOf(program[function].name,
                                   program.source().signature(function));
      known->second = digestOf(name, repeats[name]++);
    }
    return known->second;
  }

  /// Brings the memory of the functions up to date.
  void follow() {
    auto earlier = std::exchange(memory.functions, {});
    for (const FunctionId function : llvm::make_first_range(summarisers)) {
      EditMemory::Function &known = memory.functions[nameOf(function)] =
          std::move(earlier[nameOf(function)]);
      const Digest now = digestOf(
          code.of(function), code.of(withoutLineNumbers(program, function)),
          code.of(program.outline(function)), extraction.hashOfTexts(function));
      if (std::exchange(known.code, now) != now)
        changed.insert(function);
      code.takeNamed();
    }
    for (size_t next = 0; next < changed.size(); ++next)
      summarise(changed[next]);
    // A function that has gone may have been evidence.
    touchesAll |= llvm::any_of(earlier, [](const auto &entry) {
      return !entry.second.summaries.empty();
    });
  }

  bool reaches(FunctionId root) const {
    return touchesAll || changed.contains(root) || suspected.contains(root);
  }

  bool touchesAll = false;

private:
  /// Finds the functions whose summaries the property may ask for.
  void survey(Analysis &analysis) {
    const llvm::ArrayRef<FunctionId> eventful = analysis.ownUsers.withEvents();
    llvm::SetVector<FunctionId> needed(eventful.begin(), eventful.end());
    for (size_t next = 0; next < needed.size(); ++next) {
      const FunctionId function = needed[next];
      if (program[function].inSystemHeader ||
          !analysis.calls.isSearched(function))
        continue;
      summarisers[function].push_back(&analysis);
      for (const FunctionId callee :
           llvm::concat<const FunctionId>(program.outline(function).callees,
                                          program.outline(function).mentions)) {
        needed.insert(callee);
        users[callee].insert(function);
      }
    }
  }

  void summarise(FunctionId function) {
    std::map<ProtocolId, SummaryDigest> now;
    auto &before = memory.functions[nameOf(function)].summaries;
    for (Analysis *analysis : summarisers[function]) {
      const ProtocolId property =
          analysis->isEventful(function) ? analysis->propertyId : ProtocolId();
      const auto [entry, isNew] = now.try_emplace(property);
      if (!isNew)
        continue;
      const Summary &summary =
          analysis->summaries.summaryOf(*analysis, {function, property});
      entry->second = digestOfSummary(summary, code);
      // Its callers tell what a function is meant to do.
      for (const FunctionId callee : analysis->calls.eventfulCallees(function))
        entry->second.evidence += nameOf(callee);
      const auto old = before.find(property);
      touchesAll |=
          property && (old == before.end() ||
                       old->second.evidence != entry->second.evidence);
      // Only a search from its callers tells what comes of a suspicion.
      if (property && !touchesAll && !isRoot(function) &&
          !readProof(*analysis, {function}, true, summary).isSettled())
        llvm::set_union(suspected, analysis->ownUsers.leadingTo(function));
    }
    touchesAll |= llvm::any_of(before, [&](const auto &old) {
      return old.first && !now.contains(old.first);
    });
    if (std::exchange(before, now) != now)
      changed.set_union(users[function]);
  }

  bool isRoot(FunctionId function) const {
    return llvm::is_contained(
        llvm::map_range(program.roots, std::mem_fn(&Root::function)), function);
  }

  Extraction &extraction;
  Program &program;
  EditMemory &memory;
  CodeDigester code;
  llvm::DenseMap<FunctionId, Digest> names;
  std::unordered_map<Digest, unsigned> repeats;
  llvm::MapVector<FunctionId, llvm::SmallVector<Analysis *>> summarisers;
  llvm::DenseMap<FunctionId, llvm::SmallSetVector<FunctionId, 4>> users;
  /// Their code has changed, or a summary of a callee.
  llvm::SetVector<FunctionId> changed;
  llvm::DenseSet<FunctionId> suspected;
};

} // namespace

Results verifyEdited(clang::ASTContext &context, Extraction &extraction,
                     const RuleSet &rules, const Options &options,
                     const llvm::BitVector &wanted, EditMemory &memory) {
  Program &program = extraction.program();
  Analyses analyses(program, rules, options);
  Edit edit(extraction, analyses, memory);
  Digest all = digestOf(memory.headers, digestOfDeclarations(context));
  for (const RuleText &part : rules.texts)
    all = digestOf(all, part.text);
  for (const Analysis &analysis : analyses.all)
    all = digestOf(all, analysis.property.name);
  for (const size_t index : wanted.set_bits())
    all = digestOf(all, edit.nameOf(program.roots[index].function),
                   program.roots[index].kind);
  if (std::exchange(memory.context, all) != all) {
    memory.functions.clear();
    edit.touchesAll = true;
  }
  edit.follow();

  const auto recall = [&](const Root &root, auto judge) {
    return edit.reaches(root.function) ||
                   memory.rootsWithWarnings.contains(edit.nameOf(root.function))
               ? judge()
               : Judgement();
  };
  Results results;
  for (Analysis &analysis : analyses.all)
    if (!analysis.property.isAcyclic || edit.touchesAll ||
        memory.hasWarningOnOrder)
      results.merge(judgeRoots(analysis, wanted, recall));
  memory.rootsWithWarnings.clear();
  memory.hasWarningOnOrder = false;
  for (const auto &[key, result] : results)
    if (!result.violations.empty()) {
      memory.rootsWithWarnings.insert(
          edit.nameOf(program.roots[key.first].function));
      memory.hasWarningOnOrder |= rules[key.second].isAcyclic;
    }
  return results;
}

} // namespace pathverify
