#include "pipeline/run/runner.h"

#include <csignal>
#include <cstdlib>
#include <string>

#include "gtest/gtest.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/debug/watch.h"
#include "pipeline/run/load.h"
#include "pipeline/run/read_ir.h"

namespace weft {
namespace {

Outcome Parse(Unit& unit, const PassArguments&) { return ReadIr(unit, "", unit.files[0].text); }

// Appends to the name of the module's function.
Outcome Rename(Unit& unit, const PassArguments& arguments) {
  llvm::Function& function = *unit.ir->begin();
  for (int i = 0; i < arguments.Int("times"); ++i) {
    function.setName(function.getName() + arguments.String("suffix"));
  }
  return ChangedIf(arguments.Bool("admit"));
}

// Crashes once the name has been extended twice.
Outcome Crash(Unit& unit, const PassArguments&) {
  if (unit.ir->begin()->getName().size() > 2) std::raise(SIGABRT);
  return Outcome::kUnchanged;
}

Outcome Break(Unit& unit, const PassArguments&) {
  unit.ir->begin()->front().getTerminator()->eraseFromParent();
  return Outcome::kChanged;
}

constexpr PassOption kOptions[] = {
    {"times", "", int64_t{1}}, {"suffix", "", std::string_view("x")}, {"admit", "", true}};
constexpr Pass kParse = {.name = "parse", .takes = Form::kSource, .gives = Form::kIr, .run = Parse};
constexpr Pass kRename = {.name = "rename", .options = kOptions, .run = Rename};
constexpr Pass kCrash = {.name = "crash", .run = Crash};
constexpr Pass kBreak = {.name = "break", .run = Break};
constexpr const Pass* kPasses[] = {&kParse, &kRename, &kCrash, &kBreak};

Unit NewUnit() { return CreateUnit("a.ll", "define void @f() {\n  ret void\n}", {}); }

ExitStatus RunText(Unit& unit, llvm::StringRef text, const RunOptions& options = {}) {
  return RunAndWatch(unit, llvm::cantFail(ParseSteps(text, kPasses)), kPasses, options);
}

std::string NameAfter(llvm::StringRef text, const RunOptions& options = {}) {
  Unit unit = NewUnit();
  EXPECT_EQ(RunText(unit, text, options), ExitStatus::kDone);
  return unit.ir->begin()->getName().str();
}

std::string ErrorOf(llvm::StringRef text) {
  return llvm::toString(ParseSteps(text, kPasses).takeError());
}

// The reproducer that the unit's last note names.
Unit ReproducerOf(const Unit& unit) {
  return LoadUnit(llvm::StringRef(unit.diagnostics.back().message).rsplit(' ').second, {});
}

TEST(Steps, OptionsHaveTypesAndDefaults) {
  EXPECT_EQ(NameAfter("parse,rename"), "fx");
  EXPECT_EQ(NameAfter(R"-(parse, rename(times=2, suffix="a,)"))-"), "fa,)a,)");
  EXPECT_EQ(ErrorOf("rename(times=many)"),
            R"(option 'times' of `rename` takes an integer, not "many")");
  EXPECT_EQ(ErrorOf("rename(time=1)"), "`rename` has no option 'time'; did you mean 'times'?");
  EXPECT_EQ(ErrorOf("repeat(rename"), "unbalanced parentheses or quotes in 'repeat(rename'");
}

TEST(Steps, TheirTextReadsBack) {
  const std::string text = R"(parse,repeat(3,rename(admit=false,suffix="\""),repeat(crash)))";
  EXPECT_EQ(StepsText(llvm::cantFail(ParseSteps(text, kPasses))), text);
}

TEST(Runner, ALoopEndsAtItsLimitOrWhenNothingChanges) {
  EXPECT_EQ(NameAfter("parse,repeat(3,rename)"), "fxxx");
  EXPECT_EQ(NameAfter("parse,repeat(3,rename(admit=false))"), "fx");
}

TEST(Runner, StartsStopsAndSkipsAtOccurrences) {
  constexpr llvm::StringLiteral kText = "parse,rename(suffix=a),rename(suffix=b),rename(suffix=c)";
  EXPECT_EQ(NameAfter(kText, {.stop_after = "rename:2"}), "fab");
  EXPECT_EQ(NameAfter(kText, {.start_after = "rename"}), "fbc");
  EXPECT_EQ(NameAfter(kText, {.skip = {"rename:1,rename:3"}}), "fb");
  EXPECT_EQ(NameAfter(kText, {.skip = {"rename"}}), "f");
}

TEST(Faults, ACrashLeavesTheUnitBeforeThePassAndWhatRemained) {
  setenv("WEFT_REPRODUCERS", testing::TempDir().c_str(), 1);
  Unit unit = NewUnit();
  EXPECT_EQ(RunText(unit, "parse,repeat(rename,crash),rename(times=2)", {.catch_faults = true}),
            ExitStatus::kFault);
  EXPECT_EQ(unit.diagnostics.front().message, "`crash (round 2)` crashed: Aborted");

  Unit reproducer = ReproducerOf(unit);
  ASSERT_EQ(reproducer.form, Form::kIr);
  EXPECT_EQ(reproducer.ir->begin()->getName(), "fxx");
  const std::string remaining = reproducer.remaining_passes;
  EXPECT_EQ(remaining, "crash,repeat(rename,crash),rename(times=2)");
  EXPECT_EQ(RunText(reproducer, remaining, {.catch_faults = true}), ExitStatus::kFault);
}

TEST(Faults, InvalidIrFromOneOfOurPassesIsOneToo) {
  setenv("WEFT_REPRODUCERS", testing::TempDir().c_str(), 1);
  Unit unit = NewUnit();
  EXPECT_EQ(RunText(unit, "parse,break,rename", {.verify_each = true, .catch_faults = true}),
            ExitStatus::kFault);
  EXPECT_TRUE(unit.diagnostics.front().message.starts_with("`break` left invalid IR"));
  EXPECT_EQ(ReproducerOf(unit).remaining_passes, "break,rename");
}

}  // namespace
}  // namespace weft
