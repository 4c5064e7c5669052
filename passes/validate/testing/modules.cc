#include "passes/validate/testing/modules.h"

#include <random>

#include "llvm/Support/FormatVariadic.h"
#include "pipeline/spirv/text.h"

namespace weft::validate {
namespace {

using llvm::formatv;

constexpr char kDeclarations[] = R"(
; Version: 1.4
OpCapability Shader
OpCapability StorageBuffer16BitAccess
OpCapability GroupNonUniformArithmetic
OpCapability ShaderNonUniform
OpExtension "SPV_EXT_descriptor_indexing"
OpExtension "SPV_KHR_maximal_reconvergence"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %place %data %image %sampler %scene %lights %own
OpExecutionMode %main OriginUpperLeft
OpExecutionMode %main MaximallyReconvergesKHR
%file = OpString "a.hlsl"
OpName %main "main"
OpMemberName %Data 0 "count"
OpMemberName %Data 1 "small"
OpName %data "data"
OpName %twice "twice"
OpDecorate %place BuiltIn FragCoord
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpMemberDecorate %Data 1 Offset 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
OpDecorate %image DescriptorSet 0
OpDecorate %image Binding 1
OpDecorate %sampler DescriptorSet 0
OpDecorate %sampler Binding 2
OpDecorate %scene DescriptorSet 0
OpDecorate %scene Binding 3
OpDecorate %lights DescriptorSet 0
OpDecorate %lights Binding 4
OpMemberDecorate %Light 0 Offset 0
OpMemberDecorate %Light 1 Offset 4
OpMemberDecorate %Light 1 RelaxedPrecision
OpMemberDecorate %Light 2 Offset 16
OpDecorate %Light3 ArrayStride 32
OpDecorate %Scene Block
OpMemberDecorate %Scene 0 Offset 0
OpMemberDecorate %Scene 0 MatrixStride 16
OpMemberDecorate %Scene 0 RowMajor
OpMemberDecorate %Scene 1 Offset 48
OpMemberDecorate %Scene 2 Offset 32
OpDecorate %Lights ArrayStride 24
OpDecorate %List Block
OpMemberDecorate %List 0 Offset 0
OpMemberDecorate %List 0 NonWritable
OpMemberDecorate %List 1 Offset 16
{0}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%half = OpTypeFloat 16
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%float2 = OpTypeVector %float 2
%float4 = OpTypeVector %float 4
%Data = OpTypeStruct %uint %half
%Image = OpTypeImage %float 2D 0 0 0 1 Unknown
%Sampler = OpTypeSampler
%Both = OpTypeSampledImage %Image
%to_Data = OpTypePointer StorageBuffer %Data
%to_uint = OpTypePointer StorageBuffer %uint
%to_half = OpTypePointer StorageBuffer %half
%to_local = OpTypePointer Function %uint
%to_input = OpTypePointer Input %float4
%to_Image = OpTypePointer UniformConstant %Image
%to_Sampler = OpTypePointer UniformConstant %Sampler
%Main = OpTypeFunction %void
%Twice = OpTypeFunction %uint %uint
%0u = OpConstant %uint 0
%1u = OpConstant %uint 1
%3u = OpConstant %uint 3
%1f = OpConstant %float 1
%2u = OpConstant %uint 2
%1i = OpConstant %int 1
%minus = OpConstant %int -1
%ones = OpConstantComposite %float2 %1f %1f
%Matrix = OpTypeMatrix %float2 3
%Light = OpTypeStruct %uint %float2 %uint
%Light3 = OpTypeArray %Light %3u
%Scene = OpTypeStruct %Matrix %Light3 %float4
%Lights = OpTypeRuntimeArray %Light
%List = OpTypeStruct %float4 %Lights
%Own = OpTypeStruct %uint %float2 %uint
%Own3 = OpTypeArray %Own %3u
%first = OpConstantComposite %Own %1u %ones %3u
%to_Scene = OpTypePointer Uniform %Scene
%to_Light3 = OpTypePointer Uniform %Light3
%to_uniform = OpTypePointer Uniform %uint
%to_List = OpTypePointer StorageBuffer %List
%to_Own3 = OpTypePointer Private %Own3
%to_own = OpTypePointer Private %uint
%Bump = OpTypeFunction %void %to_local
%scene = OpVariable %to_Scene Uniform
%lights = OpVariable %to_List StorageBuffer
%own = OpVariable %to_Own3 Private
%data = OpVariable %to_Data StorageBuffer
%place = OpVariable %to_input Input
%image = OpVariable %to_Image UniformConstant
%sampler = OpVariable %to_Sampler UniformConstant
%twice = OpFunction %uint None %Twice
%x = OpFunctionParameter %uint
%only = OpLabel
%sum = OpIAdd %uint %x %x
OpReturnValue %sum
OpFunctionEnd
%bump = OpFunction %void None %Bump
%counter = OpFunctionParameter %to_local
%start = OpLabel
%field = OpAccessChain %to_own %own %1i %0u
%old = OpLoad %uint %field
%new = OpFunctionCall %uint %twice %old
OpStore %counter %new
OpReturn
OpFunctionEnd
%main = OpFunction %void None %Main
%entry = OpLabel
%local = OpVariable %to_local Function
)";

// Each takes the number {0}, and gives the number {1}; it names its other results after that.
constexpr const char* kStatements[] = {
    "{1} = OpIAdd %uint {0} %1u",
    "OpLine %file 1 1\n{1} = OpIMul %uint {0} {0}",
    "{1} = OpExtInst %uint %glsl UMax {0} %3u",
    "{1}f = OpBitcast %float {0}\n{1}e = OpExtInst %float %glsl Exp {1}f\n"
    "{1}m = OpExtInst %float %glsl FMix {1}e {1}f %1f\n{1} = OpConvertFToU %uint {1}m",
    "{1} = OpFunctionCall %uint %twice {0}",
    "OpStore %local {0}\n{1} = OpLoad %uint %local",
    "{1}v = OpFunctionCall %void %bump %local\n{1} = OpUDiv %uint {0} %3u",
    "{1}p = OpAccessChain %to_uniform %scene %1u {0} %2u\n{1} = OpLoad %uint {1}p",
    "{1}p = OpAccessChain %to_uniform %scene %1u %1i %0u\n{1} = OpLoad %uint {1}p Volatile",
    "{1}p = OpAccessChain %to_uint %lights %1u {0} %0u\nOpStore {1}p {0}\n"
    "{1}n = OpArrayLength %uint %lights 1\n{1} = OpAtomicUMax %uint {1}p %1u %0u {1}n",
    "{1}p = OpAccessChain %to_Light3 %scene %1u\n{1}l = OpLoad %Light3 {1}p\n"
    "{1}o = OpCopyLogical %Own3 {1}l\n{1}w = OpCompositeInsert %Own3 %first {1}o 1\n"
    "OpStore %own {1}w\n{1} = OpCompositeExtract %uint {1}w 2 0",
    "{1}f = OpConvertUToF %float {0}\n{1}v = OpCompositeConstruct %float4 {1}f %ones %1f\n"
    "{1}s = OpVectorTimesScalar %float4 {1}v {1}f\n{1}n = OpFSub %float4 {1}s {1}v\n"
    "{1}d = OpDot %float {1}n {1}v\n{1}b = OpFOrdLessThan %bool {1}d %1f\n"
    "{1}c = OpLogicalNot %bool {1}b\n{1} = OpSelect %uint {1}c {0} %1u",
    "{1}i = OpShiftLeftLogical %int %minus {0}\n{1}u = OpBitcast %uint {1}i\n"
    "{1}o = OpCompositeConstruct %Own {1}u %ones {0}\n{1} = OpCompositeExtract %uint {1}o 2",
    "{1} = OpGroupNonUniformIAdd %uint %3u Reduce {0}",
    "{1}p = OpAccessChain %to_uint %data %0u\n{1} = OpAtomicIAdd %uint {1}p %1u %0u {0}",
    "{1}p = OpAccessChain %to_half %data %1u\n{1}h = OpLoad %half {1}p\nOpStore {1}p {1}h\n"
    "{1}f = OpFConvert %float {1}h\n{1} = OpConvertFToU %uint {1}f",
    "{1}i = OpLoad %Image %image\n{1}s = OpLoad %Sampler %sampler\n{1}c = OpLoad %float4 %place\n"
    "{1}u = OpVectorShuffle %float2 {1}c {1}c 0 1\n{1}b = OpSampledImage %Both {1}i {1}s\n"
    "{1}t = OpImageSampleImplicitLod %float4 {1}b {1}u Bias %1f\n"
    "{1}r = OpCompositeExtract %float {1}t 3\n{1} = OpBitcast %uint {1}r",
};

class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::vector<uint32_t> Write() {
    Sequence(3, {.may_return = true});
    return ModuleWith(text_, annotations_);
  }

 private:
  using Name = std::string;
  struct Exits {
    std::vector<Name> labels;  // `continue` first, if there is a loop
    bool in_loop = false;
    bool may_return = false;
  };

  unsigned Below(size_t count) { return random_() % count; }
  Name New() { return "%n" + std::to_string(count_++) + "_"; }
  void Line(const std::string& text) { text_ += text + "\n"; }
  void Start(const Name& label) { Line((block_ = label) + " = OpLabel"); }

  Name Condition() {
    const Name condition = New();
    Line(formatv("{0} = OpULessThan %bool {1} %3u", condition, value_));
    return condition;
  }

  void Sequence(int depth, const Exits& exits) {
    for (unsigned left = 1 + Below(2); left > 0; --left) {
      Statement();
      if (depth == 0) continue;
      const unsigned kind = Below(6);
      if (kind == 0) If(depth - 1, exits);
      if (kind == 1) Loop(depth - 1, exits);
      if (kind == 2) Switch(depth - 1, exits);
      if (kind == 3) Leave(exits);
      if (kind == 4) LoopOfOneBlock();
    }
  }

  void Statement() {
    const Name result = New();
    Line(formatv(false, kStatements[Below(std::size(kStatements))], value_, result));
    if (Below(3) == 0)
      annotations_ +=
          "OpDecorate " + result + (Below(2) == 0 ? " RelaxedPrecision\n" : " NonUniform\n");
    value_ = result;
  }

  void Leave(const Exits& exits) {
    if (exits.labels.empty() && !exits.may_return) return;
    const Name condition = Condition(), next = New();
    if (!exits.labels.empty() && (!exits.may_return || Below(3) != 0)) {
      Line(formatv("OpBranchConditional {0} {1} {2}", condition,
                   exits.labels[Below(exits.labels.size())], next));
    } else {
      const Name last = New();
      Line(formatv("OpSelectionMerge {0} None\nOpBranchConditional {1} {2} {0}", next, condition,
                   last));
      Start(last);
      Line(Below(2) == 0 ? "OpReturn" : "OpKill");
    }
    Start(next);
  }

  void If(int depth, const Exits& exits) {
    const Name before = value_, condition = Condition(), merge = New(), sides[] = {New(), New()};
    Line(formatv("OpSelectionMerge {0} None\nOpBranchConditional {1} {2} {3}", merge, condition,
                 sides[0], sides[1]));
    std::string incoming;
    for (const Name& side : sides) {
      value_ = before;
      Start(side);
      Sequence(depth, exits);
      Line("OpBranch " + merge);
      incoming += " " + value_ + " " + block_;
    }
    Start(merge);
    Line((value_ = New()) + " = OpPhi %uint" + incoming);
  }

  void Loop(int depth, const Exits& exits) {
    const Name header = New(), body = New(), step = New(), latch = New(), merge = New();
    const Name phi = New(), next = New(), from = block_;
    Line("OpBranch " + header);
    Start(header);
    Line(formatv("{0} = OpPhi %uint {1} {2} {3} {4}", phi, value_, from, next, latch));
    value_ = phi;
    const Name condition = Condition();
    Line(formatv("OpLoopMerge {0} {1} Unroll", merge, step));
    Line(Below(2) == 0 ? "OpBranch " + body
                       : formatv("OpBranchConditional {0} {1} {2}", condition, body, merge).str());
    Start(body);
    Sequence(depth, {{step, merge}, true, exits.may_return});
    Line("OpBranch " + step);
    Start(step);
    value_ = phi;
    Sequence(Below(depth + 1), {});
    Line("OpBranch " + latch);
    Start(latch);
    Line(formatv("{0} = OpIAdd %uint {1} %1u", next, value_));
    Line(Below(2) == 0
             ? "OpBranch " + header
             : formatv("OpBranchConditional {0} {1} {2}", condition, header, merge).str());
    Start(merge);
    value_ = phi;
  }

  void LoopOfOneBlock() {
    const Name header = New(), merge = New();
    Line("OpBranch " + header);
    Start(header);
    Statement();
    Line(formatv("OpLoopMerge {0} {1} None\nOpBranchConditional {2} {1} {0}", merge, header,
                 Condition()));
    Start(merge);
  }

  void Switch(int depth, const Exits& exits) {
    const Name before = value_, labels[] = {New(), New(), New(), New()}, &merge = labels[3];
    const unsigned otherwise = Below(4);
    Line(formatv("OpSelectionMerge {0} None\nOpSwitch {1} {2}", merge, before, labels[otherwise]));
    for (unsigned i = 0; i < 6; ++i) {
      if (i / 2 != otherwise) Line(formatv("{0} {1}", i, labels[i / 2]));
    }
    Exits inner = exits;
    inner.labels.resize(exits.in_loop ? 2 : 0);
    inner.labels.push_back(merge);
    for (unsigned i = 0; i < 3; ++i) {
      Start(labels[i]);
      Sequence(depth, inner);
      Line("OpBranch " + (Below(2) == 0 ? merge : labels[i + 1]));
      value_ = before;
    }
    Start(merge);
  }

  std::mt19937 random_;
  std::string text_, annotations_;
  Name value_ = "%0u", block_ = "%entry";
  unsigned count_ = 0;
};

}  // namespace

std::vector<uint32_t> ModuleWith(const std::string& body, const std::string& annotations) {
  const std::string text = formatv(kDeclarations, annotations).str() + body;
  return llvm::cantFail(spirv::Assemble(text + "OpReturn\nOpFunctionEnd\n"));
}

std::vector<uint32_t> RandomModule(unsigned seed) { return Writer(seed).Write(); }

}  // namespace weft::validate
