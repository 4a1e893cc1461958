#include "whole/DrawOrder.h"

#include "engine/SummaryTable.h"
#include "link/MergedRules.h"
#include "verdict/LockOrder.h"

namespace pathverify {

llvm::Expected<Picture>
drawOrderOfPrograms(llvm::ArrayRef<Input> inputs,
                    llvm::ArrayRef<std::string> settings,
                    llvm::StringRef property) {
  Options options;
  for (const std::string &setting : settings)
    if (llvm::Error error = options.set(setting))
      return error;
  Picture picture;
  for (const Selection &selection : selectPrograms(inputs)) {
    std::unique_ptr<LinkedProgram> linked;
    if (llvm::Error error = LinkedProgram::link(selection, {}).moveInto(linked))
      return error;
    const RuleSet &rules = linked->rules.merged;
    const ProtocolId id = protocolNamed(rules, property);
    if (!id || !rules[id].isAcyclic)
      return llvm::createStringError(
          "'" + property + "' is no property in force that orders locks");
    TraceFlowGraph graph(linked->program);
    SummaryTable summaries;
    Analysis analysis(linked->program, rules, options, id, graph, summaries);
    drawLockOrder(analysis, picture);
  }
  return picture;
}

} // namespace pathverify
