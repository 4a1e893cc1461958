// A summary as bytes. A subclass says what stands for each thing whose id is
// another in another parse.
#pragma once

#include "store/RecordLayout.h"
#include "transfer/Analysis.h"

namespace pathverify {

/// Writing changes nothing. It fails for a summary with `Relations`.
class SummaryLayout : public RecordLayout<SummaryLayout> {
public:
  virtual ~SummaryLayout() = default;

  using RecordLayout::describe;
  /// Without its `work` and its digests.
  void describe(Summary &summary);
  void describe(SummaryKey &key);

  virtual void describe(FunctionId &function) = 0;
  virtual void describe(CellId &cell) = 0;
  virtual void describe(Site &site) = 0;
  virtual void describe(Span &span) = 0;

  /// Leaves out what no caller reads, and most edits change: which nodes are
  /// reached, and which have made the leaves that `Instance` makes anew.
  bool isForCallers = false;

protected:
  explicit SummaryLayout(Archive archive) : RecordLayout(archive) {}

  /// A global whose address is a value, so that its contents may be read.
  virtual void address(CellId &global) = 0;
  /// The number of one of `Program::opaqueNames`.
  virtual void opaque(int64_t &number) = 0;

private:
  friend RecordLayout;

  void index(uint32_t &index);
  template <class Tag> void describe(Id<Tag> &id) { index(id.index); }
  template <class Item> void describe(SharedList<Item> &list);
  /// For a list that is kept in the order of its ids.
  template <class List> void sorted(List &list);
  void describe(llvm::BitVector &nodes);
  void describe(Wide &number);
  void describe(ValueSet &values);
  void describe(Term &term);
  void describe(Declared &declared);
  void describe(Facts &facts);
  void describe(Memory &memory);
  void describe(Slot &slot);
  void describe(Symbols &run);
  void describe(Effect &effect);
  void describe(Case &each);
  void describe(Object &object);
  void describe(Region &region);
  void describe(Share &share);
  void describe(CellSet &set);
  void describe(Exception &exception);
  void describe(Tuple &tuple);
  void describe(Sources &sources);
  void describe(Parting &parting);
  void describe(Finding &finding);
  void describe(Subject &subject);
  void describe(Notes &notes);
  void describe(LockName &lock);
  void describe(Taking &taking);
  void describe(Nesting &nesting);
  void describe(Locking &locking);
  void describe(Context::Start &start);
  void describe(Context &context);

  llvm::SmallVector<uint64_t, 4> knownMarks{0};
};

} // namespace pathverify
