#include "pipeline/flags/command_line.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "llvm/Support/Error.h"

namespace weft {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> Split(llvm::StringRef line) {
  return llvm::cantFail(SplitArguments(line));
}

CommandLine Parse(llvm::StringRef line) {
  llvm::Expected<CommandLine> result = ParseCommandLine(Split(line));
  if (result) return std::move(*result);
  ADD_FAILURE() << llvm::toString(result.takeError());
  return {};
}

std::string ErrorOf(llvm::StringRef line) {
  return llvm::toString(ParseCommandLine(Split(line)).takeError());
}

TEST(CommandLineTest, ValuesAreJoinedOrSeparateAfterADashOrASlash) {
  for (const char* line : {"-T ps_6_2 -E go -D A=1 -Fo x.spv in", "-Tps_6_2 -Ego -DA=1 -Fox.spv in",
                           "in /T ps_6_2 /Ego /D A=1 /Fo x.spv -spirv /nologo"}) {
    const CommandLine parsed = Parse(line);
    EXPECT_EQ(parsed.options.stage, Stage::kPixel);
    EXPECT_EQ(parsed.options.shader_model_minor, 2u);
    EXPECT_EQ(parsed.options.entry, "go");
    EXPECT_THAT(parsed.options.defines, ElementsAre("A=1"));
    EXPECT_EQ(parsed.outputs.binary, "x.spv");
    EXPECT_THAT(parsed.inputs, ElementsAre("in"));
  }
}

TEST(CommandLineTest, TheLastOfRivalFlagsCounts) {
  EXPECT_EQ(Parse("-O3 -Od").options.optimization_level, 0u);
  EXPECT_EQ(Parse("-Od -O2").options.optimization_level, 2u);
  EXPECT_EQ(Parse("-HV 2021 -HV 2018").options.hlsl_version, 2018u);
}

TEST(CommandLineTest, ReadsBindings) {
  const Options shifted =
      Parse("-fvk-t-shift 100 all -fvk-u-shift 7 2 -fvk-bind-globals 3 4").options;
  ASSERT_EQ(shifted.shifts.size(), 2u);
  EXPECT_EQ(shifted.shifts[0].register_class, 't');
  EXPECT_EQ(shifted.shifts[0].shift, 100);
  EXPECT_EQ(shifted.shifts[0].space, std::nullopt);
  EXPECT_EQ(shifted.shifts[1].space, 2u);
  EXPECT_EQ(shifted.globals_slot->binding, 3u);
  EXPECT_EQ(shifted.globals_slot->set, 4u);

  const RegisterBinding bound = Parse("-vkbr s5 1 2 3").options.register_bindings.at(0);
  EXPECT_EQ(bound.register_class, 's');
  EXPECT_THAT((std::vector{bound.number, bound.space, bound.slot.binding, bound.slot.set}),
              ElementsAre(5, 1, 2, 3));
}

TEST(CommandLineTest, DebugCategoriesReplaceThoseOfZi) {
  EXPECT_TRUE(Parse("-Zi").options.debug.line);
  EXPECT_FALSE(Parse("-Zi -fspv-debug=file").options.debug.line);
  EXPECT_TRUE(Parse("-fspv-debug=vulkan-with-source").options.debug.rich);
}

TEST(CommandLineTest, NamesOutputsThatAreNotGiven) {
  EXPECT_EQ(Parse("-P a/b.hlsl").outputs.preprocessed, "a/b.i");
  EXPECT_EQ(Parse("-P -Fi c.txt b.hlsl").outputs.preprocessed, "c.txt");
  EXPECT_EQ(Parse("-P c.txt b.hlsl").outputs.preprocessed, "c.txt");
  EXPECT_THAT(Parse("-P c.txt b.hlsl").inputs, ElementsAre("b.hlsl"));
  EXPECT_EQ(Parse("-MD -Fo out/a.spv b.hlsl").outputs.depfile, "out/a.d");
  EXPECT_EQ(Parse("-M b.hlsl").outputs.depfile, "-");
}

TEST(CommandLineTest, RecordsTheArgumentsOfTheCompilationInOneSpelling) {
  const Options options =
      Parse("/Tcs_6_0 -Fo x -DA -Od --target spirv64 -Wno-x --time-passes -vkbr t0 0 0 0 in")
          .options;
  EXPECT_THAT(options.arguments, ElementsAre("-T", "cs_6_0", "-D", "A", "-O0", "--target=spirv64",
                                             "-Wno-x", "-fvk-bind-register", "t0", "0", "0", "0"));
  EXPECT_EQ(llvm::cantFail(ParseOptions(options.arguments)).arguments, options.arguments);
  EXPECT_THAT(llvm::toString(ParseOptions({"-Fo", "x"}).takeError()), HasSubstr("-Fo x"));
}

TEST(CommandLineTest, ErrorsSayWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"-fvk-invert-x", "did you mean '-fvk-invert-y'?"},
      {"-T", "'-T' is missing a value"},
      {"-fvk-b-shift 1", "is missing a value"},
      {"--pipeline=", "is missing a value"},
      {"-T ps6", "a profile such as ps_6_0"},
      {"-T ps_6_x", "a profile such as ps_6_0"},
      {"-fspv-target-env=vulkan2", "expected vulkan1.0, vulkan1.1"},
      {"-fvk-s-shift -1 0", "invalid value '-1'"},
      {"-vkbr x0 0 0 0", "a register such as t0"},
      {"-Zpr -Zpc", "cannot be used with"},
      {"-T cs_6_0 -enable-16bit-types", "needs shader model 6.2"},
      {"-Fo a.DXIL", "weft writes only SPIR-V"},
      {"-Oconfig=--ccp", "--pipeline"},
      {"-Fd a.pdb", "DXIL containers"},
  };
  for (const auto& [line, error] : cases) EXPECT_THAT(ErrorOf(line), HasSubstr(error)) << line;
  EXPECT_EQ(ErrorOf("-Qunused-arguments -fnothing"), "");
}

TEST(CommandLineTest, TakesWhatDxcIgnoresWithSpirv) {
  const CommandLine parsed = Parse("stray -spirv -Oconfig=--ccp -Frs a.rs -Fo a.cso -v a.hlsl");
  EXPECT_THAT(parsed.inputs, ElementsAre("a.hlsl"));
  EXPECT_THAT(parsed.ignored, ElementsAre(HasSubstr("'-Oconfig' is ignored"), HasSubstr("'-Frs'"),
                                          HasSubstr("'stray'")));
  EXPECT_EQ(Parse("stray a.hlsl").inputs.size(), 2U);
  EXPECT_EQ(Parse("-spirv a.hlsl b.hlsl").inputs.size(), 2U);
  EXPECT_EQ(Parse("-fcgl").options.optimization_level, 0U);
  EXPECT_THAT(Parse("--all-warnings").options.warnings, ElementsAre("all"));
}

TEST(CommandLineTest, SplitsAtSpacesAndKeepsBackslashes) {
  EXPECT_THAT(Split(R"(-I C:\a\b  "two words" -DS=\"x\")"),
              ElementsAre("-I", R"(C:\a\b)", "two words", R"(-DS="x")"));
}

TEST(CommandLineTest, AFlagThatTakesNoSlashIsNamedWithItsDash) {
  EXPECT_EQ(ErrorOf("a.hlsl /fvk-use-dx-layout"),
            "'/fvk-use-dx-layout' is no flag, and no file; did you mean '-fvk-use-dx-layout'?");
  EXPECT_THAT(ErrorOf("/Wno-conversion a.hlsl"), HasSubstr("did you mean '-Wno-conversion'?"));
  EXPECT_THAT(ErrorOf("/fspv-target-env=vulkan1.2 a.hlsl"),
              HasSubstr("'-fspv-target-env=vulkan1.2'"));
  EXPECT_THAT(ErrorOf("/no-warning a.hlsl"), HasSubstr("did you mean '-no-warnings'?"));
  EXPECT_THAT(Parse("-spirv /fvk-invert-y a.hlsl").ignored,
              ElementsAre(HasSubstr("'-fvk-invert-y'?")));
  EXPECT_THAT(Parse("/absent/a.hlsl b.hlsl").inputs, ElementsAre("/absent/a.hlsl", "b.hlsl"));
}

TEST(CommandLineTest, AQuoteMustBeClosed) {
  const auto error = [](const char* line) {
    return llvm::toString(SplitArguments(line).takeError());
  };
  EXPECT_EQ(error(R"(-Fo "a.spv -O0)"), "a quote is not closed");
  EXPECT_EQ(error(R"(-O0 ")"), "a quote is not closed");
  EXPECT_THAT(error(R"(-I "C:\a b\" in)"), HasSubstr("backslash"));
  EXPECT_THAT(Split(R"(-I C:\a\ "" .)"), ElementsAre("-I", R"(C:\a\)", "", "."));
}

TEST(CommandLineTest, AFlagAndItsValuesMayBeOneArgument) {
  const CommandLine parsed = Parse(
      R"("-T ps_6_2" "/E  go" "-HV 2018" "-D A=1 + 2" "-I a b" "-I \"c d\"" "-Fo x y.spv " "-Vd " )"
      R"("-fvk-b-shift 8 all" "-fvk-t-shift 4" 1 "-Fre " x.json "--skip unroll" "my shader.hlsl")");
  EXPECT_THAT(
      parsed.options.arguments,
      ElementsAre("-T", "ps_6_2", "-E", "go", "-HV", "2018", "-D", "A=1 + 2", "-I", "a b", "-I",
                  "c d", "-Vd", "-fvk-b-shift", "8", "all", "-fvk-t-shift", "4", "1"));
  EXPECT_EQ(parsed.outputs.binary, "x y.spv");
  EXPECT_EQ(parsed.outputs.reflection, "x.json");
  EXPECT_THAT(parsed.run.skip, ElementsAre("unroll"));
  EXPECT_THAT(parsed.inputs, ElementsAre("my shader.hlsl"));
}

TEST(CommandLineTest, ASpaceInAJoinedValueSeparatesNothing) {
  const CommandLine parsed = Parse(R"("-DA=1 + 2" "-Ia b" "--pipeline=my own.lua" -HV2018)");
  EXPECT_THAT(parsed.options.defines, ElementsAre("A=1 + 2"));
  EXPECT_THAT(parsed.options.include_directories, ElementsAre("a b"));
  EXPECT_EQ(parsed.run.pipeline, "my own.lua");
  EXPECT_EQ(parsed.options.hlsl_version, 2018U);
  EXPECT_THAT(ErrorOf(R"("-Vd -O0")"), HasSubstr("unknown flag '-Vd -O0'"));
}

}  // namespace
}  // namespace weft
