#include "tools/driver/session.h"

#include <latch>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/support/files.h"

namespace weft::driver {
namespace {

namespace fs = llvm::sys::fs;

// Finds its headers in either folder and in any letter case, and has a warning.
constexpr char kShader[] = R"(
static const int value = N
#include "a.h"
#include "b.h"
;
RWStructuredBuffer<int> Out;
[numthreads(1, 1, 1)] void main() { Out[0] = int2(value, 0); }
)";

class SessionTest : public testing::Test {
 protected:
  void SetUp() override {
    llvm::SmallString<128> folder;
    ASSERT_FALSE(fs::createUniqueDirectory(testing::TempDir() + "session", folder));
    ASSERT_FALSE(fs::set_current_path(folder));
    for (const char* name : {"first", "second"}) ASSERT_FALSE(fs::create_directory(name));
    Write("main.hlsl", kShader);
    Write("second/a.h", "+ 10");
    Write("second/b.h", "+ 100");
  }

  static void Write(const std::string& path, const std::string& text) {
    llvm::cantFail(WriteFile(path, text));
  }

  static CommandLine Command(int n) {
    const std::vector<std::string> words =
        absl::StrSplit(absl::StrCat("-T cs_6_0 -O0 -I first -I second main.hlsl -D N=", n), ' ');
    return llvm::cantFail(ParseCommandLine(words));
  }

  static void ExpectSame(const Compilation& got, const Compilation& alone) {
    EXPECT_EQ(got.status, alone.status);
    EXPECT_EQ(got.binary, alone.binary);
    EXPECT_EQ(got.messages, alone.messages);
    EXPECT_EQ(got.dependencies, alone.dependencies);
    ASSERT_EQ(got.diagnostics.size(), alone.diagnostics.size());
    for (const auto& [ours, theirs] : llvm::zip(got.diagnostics, alone.diagnostics)) {
      EXPECT_EQ(ours.severity, theirs.severity);
      EXPECT_EQ(ours.location.line, theirs.location.line);
      EXPECT_EQ(ours.message, theirs.message);
    }
  }

  CacheFolder cache_{"cache", /*max_bytes=*/1 << 30, /*build=*/{1, 2}};
};

TEST_F(SessionTest, TheCacheAgreesWithCompilingWhileFilesComeAndGo) {
  std::mt19937 random(1);
  const auto any_header = [&] {
    return absl::Substitute("$0/$1.$2", random() % 2 != 0 ? "first" : "second",
                            std::string(1, "abAB"[random() % 4]), random() % 4 != 0 ? "h" : "H");
  };
  int hits = 0;
  for (int step = 0; step < 300; ++step) {
    const std::string path = any_header();
    const unsigned edit = random() % 4;
    ASSERT_FALSE(fs::remove(path));
    if (edit == 1) Write(path, absl::StrCat("#pragma once\n+ ", random() % 2));
    if (edit == 2) (void)fs::create_link("../" + any_header(), path);

    SCOPED_TRACE(absl::StrCat("step ", step));
    Session session(&cache_);
    const Compilation alone = Compile(Command(1));
    if (const std::optional<Compilation> kept = session.Recall(Command(1))) {
      ExpectSame(*kept, alone);
      ++hits;
    } else {
      session.Remember(Command(1), session.Compile(Command(1)));
    }
  }
  EXPECT_GT(hits, 30);
}

TEST_F(SessionTest, AnEditDuringASessionIsNotRememberedAsCompiled) {
  Session session(&cache_);
  const Compilation before = session.Compile(Command(1));
  Write("second/a.h", "+ 20");
  ExpectSame(session.Compile(Command(1)), before);
  session.Remember(Command(1), before);
  EXPECT_TRUE(session.Recall(Command(1)));
  EXPECT_FALSE(Session(&cache_).Recall(Command(1)));
}

TEST_F(SessionTest, ThreadsShareASession) {
  constexpr int kThreads = 8;
  Session session(&cache_);
  std::latch start(kThreads);
  std::vector<Compilation> results(kThreads);
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int n = 0; n < kThreads; ++n) {
      threads.emplace_back([&, n] {
        start.arrive_and_wait();
        results[n] = session.Compile(Command(n));
        session.Remember(Command(n), results[n]);
      });
    }
  }
  for (int n = 0; n < kThreads; ++n) {
    ExpectSame(results[n], Compile(Command(n)));
    ExpectSame(session.Recall(Command(n)).value_or(Compilation()), results[n]);
  }
}

}  // namespace
}  // namespace weft::driver
