#include "tools/c_api/weft.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Result = std::unique_ptr<const WeftResult, decltype(&weft_free_result)>;
using Session = std::unique_ptr<WeftSession, decltype(&weft_free_session)>;
using Files = std::map<std::string, std::string>;

constexpr std::string_view kShader = R"(
#include "factor.hlsli"
RWStructuredBuffer<uint> values;
[numthreads(8, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  for (uint i = 0; i < id; ++i) values[id] += WaveActiveSum(i * kFactor);
}
)";

bool ReadFile(void* user_data, const char* path, const void** bytes, size_t* size) {
  const Files& files = *static_cast<const Files*>(user_data);
  const auto file = files.find(path);
  if (file == files.end()) return false;
  *bytes = file->second.data();
  *size = file->second.size();
  return true;
}

// `request` has the fields that the other parameters do not set.
Result Compile(std::string_view source, std::vector<const char*> arguments = {},
               WeftRequest request = {},
               std::string header = "static const uint kFactor = FACTOR;") {
  Files files = {{"include/factor.hlsli", std::move(header)}};
  arguments.insert(arguments.begin(), {"-Tcs_6_5", "-fspv-target-env=vulkan1.2", "-Iinclude"});
  if (request.struct_size == 0) request.struct_size = sizeof(WeftRequest);
  request.path = "memory.hlsl";
  request.source = source.data();
  request.source_size = source.size();
  request.arguments = arguments.data();
  request.argument_count = arguments.size();
  request.read_file = ReadFile;
  request.user_data = &files;
  return {weft_compile(&request), weft_free_result};
}

std::vector<uint32_t> Words(const Result& result) {
  return {result->words, result->words + result->word_count};
}

TEST(CApiTest, CompilesFromMemoryWithIncludes) {
  const Result result = Compile(kShader, {"-DFACTOR=4242"});
  ASSERT_EQ(result->status, WEFT_STATUS_DONE) << result->messages;
  EXPECT_EQ(result->words[0], 0x07230203u);
  EXPECT_THAT(weft_disassembly(result.get()), HasSubstr("4242"));
  EXPECT_THAT(weft_reflection(result.get()), HasSubstr("\"values\""));
  EXPECT_THAT(std::vector<std::string>(result->dependencies,
                                       result->dependencies + result->dependency_count),
              ElementsAre("memory.hlsl", "include/factor.hlsli"));
}

TEST(CApiTest, AnErrorHasItsPlaceAndTheFilesToWatch) {
  const Result result = Compile(kShader);
  EXPECT_EQ(result->status, WEFT_STATUS_BAD_INPUT);
  EXPECT_EQ(result->words, nullptr);
  EXPECT_STREQ(weft_reflection(result.get()), "");
  EXPECT_EQ(result->dependency_count, 2u);
  ASSERT_GE(result->diagnostic_count, 1u);
  const WeftDiagnostic& error = result->diagnostics[0];
  EXPECT_EQ(error.severity, WEFT_SEVERITY_ERROR);
  EXPECT_THAT(error.message, HasSubstr("FACTOR"));
  EXPECT_STREQ(error.path, "include/factor.hlsli");
  EXPECT_EQ(error.line, 1u);
  EXPECT_EQ(error.column, 29u);
  EXPECT_THAT(result->messages, HasSubstr("include/factor.hlsli:1:29: error:"));
}

TEST(CApiTest, RefusesBadRequests) {
  EXPECT_EQ(Compile(kShader, {"-Zq"})->status, WEFT_STATUS_BAD_USAGE);
  EXPECT_EQ(Compile(kShader, {"-Fo", "out.spv"})->status, WEFT_STATUS_BAD_USAGE);
  EXPECT_EQ(Compile(kShader, {nullptr})->status, WEFT_STATUS_BAD_USAGE);
  EXPECT_EQ(Result(weft_compile(nullptr), weft_free_result)->status, WEFT_STATUS_BAD_USAGE);
  const WeftRequest blank = {};
  EXPECT_EQ(Result(weft_compile(&blank), weft_free_result)->status, WEFT_STATUS_BAD_USAGE);
}

TEST(CApiTest, AScriptNeitherPrintsNorEndsTheProcess) {
  testing::internal::CaptureStdout();
  const Result result = Compile(kShader, {"-DFACTOR=1"}, {.pipeline = R"(
    local pipeline = require("weft").pipeline "vulkan"
    pipeline:insert_after("structurize", function() print "hello"; os.exit(3) end)
    return pipeline)"});
  EXPECT_THAT(testing::internal::GetCapturedStdout(), Not(HasSubstr("hello")));
  EXPECT_EQ(result->status, WEFT_STATUS_BAD_INPUT);
  EXPECT_THAT(result->messages, HasSubstr("<pipeline>"));
}

TEST(CApiTest, ARequestOfTheFirstVersionEndsBeforeItsSession) {
  constexpr size_t kFirstSize = 72;
  const Result result = Compile(kShader, {"-DFACTOR=3"},
                                {.struct_size = kFirstSize, .output = WEFT_OUTPUT_PREPROCESSED});
  EXPECT_THAT(Words(result), Not(testing::IsEmpty()));
  EXPECT_STREQ(weft_text(result.get()), "");
  EXPECT_EQ(Compile(kShader, {}, {.struct_size = kFirstSize + 4})->status, WEFT_STATUS_BAD_USAGE);
}

TEST(CApiTest, PreprocessesAlone) {
  const Result result = Compile("#include \"factor.hlsli\"\nno program", {"-DFACTOR=7"},
                                {.output = WEFT_OUTPUT_PREPROCESSED});
  ASSERT_EQ(result->status, WEFT_STATUS_DONE) << result->messages;
  EXPECT_THAT(weft_text(result.get()), HasSubstr("kFactor = 7;"));
  EXPECT_EQ(result->words, nullptr);
  EXPECT_EQ(result->dependency_count, 2u);
}

TEST(CApiTest, GivesTextOnlyWhenAsked) {
  const std::vector<const char*> stopping = {"-DFACTOR=3", "--stop-after=parse-hlsl"};
  const WeftRequest as_text = {.output = WEFT_OUTPUT_TEXT};
  EXPECT_EQ(Compile(kShader, stopping)->status, WEFT_STATUS_BAD_USAGE);
  EXPECT_THAT(weft_text(Compile(kShader, stopping, as_text).get()), HasSubstr("define "));
  EXPECT_THAT(weft_text(Compile(kShader, {"-DFACTOR=3"}, as_text).get()),
              HasSubstr("OpEntryPoint"));
}

TEST(CApiTest, ASessionFollowsEditsOfAHeader) {
  const Session session(weft_create_session(), weft_free_session);
  // The second function is never reached, so only the session's memory of it could hide its error.
  for (const char* rest :
       {"uint g; uint Unused() { return g; }", "uint Unused() { return g; }",
        "uint2 g; uint Unused() { return g; }", "uint g; uint Unused() { return g; }"}) {
    for (const char* factor : {"3", "4"}) {
      const std::string header =
          std::string("static const uint kFactor = ") + factor + "; static " + rest;
      const Result alone = Compile(kShader, {}, {}, header);
      const Result shared = Compile(kShader, {}, {.session = session.get()}, header);
      EXPECT_EQ(Words(shared), Words(alone)) << header;
      EXPECT_STREQ(shared->messages, alone->messages);
    }
  }
}

TEST(CApiTest, TheHostsRoundingDoesNotReachConstants) {
  constexpr char kRounded[] = R"(RWStructuredBuffer<double> values;
    [numthreads(1, 1, 1)] void main() { values[0] = sqrt(2.0L) + exp(1.0) + pow(3.0, 0.3); })";
  const std::vector<uint32_t> expected = Words(Compile(kRounded));
  ASSERT_FALSE(expected.empty());
  for (const int mode : {FE_DOWNWARD, FE_UPWARD}) {
    std::fesetround(mode);
    EXPECT_EQ(Words(Compile(kRounded)), expected);
    EXPECT_EQ(std::fegetround(), mode);
  }
  std::fesetround(FE_TONEAREST);
}

TEST(CApiTest, ThreadsGetTheSameBytes) {
  const std::vector<uint32_t> expected = Words(Compile(kShader, {"-DFACTOR=3"}));
  ASSERT_FALSE(expected.empty());
  const Session session(weft_create_session(), weft_free_session);
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&] {
      for (int i = 0; i < 4; ++i) {
        const WeftRequest request = {.session = i % 2 == 0 ? session.get() : nullptr};
        EXPECT_EQ(Words(Compile(kShader, {"-DFACTOR=3"}, request)), expected);
      }
    });
  }
}

}  // namespace
