#include "whole/Digests.h"

namespace pathverify {

static Digest digestOfSource(LinkedProgram &linked, FunctionId function,
                             llvm::ArrayRef<Digest> paths) {
  Digest all = digestOf(linked.signature(function));
  const auto addExcerpt = [&](size_t index) {
    const auto &[file, line, column, text] = linked.excerpts[index];
    all = digestOf(all, line == 0 ? 0 : paths[file], line, column, text);
  };
  addExcerpt(linked.program[function].span.begin);
  const auto [first, last] = linked.functions[function.index].excerpts;
  llvm::for_each(llvm::seq(first, last), addExcerpt);
  return all;
}

/// The parts that lead to the start of a thread.
static llvm::BitVector findStarters(LinkedProgram &linked, const Parts &parts) {
  std::vector<std::vector<uint32_t>> namers(parts.all.size());
  for (const auto [place, part] : llvm::enumerate(parts.all))
    for (const uint32_t named :
         llvm::concat<const uint32_t>(part.namedByHead, part.namedByBody))
      namers[named].push_back(place);
  std::vector<uint32_t> pending;
  for (const FunctionId function : linked.allFunctions())
    if (linked.program[function].role == Role::StartsThread)
      pending.push_back(function.index);
  llvm::BitVector found(parts.all.size());
  while (!pending.empty()) {
    const uint32_t place = pending.back();
    pending.pop_back();
    if (!found[place])
      llvm::append_range(pending, namers[place]);
    found.set(place);
  }
  return found;
}

Digests::Digests(LinkedProgram &linked, const Parts &parts)
    : startsThread(findStarters(linked, parts)), handlers(parts.handlers) {
  std::vector<Digest> paths;
  for (const std::string &path : linked.paths)
    paths.push_back(digestOf(path));
  for (const Part &part : parts.all)
    reached.push_back(digestOf(part.name, part.head, part.body));
  const auto add = [&](FunctionId function, Digest digest) {
    reached[function.index] = digestOf(reached[function.index], digest);
  };
  for (const FunctionId function : linked.allFunctions())
    add(function, digestOfSource(linked, function, paths));
  for (const Root &root : linked.program.roots)
    add(root.function, root.kind);
  closeOverNamed(parts, /*withBodies=*/true, reached);
  for (const Root &root : linked.program.roots)
    allRoots = digestOf(allRoots, reached[root.function.index]);
}

Digest Digests::ofRoot(FunctionId root, bool involvesThreads) const {
  return digestOf(reached[root.index], handlers,
                  involvesThreads && startsThread[root.index] ? allRoots : 0);
}

} // namespace pathverify
