// That work on headers is really spared. tools/driver/reuse_test.cc shows that no result changes.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "passes/parse_hlsl/parse/parse.h"
#include "passes/parse_hlsl/syntax/journal.h"
#include "pipeline/core/memo.h"

namespace weft::hlsl {
namespace {

using testing::ElementsAre;

constexpr char kDeclarations[] = R"(
static float gain = 1;
struct Light {
  float power;
  float Dim() { return Half(power); }
  float Other() { return Spare(); }
};
void Tune() { gain = 2; }
#if FOG
float Fog() { return FOG; }
#endif
float Shade() { return gain; }
float Unused(float taps) { return Shade() * taps; }
)";

class ReuseTest : public testing::Test, Memo::Shelf {
 protected:
  // The functions that were parsed, after a line before the include and with `body` for main's.
  std::vector<std::string> Parse(const std::string& line, const std::string& body,
                                 llvm::function_ref<void(const Program&)> inspect = nullptr) {
    Unit unit;
    unit.triple = llvm::Triple("spirv-unknown-vulkan1.1");
    unit.files = {{"a.hlsl", line + "\n#include \"engine.h\"\nvoid main() { " + body + "; }"}};
    unit.read_file = [&](llvm::StringRef) { return std::optional(header_); };
    unit.memo = &memo_;
    stores_ = 0;
    const std::unique_ptr<Program> program = ParseAndCheck(unit);
    EXPECT_FALSE(unit.HasErrors());
    if (inspect) inspect(*program);
    std::vector<std::string> names;
    for (const Function* function : program->functions) names.push_back(QualifiedName(*function));
    return names;
  }

  std::string header_ = "float Half(float x) { return x / 2; }\nfloat Spare() { return 0; }\n//" +
                        std::string(1000, '-') + kDeclarations;
  int stores_ = 0;  // by the last parse

 private:
  Memo::Entry Find(Memo::Key) override { return nullptr; }
  void Store(Memo::Key, llvm::StringRef) override { ++stores_; }

  Memo memo_{this};
};

TEST_F(ReuseTest, OnlyWhatIsMentionedIsParsedAgain) {
  EXPECT_THAT(Parse("", "0"), ElementsAre("Half", "Spare", "Tune", "Shade", "Unused", "main"));
  EXPECT_THAT(Parse("", "0"), ElementsAre("main"));
  EXPECT_THAT(Parse("", "Light l = {1}; l.Dim()"), ElementsAre("Half", "main"));
  EXPECT_THAT(Parse("", "Shade()"), ElementsAre("Tune", "Shade", "main"));
  EXPECT_EQ(stores_, 0);
}

TEST_F(ReuseTest, OnlyTheMacrosThatAHeaderReadsCount) {
  Parse("#define FOG 1", "0");
  EXPECT_EQ(stores_, 2) << "the tokens and the declarations";
  EXPECT_THAT(Parse("#define FOG 1\n#define RAIN 1", "0"), ElementsAre("main"));
  EXPECT_EQ(stores_, 0);
  EXPECT_THAT(Parse("#define FOG 2", "0"), ElementsAre("Fog", "main"));
  EXPECT_EQ(stores_, 2);
  EXPECT_THAT(Parse("#define FOG 1", "0"), ElementsAre("main"));
  EXPECT_EQ(stores_, 0);
}

TEST_F(ReuseTest, OnlyTheLinesThatADeclarationCanSeeCount) {
  Parse("", "0");
  EXPECT_THAT(Parse("static const int mine = 1;", "0"), ElementsAre("main"));
  EXPECT_THAT(Parse("static const int taps = 1;", "0"), testing::Contains("Unused"));
  EXPECT_THAT(Parse("static const int taps = 1;", "0"), ElementsAre("main"));
}

TEST_F(ReuseTest, ATemplatesCallerIsLeftOutAndItsInstanceIsNot) {
  header_ +=
      "template <typename T> T Tuned(T x) { gain = 3; return Half(x); }\n"
      "float Caller() { return Tuned(Spare()); }\n";
  Parse("", "0");
  EXPECT_THAT(Parse("", "0"), ElementsAre("Half", "Tune", "main"));
}

TEST_F(ReuseTest, AnUnmentionedBufferNeedsNoMembers) {
  header_ +=
      "static const int kCount = 2;\n"
      "struct Cell { float weights[kCount]; float operator[](int i) { return Spare(); } };\n"
      "StructuredBuffer<Cell> cells;\n";
  Parse("", "0");
  EXPECT_THAT(Parse("", "0"), ElementsAre("main"));
  EXPECT_THAT(Parse("", "cells[0].weights[1]"), ElementsAre("Spare", "main"));
}

TEST_F(ReuseTest, ALongTokenKeepsItsLength) {
  header_ += "static const int " + std::string(300, 'n') + ";\nvoid Last();\n";
  std::vector<size_t> lengths;
  for (int turn = 0; turn < 2; ++turn) {
    Parse("", std::string(300, 'n'), [&](const Program& program) {
      lengths.push_back(program.sources.Measure(program.globals.back()->range).text.size());
    });
  }
  EXPECT_THAT(lengths, ElementsAre(317, 317));
}

TEST_F(ReuseTest, AHeaderOfMacrosAloneIsKept) {
  header_.clear();
  for (int i = 0; i < 100; ++i) header_ += "#define M" + std::to_string(i) + " 1\n";
  Parse("", "M7");
  EXPECT_EQ(stores_, 1);
  Parse("", "M99");
  EXPECT_EQ(stores_, 0);
}

TEST(JournalTest, NoticesAChangeThatWasNotAnnounced) {
  for (const bool announces : {false, true}) {
    Journal journal;
    Effects first;
    Effects second;
    int object = 0;
    journal.TurnTo(&first);
    journal.Watch(object);
    object = 1;
    journal.TurnTo(&second);
    if (announces) journal.Change(object);
    object = 2;
    EXPECT_EQ(journal.Close(), announces);
  }
}

TEST(MemoTest, ForgetsWhatWasUsedLongestAgo) {
  Memo memo(nullptr, /*capacity=*/10000);
  for (uint64_t i = 1; i < 20; ++i) {
    memo.Store({i, 0}, std::string(1000, 'a'));
    EXPECT_NE(memo.Find({1, 0}), nullptr);
    EXPECT_LE(memo.size_in_bytes(), 10000);
  }
  EXPECT_EQ(memo.Find({2, 0}), nullptr);
  EXPECT_NE(memo.Find({19, 0}), nullptr);
}

}  // namespace
}  // namespace weft::hlsl
