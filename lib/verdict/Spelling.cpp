#include "verdict/Spelling.h"

#include "llvm/ADT/StringExtras.h"

namespace pathverify {

llvm::StringRef leadingVariable(llvm::StringRef path) {
  path = path.ltrim("& ");
  const llvm::StringRef name = path.take_while(
      [](char each) { return llvm::isAlnum(each) || each == '_'; });
  const llvm::StringRef rest = path.drop_front(name.size());
  return rest.empty() || rest.starts_with("->") || rest.starts_with(".") ||
                 rest.starts_with("[")
             ? name
             : "";
}

std::string respell(llvm::StringRef path, llvm::StringRef value) {
  llvm::StringRef rest = path.ltrim("& ");
  rest = rest.drop_front(leadingVariable(rest).size());
  if (rest.empty())
    return value.str();
  const bool isAddress = value.starts_with("&") && rest.consume_front("->");
  if (isAddress)
    value = value.ltrim("& ");
  const bool needsBrackets =
      value.starts_with("(") || value.starts_with("*") ||
      value.take_until([](char each) { return each == '('; }).contains(' ');
  return (llvm::Twine(path.starts_with("&") ? "&" : "") +
          (needsBrackets ? "(" : "") + value + (needsBrackets ? ")" : "") +
          (isAddress ? "." : "") + rest)
      .str();
}

static std::string memberName(const Cell &field) {
  const auto [scope, name] = llvm::StringRef(field.name).rsplit("::");
  return (name.empty() ? scope : name).str();
}

std::string AccessPaths::of(TermId object, Declared declared) const {
  if (!declared.inner || program[declared.inner].kind != Cell::Field)
    return "";
  const std::string inner = memberName(program[declared.inner]);
  const CellId holder = cells.lookup(object);
  const bool isStored = holder && memberName(program[holder]) == inner;
  return ofMember(isStored ? terms[object].left : object,
                  declared.outer == declared.inner
                      ? inner
                      : memberName(program[declared.outer]) + "." + inner);
}

std::string AccessPaths::ofPointer(TermId pointer) const {
  const Term &term = terms[pointer];
  if (term.kind == Term::Input)
    return program[body.parameters[term.value]].name;
  const CellId field = cells.lookup(pointer);
  return field && program[field].kind == Cell::Field
             ? ofMember(term.left, memberName(program[field]))
             : "";
}

std::string AccessPaths::ofMember(TermId address,
                                  const std::string &member) const {
  const Address place = terms.address(address);
  const std::string holder = place.hasIndex() ? "" : ofPointer(place.base);
  if (holder.empty())
    return "";
  return holder == "this" ? member : holder + "->" + member;
}

} // namespace pathverify
