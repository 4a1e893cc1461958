// The packs' automata. Their patterns meet real headers in test/cases/packs.
#include "packs/Packs.h"
#include "rules/RuleText.h"

namespace pathverify {
namespace {

using testing::HasSubstr;

std::string run(llvm::StringRef property, llvm::StringRef word) {
  static const RuleSet Rules = rulesOf("use curl, sqlite, zlib;");
  return outcome(protocolOf(Rules, property), word);
}

TEST(Packs, NamePropertiesAfterThemselves) {
  for (const Pack &pack : builtInPacks()) {
    const std::string name = pack.name.str();
    for (const Protocol &protocol : rulesOf("use " + name + ";").protocols)
      if (protocol.position.file == "<pack " + name + ">")
        EXPECT_THAT(protocol.name + "_", testing::StartsWith(name + "_"));
  }
}

TEST(Packs, OnlyDefaultOnesAreInForce) {
  std::vector<std::string> names;
  for (const Protocol &protocol : rulesOf("").protocols)
    names.push_back(protocol.name);
  EXPECT_THAT(names,
              testing::ElementsAre("stdio", "stdio_dir", "fd", "fd_socket",
                                   "mutex", "mutex_recursive", "mutex_rwlock",
                                   "lock_order", "guarded"));
}

TEST(Packs, EveryUnfinishedStateNamesTheObject) {
  for (const Protocol &protocol : rulesOf("use curl, sqlite, zlib;").protocols)
    for (const Configuration state : protocol.acceptor->entryCandidates())
      if (!protocol.unfinishedAnywhere &&
          protocol.acceptor->acceptance(state) != Acceptance::Accepts)
        EXPECT_THAT(protocol.acceptor->unfinishedMessage(state).str(),
                    HasSubstr("{}"))
            << protocol.name;
}

TEST(Packs, StreamsNeedTheirOwnCloser) {
  EXPECT_EQ(run("stdio", "open use close"), "accepts");
  EXPECT_EQ(run("stdio", "open close close"), "violates: {} is closed twice");
  EXPECT_THAT(run("stdio", "open_pipe close"), HasSubstr("needs pclose"));
  EXPECT_THAT(run("stdio", "open close_pipe"), HasSubstr("needs fclose"));
  EXPECT_EQ(run("stdio", "open_either close_pipe"), "accepts");
}

TEST(Packs, AStreamOwnsItsDescriptor) {
  EXPECT_EQ(run("fd", "open adopt use"), "accepts");
  EXPECT_THAT(run("fd", "open adopt close"), HasSubstr("a stream owns it"));
  EXPECT_EQ(run("fd", "open close replace"), "unfinished: {} is never closed");
}

TEST(Packs, AnOpenerLimitsItsDescriptor) {
  EXPECT_EQ(run("fd", "open read_only read use close"), "accepts");
  EXPECT_THAT(run("fd", "open read_only write"), HasSubstr("reading only"));
  EXPECT_THAT(run("fd", "open no_socket use_socket"),
              HasSubstr("not a socket"));
  EXPECT_EQ(run("fd", "open write_only replace read close"), "accepts");
}

TEST(Packs, SocketsLeaveClosingToFd) {
  EXPECT_EQ(run("fd_socket", "create bind listen accept accept"), "accepts");
  EXPECT_EQ(run("fd_socket", "create release transfer release"), "accepts");
  EXPECT_THAT(run("fd_socket", "create bind accept"),
              HasSubstr("not listening"));
}

TEST(Packs, OnlyRecursiveMutexesAndReadersNest) {
  const Protocol mutex = protocolOf(rulesOf(""), "mutex");
  Acceptor &recursive = *mutex.variants.front().acceptor;
  EXPECT_THAT(outcome(mutex, "lock lock"), HasSubstr("already held"));
  EXPECT_EQ(outcome(mutex, "lock try_lock"), "impossible");
  EXPECT_EQ(outcome(mutex, recursive, "lock try_lock unlock unlock"),
            "accepts");
  EXPECT_THAT(outcome(mutex, recursive, "lock unlock unlock"),
              HasSubstr("not held"));
  EXPECT_EQ(run("mutex_rwlock", "lock_shared lock_shared unlock unlock"),
            "accepts");
  EXPECT_THAT(run("mutex_rwlock", "lock_shared lock"),
              HasSubstr("for reading"));
}

} // namespace
} // namespace pathverify
