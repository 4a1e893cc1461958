// The model of one source file, as it is kept in an object file. Its tables
// refer to one another by index, and to other files by symbol.
#pragma once

#include "bind/CallForm.h"
#include "bind/Constants.h"
#include "model/Program.h"

namespace pathverify {

/// A value with expressions in it, still encoded; see Code.h. It comes in three
/// streams, because like compresses best beside like.
struct Code {
  std::string operations, places, words;
};

/// How a file defines a symbol. A later one takes precedence.
enum class Definedness : uint8_t {
  Undefined,
  /// An inline function or variable, or an instance of a template.
  Inline,
  /// Weak or, in C, tentative.
  Weak,
  Strong,
};

/// A virtual method, and how far its receiver is from that of another.
struct StoredMethod {
  uint32_t function = 0;
  int64_t receiverOffset = 0;
};

struct StoredFunction {
  /// Empty if no other file can name it.
  std::string symbol;
  Definedness definedness = Definedness::Undefined;
  /// The parts that hold ids or spans are in `declaration`.
  Function function;
  Code declaration;
  /// A `Definition`, if the function `hasBody`.
  Code definition;
  std::string signature;
  std::vector<binding::CallForm> forms;
  /// The methods that it overrides directly.
  std::vector<StoredMethod> overridden;
  std::optional<uint32_t> aliasOf;
  bool isMain = false;
  bool isEntry = false;
  /// For all this file knows, unseen code may call it.
  bool isCallable = false;
  /// Unseen code may call it without knowing its name.
  bool isHandedOut = false;
  bool isPureVirtual = false;
  bool runsBeforeMain = false;
  /// It is this file's part of `StartupSymbol`, or of `ShutdownSymbol`.
  bool isStartup = false, isShutdown = false;
};

/// Functions that no file defines, and that linking makes up.
constexpr llvm::StringLiteral StartupSymbol = "#startup",
                              ShutdownSymbol = "#shutdown";

/// A global or a field.
struct StoredCell {
  /// For a field, what tells it from others of its name. Empty if no other file
  /// can name it.
  std::string symbol;
  Definedness definedness = Definedness::Undefined;
  Cell cell;
  /// An `Image`, if the file defines it.
  Code image;
  bool changesBeforeMain = false;
};

/// A type that is thrown or caught, or the mark of a polymorphic object.
struct StoredType {
  struct Slot {
    uint32_t method = 0;
    StoredMethod overrider;
  };
  /// Empty if no other file can name it.
  std::string symbol;
  /// The other types whose handlers catch it.
  std::vector<uint32_t> caughtBy;
  bool isPointer = false;
  bool isNullPointer = false;
  std::vector<Slot> virtualTable;
};

/// A variable, a field or a parameter, as something to which any file may give
/// a function's address or a trait.
struct StoredHolder {
  /// Of the variable, of the field or of the parameter's function. Empty if no
  /// other file can name it.
  std::string symbol;
  std::optional<uint32_t> parameter;
  /// What this file stores in it: functions, and the contents of other holders.
  std::vector<uint32_t> functions, holders;
  /// It may get addresses that neither list shows.
  bool hasUnknownSource = false;
  uint32_t traits = 0;
  /// The parameters that it is passed to, whose traits it shares.
  std::vector<uint32_t> passedTo;
};

/// The names behind a `ProtocolId` and its `EventId`s.
struct StoredProtocol {
  std::string name;
  std::vector<std::string> events;
};

struct StoredConstant {
  std::string name;
  binding::Constant constant;
};

/// A line with a comment that may silence warnings, on it or on the next line.
struct StoredSilence {
  uint32_t file = 0;
  unsigned line = 0;
  std::string comment;
};

struct FileModel {
  /// Of the format in which it was found.
  unsigned version = 0;
  /// Of the bytes that it was read from.
  uint64_t checksum = 0;
  /// The compiler's working directory. Paths are as the compiler saw them.
  std::string directory;
  std::string source;
  std::vector<std::string> files;
  uint8_t pointerBits = 64;
  bool isBigEndian = false;

  /// All the rules but the packs.
  std::vector<RuleText> rules;
  std::vector<StoredProtocol> protocols;
  std::vector<std::string> traits;
  /// The values of the names that the rules use.
  std::vector<StoredConstant> constants;
  /// Macros, fields and built-in functions that leave no call in the model, so
  /// that no rule can be applied to them afterwards.
  std::vector<std::string> dissolvedNames;
  /// Its macros were expanded before the compile, so their names are not known.
  bool wasPreprocessed = false;
  /// If so: the functions that it declares outside classes and namespaces.
  std::vector<std::string> declaredNames;

  /// The functions that the file defines come first, in source order.
  std::vector<StoredFunction> functions;
  std::vector<StoredCell> cells;
  std::vector<StoredType> types;
  std::vector<StoredHolder> holders;
  /// The name of each `Op::Opaque` number.
  std::vector<std::string> opaqueNames;
  std::vector<StoredSilence> silences;
};

} // namespace pathverify
