#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/operands.h"
#include "pipeline/spirv/text.h"

namespace weft::spirv {
namespace {

using spv::Op;

Module Parse(llvm::StringRef text) {
  return llvm::cantFail(Decode(llvm::cantFail(Assemble(text))));
}

// The ids among the operands of a module's last instruction.
std::vector<Id> LastIds(llvm::StringRef text) {
  const Module module = Parse(text);
  const Instruction& last = module[Section::kGlobals].back();
  std::vector<Id> ids;
  const size_t explained = ForEachId(last, Definitions(module),
                                     [&](size_t index) { ids.push_back(last.operands[index]); });
  EXPECT_EQ(explained, last.operands.size());
  return ids;
}

TEST(Grammar, FindsByNameAliasAndValue) {
  EXPECT_EQ(FindOpcode("OpDot")->Opcode(), Op::OpDot);
  EXPECT_EQ(FindOpcode("OpSDotKHR"), FindOpcode(Op::OpSDot));
  EXPECT_EQ(FindOpcode(Op::OpNop)->Name(), "OpNop");
  EXPECT_EQ(FindOpcode("OpNothing"), nullptr);
  EXPECT_EQ(FindOpcode(static_cast<Op>(60000)), nullptr);
  EXPECT_EQ(FindExtended(ExtendedSet::kGlsl, "Sqrt")->value, 31U);
  EXPECT_EQ(FindExtended(ExtendedSet::kOpenCl, 61)->Name(), "sqrt");

  const Entry* view = FindEnumerant(OperandKind::kBuiltIn, "ViewIndex");
  EXPECT_EQ(view->Capabilities()[0], spv::Capability::MultiView);
  EXPECT_EQ(view->Extensions()[0].Name(), "SPV_KHR_multiview");
  EXPECT_EQ(view->version, Version(1, 3));
}

TEST(Operands, TellsIdsFromLiterals) {
  using Ids = std::vector<Id>;
  EXPECT_EQ(LastIds("%1 = OpImageSampleExplicitLod %2 %3 %4 Grad|ConstOffset %5 %6 %7"),
            Ids({3, 4, 5, 6, 7}));
  EXPECT_EQ(LastIds("OpStore %1 %2 Aligned|MakePointerAvailable 16 %3"), Ids({1, 2, 3}));
  EXPECT_EQ(LastIds("%1 = OpSpecConstantOp %2 CompositeExtract %3 4 5"), Ids({3}));
  EXPECT_EQ(LastIds("%1 = OpTypeInt 64 0\n%2 = OpUndef %1\nOpSwitch %2 %3 7 %4 8 %5"),
            Ids({2, 3, 4, 5}));
  EXPECT_EQ(LastIds("%1 = OpExtInstImport \"OpenCL.std\"\n%2 = OpExtInst %3 %1 vloadn %4 %5 3"),
            Ids({1, 4, 5}));
}

TEST(Operands, PacksStrings) {
  for (const std::string text : {"", "abc", "abcd", "abcde"}) {
    Instruction instruction;
    AppendString(instruction.operands, text);
    EXPECT_EQ(instruction.operands.size(), text.size() / 4 + 1);
    EXPECT_EQ(StringAt(instruction, 0), text);
  }
}

TEST(Text, GivesTheSameWordsBack) {
  Module module = Parse(R"(; Version: 1.3
    ; Bound: 90
    OpCapability Shader
    %9 = OpString "a \" b"
    %7 = OpTypeFloat 32
    %3 = OpConstant %7 !0x7FC00123
    %4 = OpConstant %7 0.1)");
  EXPECT_EQ(module.version, Version(1, 3));
  EXPECT_EQ(module.bound, 90U);
  const auto round_trips = [&] {
    const std::vector<uint32_t> words = Encode(module);
    return llvm::cantFail(Assemble(Disassemble(words, IdStyle::kNumbers))) == words;
  };
  EXPECT_TRUE(round_trips());
  module[Section::kGlobals].push_back({static_cast<Op>(60000), 7, 12, {1, 2}});
  EXPECT_TRUE(round_trips());
  module[Section::kGlobals].push_back({Op::OpTypeFloat, 0, 13, {}});
  EXPECT_TRUE(round_trips());
}

TEST(Binary, RejectsEveryCutThroughAnInstruction) {
  std::vector<uint32_t> words = llvm::cantFail(Assemble("%1 = OpTypeInt 32 0"));
  while (words.pop_back(), !words.empty()) {
    auto module = Decode(words);
    EXPECT_EQ(static_cast<bool>(module), words.size() == kHeaderWords);
    llvm::consumeError(module.takeError());
  }
}

}  // namespace
}  // namespace weft::spirv
