#include "report/RuleListing.h"
#include "report/FileNames.h"
#include "report/Wording.h"
#include "rules/Origin.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>

namespace pathverify {
namespace {

llvm::StringRef describePower(Acceptor::Power power) {
  switch (power) {
  case Acceptor::Power::Finite:
    return "finite automaton";
  case Acceptor::Power::Pushdown:
    return "pushdown automaton";
  case Acceptor::Power::General:
    return "grammar or machine";
  }
  llvm_unreachable("unknown power");
}

class Listing {
public:
  Listing(const RuleSet &rules, llvm::StringRef folder, llvm::raw_ostream &out)
      : rules(rules), folder(folder), out(out) {}

  void print() {
    for (const Protocol &protocol : rules.protocols)
      printProtocol(protocol);
    printList("rule files", rules.files,
              [&](const std::string &file) { return nameOfFile(file); });
    printList("disabled", rules.disabled, &Protocol::name);
    printList("entries", rules.entries, &NamePattern::text);
    printList("noreturn", usersNoReturns(), &NamePattern::text);
    printList("excluded", rules.exclusions, [&](const NamePattern &glob) {
      return nameWithin(folder, glob.text);
    });
    printList("options", rules.options, std::identity());
  }

private:
  void printProtocol(const Protocol &protocol) {
    out << (protocol.isConstraint ? "constraint " : "property ")
        << protocol.name;
    if (protocol.hasObject())
      out << '(' << protocol.objectName << ')';
    if (!protocol.description.empty())
      out << ": " << protocol.description;
    out << "\n  from " << originOf(protocol) << "\n  " << describeBody(protocol)
        << '\n';
    printList("  events", protocol.events, &Event::name);
    for (const Event &event : protocol.events)
      printList("    " + event.name, usersPatterns(event), &NamePattern::text);
    out << '\n';
  }

  std::string originOf(const Protocol &protocol) const {
    Position position = protocol.position;
    if (isFromPack(position))
      return "the " + llvm::StringRef(position.file).trim("<>").str();
    position.file = nameOfFile(position.file);
    return describePlace(position);
  }

  std::string describeBody(const Protocol &protocol) const {
    std::string text = describePower(protocol.acceptor->power()).str();
    for (const Protocol::Variant &variant : protocol.variants)
      text += ", another if " + rules.traits[variant.trait.index].name;
    text += protocol.perThread ? ", per thread" : "";
    text += protocol.neutral ? ", neutral" : "";
    text += protocol.unfinishedAtExit ? ", unfinished at exit" : "";
    text += protocol.unfinishedAtJump ? ", unfinished at jump" : "";
    return text;
  }

  static std::vector<NamePattern> usersPatterns(const Event &event) {
    std::vector<NamePattern> names;
    for (const CallPattern &pattern : event.patterns)
      if (!isFromPack(pattern.name.position))
        names.push_back(pattern.name);
    return names;
  }

  std::vector<NamePattern> usersNoReturns() const {
    std::vector<NamePattern> names;
    for (const RoleRule &rule : rules.roles)
      if (rule.role == Role::NoReturn && !isFromPack(rule.name.position))
        names.push_back(rule.name);
    return names;
  }

  std::string nameOfFile(llvm::StringRef file) const {
    return nameWithin(folder, pathFrom(folder, file));
  }

  template <class Item, class Describe>
  void printList(llvm::StringRef label, const std::vector<Item> &items,
                 Describe describe) {
    if (items.empty())
      return;
    out << label << ": ";
    llvm::interleaveComma(items, out, [&](const Item &item) {
      out << std::invoke(describe, item);
    });
    out << '\n';
  }

  const RuleSet &rules;
  llvm::StringRef folder;
  llvm::raw_ostream &out;
};

} // namespace

void printRules(const RuleSet &rules, llvm::StringRef folder,
                llvm::raw_ostream &out) {
  Listing(rules, folder, out).print();
}

} // namespace pathverify
