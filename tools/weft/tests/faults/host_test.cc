// A crash in a pass, as the host of either library sees it.

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pipeline/support/files.h"
#include "tools/c_api/weft.h"
#include "tools/dxcompiler/blobs.h"
#include "tools/dxcompiler/text.h"

namespace weft {
namespace {

using ::testing::HasSubstr;
using Result = std::unique_ptr<const WeftResult, decltype(&weft_free_result)>;

constexpr char kPipeline[] =
    R"(return require("weft").pipeline("vulkan"):insert_after("parse-hlsl", "planted-fault"))";
constexpr const char* kFaults[] = {
    "Segfault",         "Abort", "GiveUp",
// ThreadSanitizer's own record of the stack ends first, and both sanitizers replace malloc.
#if !__has_feature(thread_sanitizer)
    "Overflow",
#if !__has_feature(address_sanitizer)
    "OverflowInMalloc",
#endif
#endif
};

std::string Shader(std::string_view entry) {
  return absl::Substitute("[numthreads(1, 1, 1)] void $0() {}\n", entry);
}

// The pass does what the entry point is called. `meanwhile` runs in the middle of the compilation.
Result Compile(
    const char* entry, const char* reproducers = nullptr, std::function<void()> meanwhile = [] {}) {
  const std::string source = "#include \"empty.h\"\n" + Shader(entry);
  const char* const arguments[] = {"-T", "cs_6_0", "-E", entry};
  const WeftRequest request = {.struct_size = sizeof(WeftRequest),
                               .path = "planted.hlsl",
                               .source = source.data(),
                               .source_size = source.size(),
                               .arguments = arguments,
                               .argument_count = std::size(arguments),
                               .read_file =
                                   [](void* action, const char*, const void**, size_t*) {
                                     (*static_cast<std::function<void()>*>(action))();
                                     return true;
                                   },
                               .user_data = &meanwhile,
                               .pipeline = kPipeline,
                               .reproducers = reproducers};
  return {weft_compile(&request), weft_free_result};
}

std::atomic<int> first_calls;
std::atomic<int> second_calls;
struct sigaction under_second;

void First(int) { ++first_calls; }

// As a crash reporter's does, it passes the signal down.
void Second(int signal, siginfo_t* info, void* context) {
  ++second_calls;
  under_second.sa_sigaction(signal, info, context);
}

struct sigaction CurrentAction() {
  struct sigaction action = {};
  sigaction(SIGSEGV, nullptr, &action);
  return action;
}

class HostTest : public testing::Test {
 protected:
  void SetUp() override {
    first_calls = second_calls = 0;
    std::signal(SIGSEGV, First);
    unsetenv("WEFT_REPRODUCERS");
  }
  void TearDown() override { sigaction(SIGSEGV, &before_, nullptr); }

  const struct sigaction before_ = CurrentAction();
};

TEST_F(HostTest, AFaultIsAFailedCompilation) {
  testing::internal::CaptureStderr();
  for (const char* fault : kFaults) {
    const Result result = Compile(fault);
    EXPECT_EQ(result->status, WEFT_STATUS_FAULT) << fault;
    EXPECT_THAT(result->messages, HasSubstr("`planted-fault` crashed"));
    EXPECT_THAT(result->messages, HasSubstr("for a reproducer, set"));
    EXPECT_EQ(Compile("Fine")->status, WEFT_STATUS_DONE);
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(first_calls, 0);
  EXPECT_EQ(CurrentAction().sa_handler, &First);
}

TEST_F(HostTest, TheReproducerGoesWhereTheHostAsks) {
  const std::string folder = testing::TempDir() + "reproducers";
  std::filesystem::create_directory(folder);
  EXPECT_THAT(Compile("Segfault", folder.c_str())->messages, HasSubstr(folder + "/weft-fault-"));
  const std::filesystem::directory_iterator file(folder);
  ASSERT_NE(file, std::filesystem::directory_iterator());
  EXPECT_THAT(llvm::cantFail(ReadFile(file->path().string())), HasSubstr("planted-fault"));
}

TEST_F(HostTest, SignalsOfTheHostsThreadsReachItsHandler) {
  const Result result = Compile("Segfault", nullptr, [] {
    std::raise(SIGSEGV);
    std::jthread(std::raise, SIGSEGV);
  });
  EXPECT_EQ(first_calls, 2);
  EXPECT_EQ(result->status, WEFT_STATUS_FAULT);
}

TEST_F(HostTest, AHandlerInstalledDuringACompilationStaysAndCanPassSignalsDown) {
  Compile("Fine", nullptr, [] {
    struct sigaction action = {};
    action.sa_sigaction = Second;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &under_second);
  });
  EXPECT_EQ(CurrentAction().sa_sigaction, &Second);
  EXPECT_EQ(Compile("Segfault", nullptr, [] { std::raise(SIGSEGV); })->status, WEFT_STATUS_FAULT);
  std::raise(SIGSEGV);
  EXPECT_EQ(first_calls, 2);
  EXPECT_EQ(second_calls, 2);
}

TEST_F(HostTest, AHostWithoutAHandlerStillDiesOfItsOwnCrash) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  std::signal(SIGSEGV, SIG_DFL);
  EXPECT_EXIT(Compile("Fine", nullptr, [] { std::raise(SIGSEGV); }),
              testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(HostTest, ThreadsThatBlockSignalsFailSideBySide) {
  {
    std::vector<std::jthread> threads;
    for (const char* entry : {"Segfault", "Fine", "Abort", "Fine", "Segfault", "GiveUp"}) {
      threads.emplace_back([entry] {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        const auto status = entry == std::string("Fine") ? WEFT_STATUS_DONE : WEFT_STATUS_FAULT;
        for (int i = 0; i < 3; ++i) EXPECT_EQ(Compile(entry)->status, status);
      });
    }
  }
  EXPECT_EQ(CurrentAction().sa_handler, &First);
}

TEST_F(HostTest, AClientOfDxcGetsAFailedResult) {
  using namespace dxc;
  const std::string pipeline = testing::TempDir() + "planted.lua";
  llvm::cantFail(WriteFile(pipeline, kPipeline));
  Ref<IDxcCompiler> compiler;
  ASSERT_EQ(DxcCreateInstance(kCompilerClass, IDxcCompiler::kId, compiler.AnyOut()), kOk);
  const auto compile = [&](const char* entry, Status expected) {
    const std::wstring flag = Widen("--pipeline=" + pipeline);
    const Wide arguments[] = {L"-spirv", flag.c_str()};
    Ref<IDxcOperationResult> result;
    EXPECT_EQ(compiler->Compile(TextBlob(Shader(entry)).get(), nullptr, Widen(entry).c_str(),
                                L"cs_6_0", arguments, 2, nullptr, 0, nullptr, result.Out()),
              kOk);
    Status status = kOkButShort;
    result->GetStatus(&status);
    EXPECT_EQ(status, expected) << entry;
    Ref<IDxcBlobEncoding> errors;
    result->GetErrorBuffer(errors.Out());
    return BytesOf(errors.get()).str();
  };
  for (const char* fault : kFaults) {
    EXPECT_THAT(compile(fault, kFailed), HasSubstr("`planted-fault` crashed"));
  }
  EXPECT_EQ(compile("Fine", kOk), "");
}

}  // namespace
}  // namespace weft
