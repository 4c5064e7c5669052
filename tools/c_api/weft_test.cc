#include "tools/c_api/weft.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Result = std::unique_ptr<const WeftResult, decltype(&weft_free_result)>;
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

Result Compile(std::string_view source, std::vector<const char*> arguments = {},
               const char* pipeline = nullptr) {
  Files files = {{"include/factor.hlsli", "static const uint kFactor = FACTOR;"}};
  arguments.insert(arguments.begin(), {"-Tcs_6_5", "-fspv-target-env=vulkan1.2", "-Iinclude"});
  const WeftRequest request = {.struct_size = sizeof(WeftRequest),
                               .path = "memory.hlsl",
                               .source = source.data(),
                               .source_size = source.size(),
                               .arguments = arguments.data(),
                               .argument_count = arguments.size(),
                               .read_file = ReadFile,
                               .user_data = &files,
                               .pipeline = pipeline};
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
  const Result result = Compile(kShader, {"-DFACTOR=1"}, R"(
    local pipeline = require("weft").pipeline "vulkan"
    pipeline:insert_after("structurize", function() print "hello"; os.exit(3) end)
    return pipeline)");
  EXPECT_THAT(testing::internal::GetCapturedStdout(), Not(HasSubstr("hello")));
  EXPECT_EQ(result->status, WEFT_STATUS_BAD_INPUT);
  EXPECT_THAT(result->messages, HasSubstr("<pipeline>"));
}

TEST(CApiTest, ThreadsGetTheSameBytes) {
  const std::vector<uint32_t> expected = Words(Compile(kShader, {"-DFACTOR=3"}));
  ASSERT_FALSE(expected.empty());
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&expected] {
      for (int i = 0; i < 4; ++i) EXPECT_EQ(Words(Compile(kShader, {"-DFACTOR=3"})), expected);
    });
  }
}

}  // namespace
