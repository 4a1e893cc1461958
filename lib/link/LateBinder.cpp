#include "link/LateBinder.h"

#include "link/MergedRules.h"
#include "report/FileNames.h"

namespace pathverify {

using binding::Annotation;
using binding::CallForm;
using binding::Clause;

static const std::vector<CallPattern> &patternsOf(const Protocol &protocol,
                                                  const Clause &clause) {
  if (clause.effect == Binding::Emits)
    return protocol.events[clause.event.index].patterns;
  if (clause.effect == Binding::Links)
    return protocol.links;
  return clause.effect == Binding::Borrows ? protocol.borrowers
                                           : protocol.takers;
}

static bool canMean(const NamePattern &name, const CallForm &form) {
  return !form.name.empty() && name.matches(form.name) &&
         (form.mayBelongToLibrary || !isFromPack(name.position));
}

LateBinder::LateBinder(llvm::ArrayRef<LinkedFile> files,
                       const ProgramRules &rules, Program &program)
    : files(files), rules(rules),
      binder(
          rules.merged, program,
          [this](llvm::StringRef name) {
            return constants.contains(name) ? std::optional(constants[name])
                                            : std::nullopt;
          },
          mistakes) {
  for (const LinkedFile &file : files)
    for (const auto &[name, constant] : file.model.constants)
      constants.try_emplace(name, constant);
  for (size_t index = 0; index < rules.merged.protocols.size(); ++index)
    findLateClauses(ProtocolId(index));
  findLateClauses(ProtocolId());
  for (const RoleRule &rule : rules.merged.roles) {
    Late<const RoleRule *> late{&rule};
    for (const RuleSet &set : rules.sets)
      late.seenBy.push_back(hasRole(set, rule));
    // Version 1 kept nothing of the roles that `Function::play` converts.
    if (!late.seenBy.all() ||
        (rule.role >= Role::CancelsThread && rule.role != Role::Reallocates &&
         llvm::any_of(files, [](const LinkedFile &file) {
           return file.model.version == 1;
         })))
      lateRoles.push_back(std::move(late));
  }
}

/// With no `id`, those of the `sync` rules.
void LateBinder::findLateClauses(ProtocolId id) {
  const Protocol &protocol = rules.merged[id];
  std::vector<Clause> kinds{
      {id, Binding::Borrows}, {id, Binding::Takes}, {id, Binding::Links}};
  for (size_t event = 0; event < protocol.events.size(); ++event)
    kinds.push_back({id, Binding::Emits, EventId(event)});
  for (Clause clause : kinds)
    for (const CallPattern &pattern : patternsOf(protocol, clause)) {
      clause.pattern = &pattern;
      Late<Clause> late{clause};
      for (const RuleSet &set : rules.sets) {
        const ProtocolId same = protocolNamed(set, protocol.name);
        late.seenBy.push_back(
            (same || !id) &&
            hasPattern(patternsOf(set[same], clause), pattern));
      }
      if (!late.seenBy.all() && pattern.form == CallPattern::Form::Call)
        lateClauses.push_back(std::move(late));
    }
}

static auto eventOf(const Binding &binding) {
  return std::tie(binding.protocol, binding.effect, binding.event);
}

/// Declarations without a prototype have the same object as another type, which
/// must not make the event happen twice.
static void addBindings(std::vector<Binding> &to, llvm::ArrayRef<Binding> more,
                        bool hasPrototype) {
  const size_t known = to.size();
  for (const Binding &binding : more)
    if (hasPrototype || llvm::none_of(llvm::ArrayRef(to).take_front(known),
                                      [&](const Binding &other) {
                                        return eventOf(other) ==
                                               eventOf(binding);
                                      }))
      to.push_back(binding);
}

static bool hasPrototype(const StoredFunction &function) {
  return function.forms.empty() ||
         !function.forms.front().signature.parameters.empty() ||
         !function.forms.front().signature.firstVariadic;
}

void LateBinder::bind(const Entity<StoredFunction> &entity,
                      llvm::ArrayRef<Function> declared, Function &function) {
  function.bindings.clear();
  for (const bool isPrototyped : {true, false})
    for (const auto &[entry, known] : llvm::zip(entity.entries, declared))
      if (hasPrototype(*entry.stored) == isPrototyped)
        addBindings(function.bindings, known.bindings, isPrototyped);
  for (const Function &known : declared)
    if (known.operations.size() > function.operations.size()) {
      function.operations = known.operations;
      function.invocation = known.invocation;
    }
  bindPatterns(entity, function);
  bindAnnotations(entity, function);
  binder.normalise(function);
  if (function.role == Role::None &&
      llvm::any_of(function.operations, [](const Binding &each) {
        return each.operation() == Sync::Start;
      }))
    function.role = Role::StartsThread;
  function.isPure |= function.role == Role::Pure;
  noteMatches(entity, function);
}

void LateBinder::bindPatterns(const Entity<StoredFunction> &entity,
                              Function &function) {
  for (const CallForm &form : entity.chosen()->forms) {
    for (const auto &late : lateClauses)
      if (canMean(late.rule.pattern->name, form) && late.isNewTo(entity))
        binder.bind(late.rule, form.signature, true, function.bindings);
    for (const auto &late : lateRoles)
      if (canMean(late.rule->name, form) &&
          binding::canPlay(late.rule->role, form.signature))
        function.play(late.rule->role);
  }
}

std::vector<Binding> LateBinder::annotatedBy(const Entry &entry) {
  std::vector<Binding> bindings;
  for (const CallForm &form : entry->forms)
    for (Annotation annotation : form.annotations) {
      annotation.position.file =
          pathFrom(entry.file->model.directory, annotation.position.file);
      if (!binder.bindAnnotation(annotation, form.signature, bindings))
        mistakes.add(annotation.position,
                     "the object is no pointer, reference or integer");
    }
  return bindings;
}

/// Whether `first` gives `protocol` an event that `second` does not.
static bool saysMore(llvm::ArrayRef<Binding> first,
                     llvm::ArrayRef<Binding> second, ProtocolId protocol) {
  return llvm::any_of(first, [&](const Binding &binding) {
    return binding.protocol == protocol &&
           llvm::none_of(second, [&](const Binding &other) {
             return eventOf(other) == eventOf(binding) &&
                    other.place == binding.place &&
                    other.object == binding.object;
           });
  });
}

static Position firstAnnotation(const Entity<StoredFunction>::Entry &entry) {
  Position position = llvm::find_if(entry->forms,
                                    [](const CallForm &form) {
                                      return !form.annotations.empty();
                                    })
                          ->annotations.front()
                          .position;
  position.file = pathFrom(entry.file->model.directory, position.file);
  return position;
}

// One declaration may say more than another, but not something else.
void LateBinder::bindAnnotations(const Entity<StoredFunction> &entity,
                                 Function &function) {
  std::vector<Binding> all;
  const Entry *previous = nullptr;
  for (const Entry &entry : entity.entries) {
    const std::vector<Binding> own = annotatedBy(entry);
    for (const Binding &binding : own)
      if (saysMore(own, all, binding.protocol) &&
          saysMore(all, own, binding.protocol)) {
        const Position other = firstAnnotation(*previous);
        mistakes.add(firstAnnotation(entry),
                     "this annotation of '" + function.name +
                         "' conflicts with the one at " + other.file + ":" +
                         std::to_string(other.line));
      }
    llvm::append_range(all, own);
    binder.normalise(all);
    previous = own.empty() ? previous : &entry;
  }
  llvm::append_range(function.bindings, all);
}

bool LateBinder::isEntry(const Entity<StoredFunction> &entity) const {
  return entity.anySays(&StoredFunction::isEntry) ||
         llvm::any_of(entity.chosen()->forms, [&](const CallForm &form) {
           return llvm::any_of(rules.merged.entries, [&](const auto &name) {
             return canMean(name, form);
           });
         });
}

std::vector<BlindSpot> LateBinder::blindSpots() const {
  std::vector<BlindSpot> spots;
  for (const LinkedFile &file : files)
    for (const auto &late : lateClauses) {
      if (late.seenBy[file.ruleSet] || late.rule.effect != Binding::Emits)
        continue;
      for (const std::string &name : file.model.dissolvedNames)
        if (late.rule.pattern->name.matches(name))
          spots.push_back({&file, late.rule.protocol, name});
    }
  return spots;
}

void LateBinder::noteMatches(const Entity<StoredFunction> &entity,
                             const Function &function) {
  for (const Binding &binding : function.bindings) {
    if (binding.effect != Binding::Emits)
      continue;
    const Protocol &protocol = rules.merged[binding.protocol];
    std::set<std::string> &names =
        matches[{protocol.name, protocol.events[binding.event.index].name}];
    names.insert(function.name);
    for (const CallForm &form : entity.chosen()->forms)
      names.insert(form.name);
  }
}

std::vector<PatternUse> LateBinder::patternUses() const {
  std::vector<PatternUse> uses = binder.patternUses();
  for (PatternUse &use : uses) {
    const auto found = matches.find({use.property, use.event});
    const NamePattern pattern{use.name, true};
    use.matched =
        found != matches.end() &&
        llvm::any_of(found->second, [&](const std::string &name) {
          return use.name.empty() || use.name == name || pattern.matches(name);
        });
  }
  return uses;
}

} // namespace pathverify
