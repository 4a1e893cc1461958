#include "verdict/Assumptions.h"

#include "llvm/ADT/StringExtras.h"

namespace pathverify {

static bool asksForConstant(const CallPattern &pattern) {
  return pattern.given && pattern.given->contains([](const Condition &part) {
    return part.kind == Condition::Name;
  });
}

static bool lendsGuardedData(const CallPattern &pattern) {
  return pattern.form == CallPattern::Form::Attribute &&
         pattern.name.text == "guarded_read";
}

std::vector<std::string> describeAssumptions(Analysis &analysis,
                                             const Root &root,
                                             const Notes &notes,
                                             bool followsThreads) {
  const bool usedMemory = notes.has(Notes::TestsMemory);
  std::vector<std::string> all;
  const auto add = [&](bool isReliedOn, std::string text) {
    if (isReliedOn)
      all.push_back(std::move(text));
  };
  const Reach &reach = analysis.calls.reach(root.function);
  std::vector<std::string> unseen;
  for (const FunctionId function : reach.unseen)
    unseen.push_back("'" + analysis.program[function].name + "'");
  const bool callsUnseen = !unseen.empty() || reach.callsKnownUnseen;
  add(callsUnseen,
      "functions with no visible body emit no event" +
          (unseen.empty() ? "" : ", such as " + llvm::join(unseen, ", ")));
  add(reach.skipsBody || followsThreads,
      "a function that a pattern or a role describes does only what that says");
  add(notes.has(Notes::CallsUnknownTarget),
      "a call through a pointer leads to no function with events but those "
      "that are seen to be put there");
  add(reach.throwsUnseen, "unseen code throws only into a visible handler");
  add(!unseen.empty(), "unseen code jumps only to a visible 'setjmp'");
  add(notes.has(Notes::RunsPhase),
      "files start in the order of linking and end in reverse, each with its "
      "'atexit' handlers first");
  add(notes.has(Notes::RunsPhase) && callsUnseen,
      "unseen code does not call 'exit'");
  add(analysis.property.matchesTexts() ||
          analysis.property.hasPattern(asksForConstant),
      "a pattern that asks for a constant flag or text matches no call that "
      "is not seen to pass it");
  add(!notes.callbacks.empty(), "a function that unseen code keeps finds its "
                                "objects in globals and fields");
  add(notes.has(Notes::UsesOutsideStorage),
      "an object that is left in its caller's memory or in a global is "
      "finished "
      "later");
  add(notes.has(Notes::AssumesNoOverflow) || followsThreads,
      "signed arithmetic does not overflow");
  add(usedMemory,
      "memory is sequentially consistent, and no other thread "
      "changes a tested value without a wait or an unlock in between");
  add(followsThreads, "memory is sequentially consistent, and only the threads "
                      "that are seen to start take part, all in one process");
  add(followsThreads, "unseen code releases no lock that it did not take");
  add(usedMemory || followsThreads,
      "a value is not written through a pointer of another type");
  add(usedMemory, "a library function that cannot throw changes fields only "
                  "through its arguments");
  add(usedMemory, "an event of a lock, a count, or a property with 'per "
                  "thread' or 'local effects' writes only to its outputs");
  add(analysis.property.isCounted,
      "a field or a global holds no reference if it is overwritten without any "
      "event on what it held");
  add(analysis.property.isCounted,
      "an object that is borrowed or handed over is kept alive by its holder "
      "while it is used, and so is one whose bytes are read");
  add(analysis.dereference && notes.has(Notes::CallsUnknownTarget),
      "what a caller's 'shared_ptr' lets go of has another owner");
  add(analysis.property.hasObject() && !analysis.hasHandles &&
          !analysis.property.perThread,
      "an object that is known by its address keeps its state when its bytes "
      "are written");
  add(analysis.property.hasPattern(lendsGuardedData),
      "what a call makes of guarded data, such as a reference or an iterator, "
      "is not used after the unlock");
  add(analysis.property.hasPattern(lendsGuardedData),
      "constructors and destructors need no lock for guarded data");
  add(notes.has(Notes::AssumesDistinct),
      "objects reached in different ways are different");
  add(notes.has(Notes::AssumesStablePath),
      "unseen code and other pointers do not change the "
      "way to an object");
  add(notes.has(Notes::AssumesSuccess), "a call succeeds if its result is only "
                                        "stored or passed on, and not tested");
  add(analysis.hasHandles && !analysis.property.ignore &&
          !analysis.property.isCounted,
      "nothing happens to the result of an opener that has failed");
  for (const Protocol::Variant &variant : analysis.property.variants)
    add(notes.has(Notes::AssumesNoTrait),
        "an object is not " + analysis.rules.traits[variant.trait.index].name +
            " unless its type, its initialisation or a rule says so");
  add(notes.has(Notes::AssumesTrait),
      "a field or a variable has a trait, from the start and in all its "
      "elements, if all the calls that are seen to set it up give it that");
  add(!notes.callbacks.empty() && analysis.property.perThread,
      "a callback runs on a held lock only in the call that it is given to");
  add(!notes.tasks.empty() && analysis.property.perThread,
      "no thread destroys or sets up a lock while another uses it");
  add(analysis.property.perThread && root.kind == Root::Callable,
      "no handler breaks in that another function has installed");
  add(analysis.property.observesLocks && !analysis.property.hasObject() &&
          root.kind == Root::Callable,
      CallersHoldNoLock);
  add(!analysis.rules.interrupts.empty() && !followsThreads,
      "no interrupt handler changes what the function works on");
  add(notes.has(Notes::AssumesResumption),
      "a coroutine that stops is resumed, and not destroyed there");
  all.emplace_back(
      "the program is built for the target and with the macros that were "
      "parsed, and rests neither on undefined behaviour, nor on the order of "
      "operands, nor on where a block lies, nor on what an optimiser finds "
      "constant");
  for (const Protocol &protocol : analysis.rules.protocols)
    add(notes.has(Notes::UsesConstraint) && protocol.isConstraint,
        "the constraint '" + protocol.name + "' holds");
  return all;
}

} // namespace pathverify
