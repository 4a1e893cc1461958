#include "driver/FileStamps.h"

#include "store/Tables.h"

namespace pathverify {

FileStamps::FileStamps(Extraction &extraction,
                       llvm::ArrayRef<CallGraph *> calls)
    : extraction(extraction), program(extraction.program()),
      code(program, *this) {
  code.listsSpans = true;
  for (CallGraph *graph : calls)
    graphs.emplace_back(*graph, static_cast<CodeNames &>(*this));
}

FileStamps::Known &FileStamps::entryOf(FunctionId function) {
  if (function.index >= known.size())
    known.resize(function.index + 1);
  return known[function.index];
}

Digest FileStamps::nameOf(FunctionId function) {
  Digest &name = entryOf(function).name;
  if (name == 0)
    name = numbered(
        digestOf(program[function].name, program.source().signature(function)));
  return name;
}

Digest FileStamps::nameOf(CellId cell) {
  if (const Digest name = cells[cell.index])
    return name;
  return cells.put(cell.index, numbered(digestOf(digestOfCell(program[cell]),
                                                 extraction.originOf(cell))));
}

/// It goes to `owner` unless it has a place.
FileStamps::Place FileStamps::placeOf(Span span, FunctionId owner) {
  if (span == Span())
    return {};
  std::vector<Span> &own = entryOf(owner).spans;
  const auto [found, isNew] = places.try_emplace(
      {span.begin, span.end}, Place{owner, static_cast<uint32_t>(own.size())});
  if (isNew)
    own.push_back(span);
  return found->second;
}

/// Each `assert` below an edit has another `__LINE__`. So this leaves out the
/// numbers that are given to unseen code which ends the process. None if the
/// body has no such call.
static std::optional<Body> withoutLastWords(Program &program,
                                            const Body &body) {
  std::optional<Body> copy;
  for (const auto [index, node] : llvm::enumerate(body.nodes)) {
    const auto *call = node.as<Call>();
    if (!call || !call->callee || call->dynamicType)
      continue;
    if (const Function &callee = program[call->callee];
        callee.role != Role::NoReturn || callee.hasBody || callee.mayThrow ||
        !callee.bindings.empty() || !callee.operations.empty())
      continue;
    if (!copy)
      copy = body;
    for (Argument &each : std::get<Call>(copy->nodes[index].action).arguments)
      if (program[program.unwrapped(each.value)].op == Op::Constant)
        each.value = {};
  }
  return copy;
}

Digest FileStamps::stampOf(FunctionId function) {
  if (const Digest stamp = functions[function.index])
    return stamp;
  Digest stamp = digestOf(nameOf(function), code.of(program[function]));
  code.takeNamed();
  for (GraphDigester &graph : graphs)
    stamp = digestOf(stamp, graph.of(function));
  if (const FunctionId invocation = program[function].invocation)
    stamp = digestOf(stamp, stampOf(invocation));
  placeOf(program[function].span, function);
  return functions.put(function.index, stamp);
}

Digest FileStamps::ofCode(FunctionId function) {
  if (const Digest all = entryOf(function).code)
    return all;
  const Digest stamp = stampOf(function);
  const Body &body = program.body(function);
  const Outline &outline = program.outline(function);
  const std::optional<Body> shorter = withoutLastWords(program, body);
  std::vector<Digest> parts{stamp, code.of(shorter ? *shorter : body),
                            code.of(outline)};
  CodeDigester::Named named = code.takeNamed();
  unsigned locals = 0;
  for (const CellId cell : named.cells)
    if (cells[cell.index] == 0)
      parts.push_back(cells.put(
          cell.index, digestOf(stamp, digestOfCell(program[cell]), locals++)));
  named.spans.push_back(program[function].span);
  for (const Span span : named.spans) {
    const auto [owner, index] = placeOf(span, function);
    parts.push_back(owner ? stampOf(owner) + index : 0);
  }
  for (const FunctionId other : named.functions)
    parts.push_back(stampOf(other));
  return entryOf(function).code = digestOfAll(parts);
}

void FileStamps::describe(Archive &archive, FunctionId &function) {
  if (archive.isReading())
    function = {};
  else if (function)
    stampOf(function);
  functions.describe(archive, function.index);
}

void FileStamps::describe(Archive &archive, CellId &cell,
                          bool /*isAddressed*/) {
  if (archive.isReading())
    cell = {};
  // A pass may make one that no body names.
  bool isPointee = cell && program[cell].kind == Cell::Pointee;
  archive.number(isPointee);
  if (isPointee) {
    ScalarType type = cell ? program[cell].type : ScalarType();
    pathverify::describe(archive, type);
    if (archive.isReading() && !archive.failed())
      cell = program.pointeeCell(type);
    return;
  }
  if (cell && program[cell].owner)
    ofCode(program[cell].owner);
  else if (cell)
    nameOf(cell);
  cells.describe(archive, cell.index);
}

void FileStamps::describe(Archive &archive, Span &span) {
  Place place;
  if (!archive.isReading() && span != Span()) {
    place = places.lookup({span.begin, span.end});
    if (!place.owner)
      return archive.fail();
  }
  describe(archive, place.owner);
  archive.number(place.index);
  if (!archive.isReading() || !place.owner)
    return;
  if (const std::vector<Span> &own = entryOf(place.owner).spans;
      place.index < own.size())
    span = own[place.index];
  else
    archive.fail();
}

void FileStamps::describeOpaque(Archive &archive, int64_t &number) {
  const auto found = program.opaqueNames.find(number);
  llvm::StringRef name;
  if (found != program.opaqueNames.end())
    name = found->second;
  else if (!archive.isReading())
    return archive.fail();
  archive.text(name);
  if (archive.isReading() && !archive.failed())
    number = program.opaqueNumber(name);
}

} // namespace pathverify
