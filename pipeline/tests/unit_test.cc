#include "pipeline/core/unit.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "pipeline/debug/diff.h"
#include "pipeline/support/source_text.h"

namespace weft {
namespace {

using namespace std::string_literals;

std::string WarningUnder(std::vector<std::string> settings, bool as_errors = false) {
  Unit unit;
  unit.options.warnings = std::move(settings);
  unit.options.warnings_as_errors = as_errors;
  return !unit.Warning({}, "conversion", "") ? "off" : unit.HasErrors() ? "error" : "warning";
}

TEST(Unit, TheLastWarningFlagWins) {
  EXPECT_EQ(WarningUnder({"no-other"}), "warning");
  EXPECT_EQ(WarningUnder({"no-conversion"}, true), "off");
  EXPECT_EQ(WarningUnder({"no-everything", "conversion"}), "warning");
  EXPECT_EQ(WarningUnder({"error=conversion"}), "error");
  EXPECT_EQ(WarningUnder({}, true), "error");
  EXPECT_EQ(WarningUnder({"no-error=conversion"}, true), "warning");
}

TEST(Unit, NamingAnExtensionExcludesTheOthers) {
  Unit unit;
  EXPECT_TRUE(unit.AllowsExtension("SPV_EXT_descriptor_indexing"));
  EXPECT_FALSE(unit.AllowsExtension("SPV_KHR_expect_assume"));
  unit.options.extensions = {"SPV_KHR_expect_assume"};
  EXPECT_TRUE(unit.AllowsExtension("SPV_KHR_expect_assume"));
  EXPECT_TRUE(unit.AllowsExtension("SPV_EXT_descriptor_indexing"));
  unit.options.extensions = {"KHR"};
  EXPECT_TRUE(unit.AllowsExtension("SPV_KHR_multiview"));
  EXPECT_FALSE(unit.AllowsExtension("SPV_KHR_expect_assume"));
  EXPECT_FALSE(unit.AllowsExtension("SPV_EXT_descriptor_indexing"));
}

TEST(SourceText, EveryWayOfSavingGivesTheSameText) {
  for (const std::string& bytes : {"a\nb\n"s, "a\r\nb\r\n"s, "a\rb"s,
                                   "\xEF\xBB\xBF"
                                   "a\nb"s,
                                   "a\nb\r\n\x1A"s, "a\nb\x1A\r\n"s,
                                   "\xFF\xFE"
                                   "a\0\r\0\n\0b\0"s,
                                   "\xFE\xFF\0a\0\n\0b"s, "a\0\n\0b\0\x1A"s, "\0a\0\n\0b"s}) {
    EXPECT_EQ(DecodeSourceText(bytes), "a\nb\n") << testing::PrintToString(bytes);
  }
  EXPECT_EQ(DecodeSourceText("\xFF\xFE\x3D\xD8\x00\xDE\x3D\xD8"s), "\U0001F600\uFFFD\n");
}

TEST(SourceText, AShiftJisCommentDoesNotSwallowTheNextLine) {
  EXPECT_EQ(DecodeSourceText("// \x95\x5C\nx\n"), "// \x95?\nx\n");
  EXPECT_EQ(DecodeSourceText("// \u00E9\\\nx\n"), "// \u00E9\\\nx\n");
}

TEST(Diff, IgnoresRenumberingUnlessThatIsAll) {
  EXPECT_EQ(UnifiedDiff("%1 = a\n%2 = b\n%3 = c %2\n", "%1 = b\n%2 = c %1\n"),
            "@@ -1,3 +1,2 @@\n-%1 = a\n %1 = b\n %2 = c %1\n");
  EXPECT_EQ(UnifiedDiff("use %1\n", "use %2\n"), "@@ -1,1 +1,1 @@\n-use %1\n+use %2\n");
  EXPECT_EQ(UnifiedDiff("same\n", "same\n"), "");
}

// The removed and added lines, between bars.
std::string Changes(llvm::StringRef before, llvm::StringRef after) {
  const std::string diff = UnifiedDiff(before, after);
  std::string changes;
  for (const llvm::StringRef line : SplitLines(diff)) {
    if (line.starts_with("-") || line.starts_with("+")) changes += line.str() + "|";
  }
  return changes;
}

TEST(Diff, ShowsAnotherOperandAmongOtherChanges) {
  EXPECT_EQ(Changes("%1 = dead\n%2 = a\n%3 = b\n%4 = sub %2, %3\nuse %4\n",
                    "%1 = a\n%2 = b\n%3 = sub %2, %1\nuse %3\n"),
            "-%1 = dead|-%4 = sub %2, %3|+%3 = sub %2, %1|");
}

TEST(Diff, ShowsAnotherOperandThatHasTheSameNumber) {
  EXPECT_EQ(Changes("%1 = a\n%2 = b\nuse %1\n", "%1 = b\nuse %1\n"), "-%1 = a|-use %1|+use %1|");
}

TEST(Diff, ShowsOtherTargetsParametersAndMetadata) {
  const auto function = [](std::string_view branch) {
    return "define void @f(i1 %0, i1 %1) {\n" + std::string(branch) +
           "\n3:\nret 1\n4:\nret 2\n}\n!0 = !{1}\n!1 = !{2}\n";
  };
  const std::string before = function("x\nbr %0, %3, %4, !0");
  for (const char* branch : {"br %0, %4, %3, !0", "br %1, %3, %4, !0", "br %0, %3, %4, !1"}) {
    EXPECT_EQ(Changes(before, function(branch)),
              "-x|-br %0, %3, %4, !0|+" + std::string(branch) + "|");
  }
}

TEST(Diff, SparesTheUsersOfWhatMovedOrWasRewritten) {
  EXPECT_EQ(Changes("x\ny\n%1 = a\nuse %1\n", "%1 = a\nx\ny\nuse %1\n"), "+%1 = a|-%1 = a|");
  EXPECT_EQ(Changes("%1 = a\nuse %1\n", "%1 = b\nuse %1\n"), "-%1 = a|+%1 = b|");
}

TEST(Diff, KeepsEachFunctionsNumbersApart) {
  const std::string other = "define void @g() {\n%1 = c\nuse %1\n}\n";
  EXPECT_EQ(Changes("define void @f() {\n%1 = a\n%2 = b\nuse %2\n}\n" + other,
                    "define void @f() {\n%1 = b\nuse %1\n}\n" + other),
            "-%1 = a|");
}

}  // namespace
}  // namespace weft
