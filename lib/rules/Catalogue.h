// The protocols declared so far, and the rules that switch or extend them.
// Those may come before the declaration, as when a `.pathverify` file speaks of
// a property in a header, so they are settled at the end.
#pragma once

#include "rules/ParseProtocol.h"

namespace pathverify {

class Catalogue {
public:
  static constexpr size_t MaxProtocols = 1024;

  /// `pack` is empty for the user's own.
  llvm::Error declare(Protocol protocol, llvm::StringRef pack);
  void add(Extension extension) { extensions.push_back(std::move(extension)); }
  /// Switches off a pack, or else the protocol so named.
  void disable(llvm::StringRef name, Position position);
  /// Undoes `disable` for a pack, except where a name has been reused since.
  void enable(llvm::StringRef pack);

  /// The protocols in force, with their extensions.
  llvm::Expected<std::vector<Protocol>> finish();
  /// The others, after `finish`.
  std::vector<Protocol> takeDisabled();

private:
  struct Entry {
    Protocol protocol;
    llvm::StringRef pack;
    bool isEnabled = true;
    /// Was not switched off by its own name, so a `use` brings it back.
    bool followsPack = true;
  };

  /// The one in force, or else a disabled one.
  Entry *find(llvm::StringRef name);
  /// False if nothing has that name.
  bool switchOff(llvm::StringRef name);

  std::vector<Entry> entries;
  std::vector<Extension> extensions;
  std::vector<std::pair<std::string, Position>> earlyDisables;
};

} // namespace pathverify
