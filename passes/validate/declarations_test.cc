// What SPIRV-Tools is slow on must not reach it, and weft's rules for layout must be no laxer.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "passes/validate/digest.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/text.h"
#include "pipeline/spirv/validation.h"

namespace weft::validate {
namespace {

using llvm::formatv;
using spirv::BlockLayout;
using spirv::Section;
using spv::Op;
using Words = std::vector<uint32_t>;

struct Parts {
  Words Assemble(const std::string& version = "1.0") const {
    return llvm::cantFail(spirv::Assemble("; Version: " + version + R"(
      OpCapability Shader
      OpCapability Float64
    )" + preamble + "OpMemoryModel " + addressing +
                                          R"( GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
    )" + annotations + R"(
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %0u = OpConstant %uint 0
      %1u = OpConstant %uint 1
      %2u = OpConstant %uint 2
      %3u = OpConstant %uint 3
      %to_uint = OpTypePointer Uniform %uint
      %Main = OpTypeFunction %void
    )" + globals + functions + "%main = OpFunction %void None %Main\n%entry = OpLabel\n" +
                                          body + "OpReturn\nOpFunctionEnd\n"));
  }

  void AddBuffer(const std::string& name, const std::string& pointer) {
    annotations += formatv("OpDecorate {0} DescriptorSet 0\nOpDecorate {0} Binding 0\n", name);
    globals += formatv("{0} = OpVariable {1} Uniform\n", name, pointer);
  }

  std::string preamble, addressing = "Logical", annotations, globals, functions, body;
};

bool IsValid(const Words& words, BlockLayout layout) {
  // Later versions of Vulkan always relax the layout.
  const bool is_first = words[1] == spirv::Version(1, 0);
  return !spirv::Validate(words, {is_first ? SPV_ENV_VULKAN_1_0 : SPV_ENV_VULKAN_1_3, layout});
}

// Nothing unless the digest is valid.
std::optional<spirv::Module> ValidDigest(const Words& words,
                                         BlockLayout layout = BlockLayout::kRelaxed) {
  std::optional<spirv::Module> digest = Digest(words, layout);
  if (!digest || !IsValid(Encode(*digest), layout)) return std::nullopt;
  return digest;
}

size_t MembersIn(const spirv::Module& module) {
  size_t members = 0;
  for (const spirv::Instruction& global : module[Section::kGlobals]) {
    if (global.opcode == Op::OpTypeStruct) members += global.operands.size();
  }
  return members;
}

// Each level holds the one before twice. An atomic, which only SPIRV-Tools checks, reaches inside.
Words Nest(unsigned levels, unsigned overlap) {
  Parts parts;
  std::string indices;
  for (unsigned i = 1; i <= levels; ++i) {
    parts.globals += formatv("%s{0} = OpTypeStruct {1} {1}\n", i,
                             i == 1 ? "%uint" : "%s" + std::to_string(i - 1));
    parts.annotations +=
        formatv("OpMemberDecorate %s{0} 0 Offset 0\nOpMemberDecorate %s{0} 1 Offset {1}\n", i,
                (2U << i) - (i == 2 ? overlap : 0));
    indices += " %1u";
  }
  parts.annotations += formatv("OpDecorate %s{0} BufferBlock\n", levels);
  parts.globals += formatv("%to_block = OpTypePointer Uniform %s{0}\n", levels);
  parts.AddBuffer("%buffer", "%to_block");
  parts.body = "%p = OpAccessChain %to_uint %buffer" + indices +
               "\n%old = OpAtomicIAdd %uint %p %1u %0u %1u\n";
  return parts.Assemble();
}

TEST(Digest, HollowsOutNestedStructs) {
  const std::optional<spirv::Module> digest = ValidDigest(Nest(28, 0));
  ASSERT_TRUE(digest);
  EXPECT_EQ(MembersIn(*digest), 1U);
  EXPECT_TRUE(IsValid(Nest(5, 0), BlockLayout::kRelaxed));
  EXPECT_FALSE(ValidDigest(Nest(5, 4)));
}

TEST(Digest, HasANullForATableOnlyWhereThatIsAsGood) {
  const auto table_in = [](const char* storage, const char* type, const char* elements) {
    return Parts{.globals = formatv(R"(
      %pair = OpTypeArray %uint %2u
      %triple = OpTypeArray %uint %3u
      %table = OpConstantComposite {1} {2}
      %to_pair = OpTypePointer {0} %pair
      %variable = OpVariable %to_pair {0} %table
    )",
                                    storage, type, elements)}
        .Assemble();
  };
  const std::optional<spirv::Module> digest = ValidDigest(table_in("Private", "%pair", "%1u %3u"));
  ASSERT_TRUE(digest);
  EXPECT_TRUE(llvm::none_of((*digest)[Section::kGlobals], [](const spirv::Instruction& global) {
    return global.opcode == Op::OpConstantComposite;
  }));
  for (const Words& wrong :
       {table_in("Workgroup", "%pair", "%1u %3u"), table_in("Private", "%pair", "%1u"),
        table_in("Private", "%triple", "%1u %2u %3u")}) {
    EXPECT_FALSE(IsValid(wrong, BlockLayout::kRelaxed));
    EXPECT_FALSE(ValidDigest(wrong));
  }
}

TEST(Digest, LeavesOutANullOnlyWhereThereIsOne) {
  Parts parts = {.globals = R"(
    %to_device = OpTypePointer PhysicalStorageBuffer %uint
    %holder = OpTypeStruct %uint %to_device
    %null = OpConstantNull %holder
  )"};
  parts.preamble = "OpCapability PhysicalStorageBufferAddresses\n";
  parts.addressing = "PhysicalStorageBuffer64";
  EXPECT_FALSE(IsValid(parts.Assemble("1.5"), BlockLayout::kRelaxed));
  EXPECT_FALSE(ValidDigest(parts.Assemble("1.5")));

  parts = {.globals = "%holder = OpTypeStruct %uint %uint\n%null = OpConstantNull %holder\n"};
  const std::optional<spirv::Module> digest = ValidDigest(parts.Assemble());
  ASSERT_TRUE(digest);
  EXPECT_EQ(MembersIn(*digest), 0U);
}

TEST(Digest, HidesNoAccessThatTheStageForbids) {
  const auto access = [](llvm::StringRef model, const char* storage, const char* body) {
    const char* mode = model == "TaskEXT" ? "OpExecutionMode %main LocalSize 1 1 1" : "";
    return llvm::cantFail(spirv::Assemble(formatv(R"(; Version: 1.5
      OpCapability RayTracingKHR
      OpCapability MeshShadingEXT
      OpExtension "SPV_KHR_ray_tracing"
      OpExtension "SPV_EXT_mesh_shader"
      OpMemoryModel Logical GLSL450
      OpEntryPoint {0} %main "main" %variable
      {3}
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      %0u = OpConstant %uint 0
      %record = OpTypeStruct %uint
      %null = OpConstantNull %record
      %to_record = OpTypePointer {1} %record
      %to_uint = OpTypePointer {1} %uint
      %variable = OpVariable %to_record {1}
      %Main = OpTypeFunction %void
      %main = OpFunction %void None %Main
      %entry = OpLabel
      %p = OpAccessChain %to_uint %variable %0u
      {2}
      OpReturn
      OpFunctionEnd
    )",
                                                  model, storage, body, mode)
                                              .str()));
  };
  constexpr const char* kRead = "%x = OpLoad %uint %p";
  EXPECT_TRUE(ValidDigest(access("ClosestHitKHR", "HitAttributeKHR", kRead)));
  EXPECT_TRUE(ValidDigest(access("IntersectionKHR", "HitAttributeKHR", "OpStore %variable %null")));
  EXPECT_TRUE(ValidDigest(access("IntersectionKHR", "HitAttributeKHR", "OpStore %p %0u")));
  EXPECT_TRUE(ValidDigest(access("TaskEXT", "TaskPayloadWorkgroupEXT", kRead)));
  for (const Words& wrong : {access("ClosestHitKHR", "HitAttributeKHR", "OpStore %p %0u"),
                             access("ClosestHitKHR", "HitAttributeKHR", "OpStore %variable %null"),
                             access("MissKHR", "HitAttributeKHR", kRead),
                             access("MissKHR", "TaskPayloadWorkgroupEXT", kRead)}) {
    EXPECT_FALSE(IsValid(wrong, BlockLayout::kRelaxed));
    EXPECT_FALSE(ValidDigest(wrong));
  }
}

TEST(Digest, HollowsOutAStructThatManyBuffersShare) {
  Parts parts = {.annotations = "OpDecorate %wide Block\n", .globals = "%wide = OpTypeStruct"};
  for (unsigned i = 0; i < 1000; ++i) {
    parts.globals += i % 2 == 0 ? " %uint" : " %float";
    parts.annotations += formatv("OpMemberDecorate %wide {0} Offset {1}\n", i, 4 * i);
  }
  parts.globals += "\n%to_wide = OpTypePointer Uniform %wide\n";
  for (unsigned i = 0; i < 100; ++i) {
    parts.AddBuffer(formatv("%b{0}", i), "%to_wide");
    parts.body += formatv("%p{0} = OpAccessChain %to_uint %b{0} %2u\n", i);
  }
  const std::optional<spirv::Module> digest = ValidDigest(parts.Assemble());
  ASSERT_TRUE(digest);
  EXPECT_EQ(MembersIn(*digest), 2U);
}

// The entry point calls %f1, which calls %f2, and so on.
Words Chain(unsigned length, const std::string& last_body) {
  Parts parts = {.globals = "%F = OpTypeFunction %uint %uint\n",
                 .body = "%r0 = OpFunctionCall %uint %f1 %1u\n"};
  for (unsigned i = 1; i <= length; ++i) {
    parts.functions += formatv(
        "%f{0} = OpFunction %uint None %F\n%x{0} = OpFunctionParameter %uint\n%l{0} = OpLabel\n"
        "{1}\nOpReturnValue %x{0}\nOpFunctionEnd\n",
        i, i < length ? formatv("%r{0} = OpFunctionCall %uint %f{1} %x{0}", i, i + 1) : last_body);
  }
  return parts.Assemble();
}

TEST(Digest, LeavesAllCallsToTheEntryPoint) {
  const std::optional<spirv::Module> digest = ValidDigest(Chain(100, ""));
  ASSERT_TRUE(digest);
  const auto is = [](Op opcode) { return [=](const auto& it) { return it.opcode == opcode; }; };
  const auto code = llvm::reverse((*digest)[Section::kFunctions]);
  const auto entry_point = llvm::find_if(code, is(Op::OpFunction));
  EXPECT_EQ(std::count_if(code.begin(), entry_point, is(Op::OpFunctionCall)), 100);
  EXPECT_EQ(llvm::count_if(code, is(Op::OpFunctionCall)), 100);
}

TEST(Digest, HidesNothingAtTheEndOfAChainOfCalls) {
  EXPECT_FALSE(ValidDigest(Chain(5, "%again = OpFunctionCall %uint %f2 %1u")));
  EXPECT_FALSE(ValidDigest(Chain(5, "%again = OpFunctionCall %void %main")));
  EXPECT_FALSE(ValidDigest(Chain(5, "OpKill\n%after = OpLabel"))) << "it is no pixel shader";
}

// Right as far as their types go.
TEST(Digest, HidesNoRuleThatLooksBeyondTypes) {
  const auto expect_only_first_valid = [](const auto& make, const char* right, const char* wrong) {
    EXPECT_TRUE(ValidDigest(make(right))) << right;
    EXPECT_FALSE(IsValid(make(wrong), BlockLayout::kRelaxed)) << wrong;
    EXPECT_FALSE(ValidDigest(make(wrong))) << wrong;
  };
  const auto on_buffer = [](const char* body) {
    return [=](const std::string& block) {
      Parts parts = {.annotations =
                         "OpDecorate %words ArrayStride 16\n"
                         "OpMemberDecorate %block 0 Offset 0\nOpDecorate %block " +
                         block + "\n",
                     .globals =
                         "%words = OpTypeRuntimeArray %uint\n%block = OpTypeStruct %words\n"
                         "%to_block = OpTypePointer Uniform %block\n",
                     .body = std::string("%p = OpAccessChain %to_uint %buffer %0u %1u\n") + body};
      parts.AddBuffer("%buffer", "%to_block");
      return parts.Assemble();
    };
  };
  for (const char* body : {"%length = OpArrayLength %uint %buffer 0\n", "OpStore %p %1u\n",
                           "OpStore %p %1u Volatile\n"}) {
    expect_only_first_valid(on_buffer(body), "BufferBlock", "Block");
  }
  expect_only_first_valid(
      [](const std::string& operand) {
        return Parts{
            .preamble =
                "OpExtension \"SPV_KHR_non_semantic_info\"\n"
                "%notes = OpExtInstImport \"NonSemantic.Notes\"\n",
            .body = "%note = OpExtInst %uint %notes 1\n%sum = OpIAdd %uint %1u " + operand + "\n"}
            .Assemble();
      },
      "%2u", "%note");
  expect_only_first_valid(
      [](const std::string& decoration) {
        return Parts{
            .preamble = "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"\n",
            .annotations =
                "OpExecutionModeId %main FPFastMathDefault %float %0u\n"
                "OpDecorate %sum " +
                decoration + "\n",
            .globals = "%1f = OpConstant %float 1\n",
            .body = "%sum = OpFAdd %float %1f %1f\n"}
            .Assemble("1.3");
      },
      "RelaxedPrecision", "NoContraction");
}

// Each is wrong only in a function, by way of an instruction that weft's own rules would pass.
TEST(Digest, HidesNoRuleThatReachesIntoFunctions) {
  const Parts wrong[] = {
      {.preamble = "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"\n",
       .annotations = "OpExecutionModeId %main FPFastMathDefault %float %0u\n"
                      "OpDecorate %1f NoContraction\n",
       .globals = "%1f = OpConstant %float 1\n%pair = OpTypeVector %float 2\n"
                  "%ones = OpConstantComposite %pair %1f %1f\n",
       .body = "%sum = OpFAdd %pair %ones %ones\n"},
      {.preamble = "OpCapability UntypedPointersKHR\nOpExtension \"SPV_KHR_untyped_pointers\"\n",
       .annotations = "OpDecorate %tight ArrayStride 4\nOpMemberDecorate %data 0 Offset 0\n"
                      "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
                      "OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0\n",
       .globals = "%tight = OpTypeArray %float %2u\n%data = OpTypeStruct %tight\n"
                  "%block = OpTypeStruct %uint\n%untyped = OpTypeUntypedPointerKHR Uniform\n"
                  "%buffer = OpUntypedVariableKHR %untyped Uniform %block\n",
       .body = "%whole = OpLoad %data %buffer\n"},
      {.preamble = "OpCapability PhysicalStorageBufferAddresses\nOpCapability Int64\n"
                   "OpExtension \"SPV_KHR_physical_storage_buffer\"\n",
       .addressing = "PhysicalStorageBuffer64",
       .annotations = "OpMemberDecorate %inner 0 Offset 0\nOpMemberDecorate %inner 0 RowMajor\n"
                      "OpMemberDecorate %inner 0 MatrixStride 8\nOpDecorate %two ArrayStride 40\n"
                      "OpMemberDecorate %outer 0 Offset 0\n",
       .globals = "%column = OpTypeVector %float 4\n%matrix = OpTypeMatrix %column 2\n"
                  "%inner = OpTypeStruct %matrix\n%two = OpTypeArray %inner %2u\n"
                  "%outer = OpTypeStruct %two\n%long = OpTypeInt 64 0\n%far = OpConstant %long 64\n"
                  "%to_outer = OpTypePointer PhysicalStorageBuffer %outer\n"
                  "%to_two = OpTypePointer PhysicalStorageBuffer %two\n",
       .body = "%root = OpConvertUToPtr %to_outer %far\n%p = OpAccessChain %to_two %root %0u\n"},
  };
  for (Parts parts : wrong) {
    SCOPED_TRACE(parts.preamble);
    EXPECT_FALSE(IsValid(parts.Assemble("1.3"), BlockLayout::kRelaxed));
    EXPECT_FALSE(ValidDigest(parts.Assemble("1.3")));
    parts.body.clear();
    EXPECT_TRUE(IsValid(parts.Assemble("1.3"), BlockLayout::kRelaxed));
  }
}

TEST(Digest, JoinsNoSourceToAContinuationThatStandsApart) {
  const auto with_between = [](const std::string& between) {
    return Parts{.preamble =
                     "OpExtension \"SPV_KHR_non_semantic_info\"\n"
                     "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n",
                 .annotations = "%text = OpString \"text\"\n",
                 .globals = "%source = OpExtInst %void %debug DebugSource %text %text\n" + between +
                            "%more = OpExtInst %void %debug DebugSourceContinued %text\n"}
        .Assemble();
  };
  EXPECT_TRUE(ValidDigest(with_between("")));
  EXPECT_TRUE(
      ValidDigest(with_between("%a = OpExtInst %void %debug DebugSourceContinued %text\n")));
  for (const char* between :
       {"%unused = OpConstant %uint 9\n",
        "%type = OpExtInst %void %debug DebugTypeBasic %text %1u %1u %0u\n"}) {
    EXPECT_FALSE(Digest(with_between(between), BlockLayout::kRelaxed));
  }
}

TEST(Digest, IsNotMadeWithAnEntryPointOfAnotherKind) {
  const Words words = llvm::cantFail(spirv::Assemble(R"(
    OpCapability Shader
    OpCapability SpecConditionalINTEL
    OpExtension "SPV_INTEL_function_variants"
    OpMemoryModel Logical GLSL450
    OpConditionalEntryPointINTEL %yes Vertex %main "main"
    %bool = OpTypeBool
    %yes = OpSpecConstantTrue %bool
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %main = OpFunction %void None %Main
    %entry = OpLabel
    OpReturn
    OpFunctionEnd
  )"));
  EXPECT_FALSE(Digest(words, BlockLayout::kRelaxed));
}

// Writes a block whose offsets and strides are near what some rule or other would give.
class RandomBlock {
 public:
  explicit RandomBlock(unsigned seed) : random_(seed) {}

  Words Write() {
    parts_.globals = R"(
      %double = OpTypeFloat 64
      %f2 = OpTypeVector %float 2
      %f3 = OpTypeVector %float 3
      %f4 = OpTypeVector %float 4
      %d2 = OpTypeVector %double 2
      %d3 = OpTypeVector %double 3
      %m23 = OpTypeMatrix %f2 3
      %m32 = OpTypeMatrix %f3 2
    )";
    const std::string block = Struct(2, /*may_be_endless=*/Below(4) == 0).name;
    parts_.annotations +=
        formatv("OpDecorate {0} {1}\n", block, Below(2) == 0 ? "Block" : "BufferBlock");
    parts_.globals += formatv("%to_block = OpTypePointer Uniform {0}\n", block);
    parts_.AddBuffer("%buffer", "%to_block");
    return parts_.Assemble();
  }

 private:
  struct Type {
    std::string name;
    unsigned size;
    unsigned matrix_stride = 0;
  };

  unsigned Below(size_t count) { return random_() % count; }
  std::string New() { return "%t" + std::to_string(count_++); }
  unsigned Near(unsigned bytes) {
    if (bytes >= 4 && Below(16) == 0) return bytes - 4;
    return llvm::alignTo(bytes, 4U << Below(4)) + (Below(8) == 0 ? 4 : 0);
  }

  Type Any(int depth) {
    const Type simple[] = {{"%float", 4}, {"%double", 8}, {"%f2", 8}, {"%f3", 12},
                           {"%f4", 16},   {"%d2", 16},    {"%d3", 24}};
    const unsigned kind = Below(depth > 0 ? 12 : 8);
    if (kind < std::size(simple)) return simple[kind];
    if (kind >= 10) return Struct(depth - 1, /*may_be_endless=*/false);
    if (kind >= 8) return Array(depth - 1, 1 + Below(3));
    const unsigned stride = Near(8 + 4 * Below(2));
    return {Below(2) == 0 ? "%m23" : "%m32", stride * (2 + Below(2)), stride};
  }

  Type Array(int depth, unsigned count) {
    const Type element = Any(depth);
    const unsigned stride = Near(element.size);
    const std::string name = New();
    parts_.annotations += formatv("OpDecorate {0} ArrayStride {1}\n", name, stride);
    parts_.globals += count == 0
                          ? formatv("{0} = OpTypeRuntimeArray {1}\n", name, element.name).str()
                          : formatv("{0} = OpTypeArray {1} %{2}u\n", name, element.name, count);
    return {name, count == 0 ? 0 : (count - 1) * stride + element.size, element.matrix_stride};
  }

  Type Struct(int depth, bool may_be_endless) {
    Type whole = {New(), 0};
    std::string members;
    for (unsigned i = 0, count = 1 + Below(3); i < count; ++i) {
      const Type member = may_be_endless && i + 1 == count ? Array(depth - 1, 0) : Any(depth);
      const std::string decorate = formatv("OpMemberDecorate {0} {1}", whole.name, i);
      const unsigned offset = Below(32) == 0 ? 16 * Below(8) : Near(whole.size);
      parts_.annotations += formatv("{0} Offset {1}\n", decorate, offset);
      if (member.matrix_stride != 0) {
        parts_.annotations += formatv("{0} MatrixStride {1}\n{0} {2}\n", decorate,
                                      member.matrix_stride, Below(2) ? "RowMajor" : "ColMajor");
      }
      whole.size = offset + member.size;
      members += " " + member.name;
    }
    parts_.globals += whole.name + " = OpTypeStruct" + members + "\n";
    return whole;
  }

  std::mt19937 random_;
  Parts parts_;
  unsigned count_ = 0;
};

TEST(Digest, HasTheValidatorsVerdictOnLayouts) {
  const char* more = std::getenv("WEFT_RANDOM_MODULES");
  const unsigned blocks = more != nullptr ? std::stoi(more) : 2000;
  for (const BlockLayout layout :
       {BlockLayout::kStandard, BlockLayout::kRelaxed, BlockLayout::kScalar}) {
    unsigned valid = 0;
    unsigned hollow = 0;
    for (unsigned seed = 0; seed < blocks; ++seed) {
      const Words words = RandomBlock(seed).Write();
      const std::optional<spirv::Module> digest = ValidDigest(words, layout);
      ASSERT_EQ(digest.has_value(), IsValid(words, layout)) << spirv::Disassemble(words);
      valid += digest.has_value();
      hollow += digest && MembersIn(*digest) <= 2;
    }
    EXPECT_GT(valid, blocks / 8);
    EXPECT_LT(valid, blocks * 7 / 8);
    EXPECT_GT(hollow, valid * 9 / 10);
  }
}

}  // namespace
}  // namespace weft::validate
