#include "inspect/Lookup.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace pathverify {

/// The roots, and the user's functions that they lead to.
static std::vector<FunctionId> usersFunctions(Program &program) {
  llvm::SetVector<FunctionId> found;
  for (const Root &root : program.roots)
    found.insert(root.function);
  for (size_t next = 0; next < found.size(); ++next) {
    const Outline &outline = program.outline(found[next]);
    for (const FunctionId other :
         llvm::concat<const FunctionId>(outline.callees, outline.mentions))
      if (program[other].hasBody && !program[other].inSystemHeader)
        found.insert(other);
  }
  return {found.begin(), found.end()};
}

/// By `NAME:LINE`. A function with exactly that name hides those in scopes.
static std::map<std::string, FunctionId> functionsNamed(Program &program,
                                                        llvm::StringRef name) {
  std::map<std::string, FunctionId> exact, inner;
  const std::string suffix = "::" + name.str();
  for (const FunctionId function : usersFunctions(program)) {
    const std::string &own = program[function].name;
    const std::string placed =
        own + ":" +
        llvm::utostr(program.source().position(program[function].span).line);
    for (const llvm::StringRef spelling : {own, placed}) {
      if (spelling == name)
        exact.try_emplace(placed, function);
      else if (spelling.ends_with(suffix))
        inner.try_emplace(placed, function);
    }
  }
  return exact.empty() ? inner : exact;
}

llvm::Expected<Root> findRoot(Program &program, llvm::StringRef name) {
  const std::map<std::string, FunctionId> found = functionsNamed(program, name);
  if (found.empty())
    return llvm::createStringError("the file defines no function '" + name +
                                   "' that can be called");
  if (found.size() > 1)
    return llvm::createStringError(
        "several functions are named '" + name + "'; choose one of " +
        llvm::join(llvm::to_vector(llvm::make_first_range(found)), ", "));
  const FunctionId function = found.begin()->second;
  const auto root = llvm::find_if(
      program.roots, [&](const Root &one) { return one.function == function; });
  return root == program.roots.end() ? Root{function} : *root;
}

llvm::Expected<ProtocolId> findProtocol(const RuleSet &rules,
                                        llvm::StringRef name) {
  std::vector<llvm::StringRef> names;
  for (const auto [index, protocol] : llvm::enumerate(rules.protocols)) {
    if (protocol.name == name)
      return ProtocolId(index);
    names.emplace_back(protocol.name);
  }
  return llvm::createStringError("no property '" + name +
                                 "' is in force; there are " +
                                 llvm::join(names, ", "));
}

} // namespace pathverify
