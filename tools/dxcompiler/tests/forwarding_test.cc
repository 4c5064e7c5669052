#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>

#include "gmock/gmock.h"
#include "tools/dxcompiler/tests/client.h"
#include "tools/dxcompiler/tests/fake_dxc.h"

namespace weft::dxc {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr Guid kLinkerClass = {0xef6a8087, 0xb0ea, 0x4d56, 0x9e45, 0xd07e1a8b7806};
constexpr char kShader[] = "[numthreads(1, 1, 1)] void main() {}";

class ForwardingTest : public testing::Test {
 protected:
  static void Name(const char* path) { setenv("WEFT_DXCOMPILER", path, /*replace=*/1); }
  void TearDown() override { unsetenv("WEFT_DXCOMPILER"); }

  const Buffer source_ = Text(kShader);
  const Ref<IDxcCompiler3> compiler_ = Create<IDxcCompiler3>(kCompilerClass);
  const Ref<IDxcUtils> utils_ = Create<IDxcUtils>(kUtilsClass);
  Ref<IDxcOperationResult> result_;
};

TEST_F(ForwardingTest, WithoutDxcTheErrorSaysHowToGetIt) {
  const auto says_so = AllOf(HasSubstr("WEFT_DXCOMPILER"), HasSubstr("libdxcompiler.real.so"));
  const Ref<IDxcResult> compiled = Compile(source_, {L"-Tcs_6_0"});
  EXPECT_EQ(StatusOf(compiled), kFailed);
  EXPECT_THAT(Errors(compiled), AllOf(HasSubstr("-spirv"), says_so));
  ASSERT_EQ(compiler_->Disassemble(&source_, IDxcOperationResult::kId, result_.AnyOut()), kOk);
  EXPECT_THAT(Errors(result_), says_so);
  ASSERT_EQ(Create<IDxcValidator2>(kValidatorClass)
                ->ValidateWithDebug(Copy("x").get(), 0, nullptr, result_.Out()),
            kOk);
  EXPECT_EQ(StatusOf(result_), kNotImplemented);
  EXPECT_THAT(Errors(result_), says_so);

  void* out = nullptr;
  EXPECT_EQ(CreateInstance(kLinkerClass, IUnknown::kId, &out), kUnknownClass);
  EXPECT_EQ(utils_->CreateReflection(&source_, IUnknown::kId, &out), kNotImplemented);
}

TEST_F(ForwardingTest, AWrongNameIsAnErrorToo) {
  Name("/absent/dxc.so");
  EXPECT_THAT(Errors(Compile(source_, {L"-Tcs_6_0"})), HasSubstr("/absent/dxc.so"));
  Name("libm.so.6");
  EXPECT_THAT(Errors(Compile(source_, {L"-Tcs_6_0"})), HasSubstr("DxcCreateInstance"));
  Name(std::getenv("LIBRARY"));
  EXPECT_THAT(Errors(Compile(source_, {L"-Tcs_6_0"})), HasSubstr("is weft's library"));
}

TEST_F(ForwardingTest, WhatConcernsDxilReachesTheSameMethodOfDxcs) {
  Name(std::getenv("FAKE_DXC"));
  const Wide flags[] = {L"-Fd", L"only-for-dxil.pdb"};
  const Ref<IDxcBlobEncoding> blob = Copy(kShader);
  const auto older = As<IDxcCompiler>(compiler_.get());
  void* out = nullptr;
  EXPECT_EQ(compiler_->Compile(&source_, flags, 2, nullptr, IDxcResult::kId, &out),
            FakeStatus(IDxcCompiler3::kId, 0));
  EXPECT_EQ(compiler_->Disassemble(&source_, IDxcResult::kId, &out),
            FakeStatus(IDxcCompiler3::kId, 1));
  EXPECT_EQ(older->Compile(blob.get(), L"a", L"f", L"cs_6_0", flags, 2, nullptr, 0, nullptr,
                           result_.Out()),
            FakeStatus(IDxcCompiler2::kId, 3));
  EXPECT_EQ(older->Preprocess(blob.get(), L"a", nullptr, 0, nullptr, 0, nullptr, result_.Out()),
            FakeStatus(IDxcCompiler::kId, 1));
  EXPECT_EQ(As<IDxcVersionInfo>(compiler_.get())->GetVersion(nullptr, nullptr),
            FakeStatus(IDxcVersionInfo::kId, 0));
  EXPECT_EQ(utils_->GetDxilContainerPart(&source_, 0, &out, nullptr),
            FakeStatus(IDxcUtils::kId, 9));
  EXPECT_EQ(utils_->CreateReflection(&source_, IUnknown::kId, &out),
            FakeStatus(IDxcUtils::kId, 10));
  EXPECT_EQ(utils_->GetPDBContents(blob.get(), nullptr, nullptr), FakeStatus(IDxcUtils::kId, 12));
  EXPECT_EQ(Create<IDxcValidator>(kValidatorClass)->Validate(blob.get(), 0, result_.Out()),
            FakeStatus(IDxcValidator::kId, 0));
  EXPECT_TRUE(Create<IUnknown>(kLinkerClass));

  EXPECT_EQ(StatusOf(Compile(source_, {L"-Tcs_6_0", L"-spirv"})), kOk);
}

TEST_F(ForwardingTest, TheAllocatorGoesAlong) {
  Name(std::getenv("FAKE_DXC"));
  const auto create =
      reinterpret_cast<decltype(&DxcCreateInstance2)>(dlsym(Library(), "DxcCreateInstance2"));
  const Ref<Allocator> allocator = Make<Allocator>();
  Ref<IDxcCompiler3> compiler;
  ASSERT_EQ(create(allocator.get(), kCompilerClass, IDxcCompiler3::kId, compiler.AnyOut()), kOk);
  compiler->Compile(&source_, nullptr, 0, nullptr, IDxcResult::kId, result_.AnyOut());
  EXPECT_EQ(allocator->freed.size(), 1u);
  compiler = {};
  EXPECT_EQ(References(allocator), 1u);
}

TEST_F(ForwardingTest, TheCommitChangesWithEitherCompiler) {
  const auto commit = [](void* library) {
    uint32_t count = 0;
    char* hash = nullptr;
    EXPECT_EQ(Create<IDxcVersionInfo2>(kCompilerClass, library)->GetCommitInfo(&count, &hash), kOk);
    std::string text = hash;
    std::free(hash);
    return text;
  };
  const fs::path rebuilt = testing::TempDir() + "rebuilt.so";
  std::ofstream(rebuilt) << std::ifstream(std::getenv("LIBRARY")).rdbuf() << "another build";
  std::set<std::string> commits = {commit(Library()), commit(Load(rebuilt))};
  Name(std::getenv("FAKE_DXC"));
  for (const char* dxc : {"older", "newer", "older"}) {
    setenv("FAKE_COMMIT", dxc, /*replace=*/1);
    commits.insert(commit(Library()));
  }
  EXPECT_EQ(commits.size(), 4u);
}

TEST_F(ForwardingTest, DxcIsFoundBesideTheLibraryAfterTheHostHasMoved) {
  const fs::path home = fs::current_path();
  const fs::path folder = testing::TempDir() + "engine";
  fs::create_directory(folder);
  fs::copy_file(std::getenv("LIBRARY"), folder / "libdxcompiler.so");
  fs::copy_file(std::getenv("FAKE_DXC"), folder / "libdxcompiler.real.so");
  fs::current_path(folder);
  void* const copy = Load("./libdxcompiler.so");
  fs::current_path(home);
  EXPECT_TRUE(Create<IUnknown>(kLinkerClass, copy));
}

}  // namespace
}  // namespace weft::dxc
