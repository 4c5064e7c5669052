#include "pipeline/layout/layout.h"

#include <vector>

#include "gtest/gtest.h"

namespace weft::layout {
namespace {

using Numbers = std::vector<uint64_t>;

// The offsets, and then the size.
Numbers NumbersOf(Rules rules, llvm::ArrayRef<Member> members) {
  const StructLayout layout = OfStruct(rules, members);
  Numbers numbers(layout.offsets.begin(), layout.offsets.end());
  numbers.push_back(layout.extent.size);
  return numbers;
}

// struct { float a; float3 b; float c[2]; float d; }
Numbers Example(LayoutRules flag, Usage usage) {
  const Rules rules = RulesFor(flag, usage);
  const Extent real = OfScalar(32);
  return NumbersOf(rules, {{real}, {OfVector(rules, real, 3)}, {OfArray(rules, real, 2)}, {real}});
}

TEST(LayoutTest, EachFlagHasItsRules) {
  EXPECT_EQ(Example(LayoutRules::kDefault, Usage::kConstantBuffer), (Numbers{0, 4, 16, 48, 64}));
  EXPECT_EQ(Example(LayoutRules::kDefault, Usage::kStorageBuffer), (Numbers{0, 4, 16, 24, 32}));
  EXPECT_EQ(Example(LayoutRules::kGl, Usage::kConstantBuffer), (Numbers{0, 16, 32, 64, 80}));
  EXPECT_EQ(Example(LayoutRules::kGl, Usage::kStorageBuffer), (Numbers{0, 16, 28, 36, 48}));
  EXPECT_EQ(Example(LayoutRules::kDx, Usage::kTextureBuffer), (Numbers{0, 4, 16, 36, 40}));
  EXPECT_EQ(Example(LayoutRules::kDx, Usage::kStorageBuffer), (Numbers{0, 4, 16, 24, 28}));
  EXPECT_EQ(Example(LayoutRules::kScalar, Usage::kConstantBuffer), (Numbers{0, 4, 16, 24, 28}));
}

TEST(LayoutTest, ARelaxedVectorStaysWithinItsRegister) {
  const Rules rules = RulesFor(LayoutRules::kDefault, Usage::kStorageBuffer);
  const Extent real = OfScalar(32);
  EXPECT_EQ(NumbersOf(rules, {{OfVector(rules, real, 2)}, {OfVector(rules, real, 3)}}),
            (Numbers{0, 16, 32}));
}

TEST(LayoutTest, ARowAcrossRegistersHasAStrideOnlyInDirect3D) {
  const auto row = [](LayoutRules flag) {
    return OfMatrix(RulesFor(flag, Usage::kConstantBuffer), OfScalar(32), 3, 1);
  };
  EXPECT_EQ(row(LayoutRules::kDefault).stride, 0U);
  EXPECT_EQ(row(LayoutRules::kDefault).size, 12U);
  EXPECT_EQ(row(LayoutRules::kDx).stride, 16U);
  EXPECT_EQ(row(LayoutRules::kDx).size, 36U);
}

TEST(LayoutTest, MembersFollowTheOneThatWasPlacedBefore) {
  const Extent word = OfScalar(1);
  EXPECT_EQ(NumbersOf(kPacked, {{word}, {word, 32}, {word}}), (Numbers{0, 32, 36, 40}));
  EXPECT_EQ(NumbersOf(kPacked, {{word}, {word, 32, 0}, {word}}), (Numbers{36, 32, 40, 44}));
}

}  // namespace
}  // namespace weft::layout
