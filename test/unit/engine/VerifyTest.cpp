#include "verdict/Verify.h"
#include "support/Sketch.h"
#include <gmock/gmock.h>

namespace pathverify {
namespace {

using testing::HasSubstr;

class Locking : public testing::Test, public Sketch {
protected:
  Locking()
      : Sketch(R"(property guard(m) {
          event lock, unlock;
          automaton {
            start free;  accept free;
            free -lock-> held;  held -unlock-> free;
          }
        })"),
        lock(event("lock", true)), unlock(event("unlock", true)) {}

  void begin(Root::Kind kind = Root::Callable) {
    root = defineRoot("root", kind);
    mutex = read(parameter("m", ScalarType::pointer()));
  }
  Result judge() { return verify(program, rules, options).at(0); }

  Options options;
  FunctionId lock, unlock, root;
  ExprId mutex;
};

TEST_F(Locking, AWrapperGetsAContract) {
  begin();
  call(unlock, mutex);
  leave();
  EXPECT_EQ(judge().verdict, Verdict::Verified);
  EXPECT_EQ(judge().contract, "needs the object held, leaves it free");
}

TEST_F(Locking, AnExitThatKeepsTheLockIsReportedThere) {
  begin();
  NodeId early;
  call(lock, mutex);
  when(anything(), [&] { early = leave(); });
  call(unlock, mutex);
  leave();
  EXPECT_EQ(judge().violations.at(0).position.line, early.index);
}

TEST_F(Locking, NoEntryStateExcusesASecondUnlock) {
  begin();
  call(unlock, mutex);
  const NodeId second = call(unlock, mutex);
  leave();
  EXPECT_EQ(judge().violations.at(0).position.line, second.index);
}

TEST_F(Locking, AContractMayDependOnAnArgument) {
  begin();
  const ExprId wanted = read(parameter("wanted", ScalarType::boolean()));
  when(wanted, [&] {
    call(lock, mutex);
    leave();
  });
  call(unlock, mutex);
  leave();
  EXPECT_EQ(judge().verdict, Verdict::Verified);
  EXPECT_THAT(judge().contract, HasSubstr("depends on the arguments"));
}

TEST_F(Locking, RecursionIsAFixpoint) {
  begin();
  call(lock, mutex);
  when(anything(), [&] { call(root, mutex); });
  call(unlock, mutex);
  leave();
  EXPECT_EQ(judge().verdict, Verdict::Violated);
}

TEST_F(Locking, ADefectAfterALongLoopIsConfirmed) {
  begin();
  const CellId i = local("i", ScalarType::integer());
  set(i, number(0));
  loop(less(read(i), number(1000)), [&] { set(i, sum(read(i), number(1))); });
  call(lock, mutex);
  call(lock, mutex);
  leave();
  EXPECT_EQ(judge().verdict, Verdict::Violated);
}

TEST_F(Locking, IndependentFlagsDoNotMultiply) {
  begin();
  for (int count = 0; count < 40; ++count) {
    const ExprId flag = read(parameter("flag", ScalarType::boolean()));
    when(flag, [&] { call(lock, mutex); });
    when(flag, [&] { call(unlock, mutex); });
  }
  leave();
  EXPECT_EQ(judge().verdict, Verdict::Verified);
}

TEST_F(Locking, NothingIsProvedPastAnUnmodelledConstruct) {
  begin();
  call(lock, mutex);
  add(Unmodelled{"a coroutine"});
  call(unlock, mutex);
  leave();
  EXPECT_EQ(judge().verdict, Verdict::Inconclusive);
  EXPECT_THAT(judge().reason, HasSubstr("a coroutine is not modelled"));
}

TEST_F(Locking, ASpentBudgetIsNoProof) {
  begin();
  call(lock, mutex);
  call(unlock, mutex);
  leave();
  options.budget = 2;
  EXPECT_EQ(judge().verdict, Verdict::Inconclusive);
  EXPECT_THAT(judge().reason, HasSubstr("budget"));
}

} // namespace
} // namespace pathverify
