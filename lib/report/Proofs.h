// The proofs and contracts that a baseline records, and how each finds its
// function again after the code has changed.
#pragma once

#include "report/Report.h"
#include "llvm/ADT/StringMap.h"

namespace pathverify {

/// It has no line number, so that a baseline changes only when proofs do.
struct KnownProof {
  std::string file, function, signature, property, contract;
  /// For a function in a header, the source file that it was judged in. Another
  /// may see the bodies of other callees.
  std::string source;
  /// False for a namesake of a proved function, which is listed only so that it
  /// is never taken for that one.
  bool isProved = true;

  auto operator<=>(const KnownProof &) const = default;
};

/// The name under which a baseline lists a function or a type.
std::string recordedName(llvm::StringRef name);

/// The functions of which a run must say that they exist, even if they reach no
/// event and so have no result.
class WatchList {
public:
  WatchList() = default;
  explicit WatchList(llvm::ArrayRef<KnownProof> proofs);

  bool empty() const { return properties.empty(); }
  llvm::ArrayRef<std::string> propertiesOf(llvm::StringRef function) const;

private:
  llvm::StringMap<std::vector<std::string>> properties;
};

/// Whether a run would have found all that there is of a property in a file.
using WasSearched =
    llvm::function_ref<bool(llvm::StringRef property, llvm::StringRef file)>;

/// What has become of a recorded function.
struct Successor {
  /// An index into `Report::results`. None if it now reaches no event.
  std::optional<size_t> result;
  /// Null if it was not on the watch list.
  const WatchedRoot *root = nullptr;
  /// False if the run left out the source file that it was judged in. Only a
  /// verdict that is no proof then says anything.
  bool isComparable = true;
};

/// One for each of `proofs`; none where the run has no such function.
std::vector<std::optional<Successor>>
findSuccessors(llvm::ArrayRef<KnownProof> proofs, const Report &report,
               WasSearched wasSearched);

/// Whether the function would have a successor if it were still there.
bool wasLookedFor(const KnownProof &proof, WasSearched wasSearched);

/// White space and the order of objects and of states make no difference.
bool isSameContract(llvm::StringRef first, llvm::StringRef second);

/// The report's proofs, and those of `old` that the run says nothing of.
std::vector<KnownProof> renewProofs(llvm::ArrayRef<KnownProof> old,
                                    const Report &report,
                                    WasSearched wasSearched);

} // namespace pathverify
