// Mutates modules at random, and holds each digest to SPIRV-Tools' verdict on the whole module.
// WEFT_RANDOM_MODULES may say how many to write, and WEFT_MORE_MODULES may name a folder of further
// binaries to start from.

#include "passes/validate/digest.h"

#include <cstdlib>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "passes/validate/blocks.h"
#include "passes/validate/parts.h"
#include "passes/validate/testing/modules.h"
#include "passes/validate/testing/mutate.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/text.h"
#include "pipeline/spirv/tools.h"
#include "pipeline/system/crashes.h"

namespace weft::validate {
namespace {

using llvm::formatv;
using spirv::BlockLayout;
using spirv::Word;
using spv::Op;
using Words = std::vector<uint32_t>;

spv_target_env EnvironmentOf(const Words& words) {
  for (size_t i = spirv::kHeaderWords; (words[i] & spv::OpCodeMask) == Word(Op::OpCapability);
       i += 2) {
    const auto capability = static_cast<spv::Capability>(words[i + 1]);
    if (capability == spv::Capability::Kernel || capability == spv::Capability::Linkage) {
      return SPV_ENV_UNIVERSAL_1_6;
    }
  }
  return SPV_ENV_VULKAN_1_3;
}

// Empty if SPIRV-Tools takes the module.
std::string Complaint(const Words& words, BlockLayout layout) {
  const spirv::ToolsContext context(spvContextCreate(EnvironmentOf(words)));
  const spirv::Owned<spv_validator_options, spvValidatorOptionsDestroy> options(
      spvValidatorOptionsCreate());
  spvValidatorOptionsSetScalarBlockLayout(options.handle, layout == BlockLayout::kScalar);
  spvValidatorOptionsSetFriendlyNames(options.handle, false);
  spv_const_binary_t binary = {words.data(), words.size()};
  spirv::ToolsDiagnostic diagnostic;
  spv_result_t result = SPV_ERROR_INTERNAL;
  // It crashes on some damage, as to debug information.
  (void)system::CatchCrash([&] {
    result = spvValidateWithOptions(context.handle, options.handle, &binary, &diagnostic.handle);
  });
  if (result == SPV_SUCCESS) return "";
  return diagnostic.handle != nullptr ? diagnostic.handle->error : "invalid";
}

bool PassesAsDigest(const Words& words, BlockLayout layout) {
  const auto is_valid = [&](const Module& part) { return Complaint(Encode(part), layout).empty(); };
  const std::optional<Module> digest = Digest(words, layout);
  return digest && AllParts(*digest, is_valid, /*entry_points_in_part=*/1);
}

// Gives how many of the mutants passed.
unsigned TryMutants(const Words& words, unsigned first_seed, unsigned count) {
  unsigned passed = 0;
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
    const BlockLayout layout = seed % 2 == 0 ? BlockLayout::kScalar : BlockLayout::kRelaxed;
    const Words mutant = Mutate(words, seed);
    if (!PassesAsDigest(mutant, layout)) continue;
    ++passed;
    EXPECT_EQ(Complaint(mutant, layout), "") << "seed " << seed << "\n"
                                             << spirv::Disassemble(mutant);
  }
  return passed;
}

TEST(Digest, OfAValidModuleIsValid) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Words words = RandomModule(seed);
    ASSERT_EQ(Complaint(words, BlockLayout::kRelaxed), "") << spirv::Disassemble(words);
    EXPECT_TRUE(PassesAsDigest(words, BlockLayout::kRelaxed)) << spirv::Disassemble(words);
  }
}

TEST(Digest, OfAnInvalidModuleIsNeverValid) {
  const char* more = std::getenv("WEFT_RANDOM_MODULES");
  const unsigned modules = more != nullptr ? std::stoi(more) : 200;
  constexpr unsigned kMutants = 50;
  unsigned passed = 0;
  for (unsigned seed = 0; seed < modules; ++seed) {
    passed += TryMutants(RandomModule(seed), seed * kMutants, kMutants);
  }
  // Many mutants lie on each side.
  EXPECT_GT(passed, modules * kMutants / 10);
  EXPECT_LT(passed, modules * kMutants / 2);
}

TEST(Digest, DoesNotGrowWithRepeatedCode) {
  const auto digest_size = [](int loops) {
    std::string text = "%if = OpIEqual %bool %0u %1u\n";
    for (int i = 0; i < loops; ++i) {
      text += formatv(
          "OpBranch %h{0}\n%h{0} = OpLabel\nOpLoopMerge %m{0} %c{0} None\n"
          "OpBranchConditional %if %b{0} %m{0}\n%b{0} = OpLabel\n%v{0} = OpLoad %uint %local\n",
          i);
    }
    for (int i = loops - 1; i >= 0; --i) {
      text += formatv("OpBranch %c{0}\n%c{0} = OpLabel\nOpBranch %h{0}\n%m{0} = OpLabel\n", i);
    }
    const std::optional<Module> digest = Digest(ModuleWith(text), BlockLayout::kScalar);
    return digest ? Encode(*digest).size() : 0;
  };
  EXPECT_NE(digest_size(1), 0U);
  EXPECT_EQ(digest_size(1023), digest_size(1));
  EXPECT_EQ(digest_size(1024), 0U) << "that is deeper than SPIR-V allows";
}

TEST(Digest, HoldsForMoreModules) {
  const char* folder = std::getenv("WEFT_MORE_MODULES");
  if (folder == nullptr) GTEST_SKIP();
  std::error_code error;
  for (llvm::sys::fs::directory_iterator file(folder, error), end; file != end;
       file.increment(error)) {
    SCOPED_TRACE(file->path());
    const auto bytes = llvm::MemoryBuffer::getFile(file->path());
    ASSERT_TRUE(bytes);
    const Words words = llvm::cantFail(spirv::ReadWords((*bytes)->getBuffer()));
    EXPECT_EQ(PassesAsDigest(words, BlockLayout::kScalar),
              Complaint(words, BlockLayout::kScalar).empty());
    TryMutants(words, words.size(), 500);
  }
}

}  // namespace
}  // namespace weft::validate
