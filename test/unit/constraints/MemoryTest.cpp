#include "constraints/Memory.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

Slot slotAt(size_t address, size_t value = 0) {
  return {TermId(address), TermId(value)};
}

TEST(Memory, ACopyKeepsWhatTheOriginalChanges) {
  Memory original;
  for (const size_t address : {3, 1, 2, 4})
    original.put(slotAt(address));
  const Memory copy = original;
  original.put(slotAt(1, 7));
  original.erase([](const Slot &slot) { return slot.address.index % 2 == 0; });
  EXPECT_THAT(original.all(), testing::ElementsAre(slotAt(1, 7), slotAt(3)));
  EXPECT_THAT(copy.all(),
              testing::ElementsAre(slotAt(1), slotAt(2), slotAt(3), slotAt(4)));
}

TEST(Memory, EqualityAndHashDependOnTheSlotsAlone) {
  Memory emptied;
  emptied.put(slotAt(1));
  EXPECT_NE(emptied.hash(), Memory().hash());
  emptied.erase([](const Slot &) { return true; });
  EXPECT_EQ(emptied, Memory());
  EXPECT_EQ(emptied.hash(), Memory().hash());
}

} // namespace
} // namespace pathverify
