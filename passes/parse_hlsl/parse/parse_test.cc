#include "passes/parse_hlsl/parse/parse.h"

#include <memory>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/constants/evaluator.h"

namespace weft::hlsl {
namespace {

using Texts = std::vector<std::string>;

class ParseTest : public testing::Test {
 protected:
  ParseTest() { unit_.triple = llvm::Triple("spirv-unknown-vulkan1.1"); }

  void Check(const std::string& source) {
    unit_.files = {{"a.hlsl", source}};
    program_ = ParseAndCheck(unit_);
  }

  template <typename T>
  const T& Global(llvm::StringRef name) {
    return *program_->global_scope->symbols.Find(program_->names.Get(name)).front()->As<T>();
  }

  std::string Text(SourceRange range) { return program_->sources.Measure(range).text.str(); }

  template <typename Nodes>
  Texts TextsOf(const Nodes& nodes) {
    Texts texts;
    for (const auto* node : nodes) texts.push_back(Text(node->range));
    return texts;
  }

  Unit unit_;
  std::unique_ptr<Program> program_;
};

TEST_F(ParseTest, ChecksWithoutMakingIr) {
  Check(R"(
    template <int N> struct Row { float cells[N * 2]; };
    static const int3 kSizes = int3(1, 2, max(3, countbits(0xF0u)));
    Row<kSizes.z> row;
    float Last() { return row.cells[7]; })");
  EXPECT_TRUE(unit_.diagnostics.empty());
  EXPECT_EQ(unit_.ir, nullptr);
  EXPECT_EQ(Global<Variable>("row").type->record->fields[0].type->ToString(), "float[8]");
  EXPECT_EQ(Global<Function>("Last").body->value->type->ToString(), "float");
}

TEST_F(ParseTest, KeepsWhatFollowsAnError) {
  Check("void Bad() { missing = 1; }\nint Good() { return 2; }");
  ASSERT_EQ(unit_.diagnostics.size(), 1);
  EXPECT_EQ(Text(Global<Function>("Good").body->range), "return 2;");
}

TEST_F(ParseTest, EvaluatesConstantsAndRefusesTheRest) {
  Check(R"(
    struct Bits { uint low : 3; int high : 5; };
    static const Bits kBits = {9, -2};
    static const float2x2 kTurn = {0, 1, -1, 0};
    static const int kFields = kBits.low * 10 + kBits.high;
    static const int kProduct = mul(kTurn, kTurn)._22 + mul(float2(1, 2), kTurn)[0];
    static const int kSkipped = false ? (int)sqrt(-1.0) : 7 / 0;
    static const int kNotFinite = (int)sqrt(-1.0) + 1;
    static const int kOfLanes = WaveActiveSum(1);
    static const int kOfMemory = vk::RawBufferLoad<int>(16);)");
  ASSERT_FALSE(unit_.HasErrors());
  Evaluator evaluator(*program_);
  const auto value = [&](llvm::StringRef name) -> std::optional<int64_t> {
    const llvm::Constant* constant = evaluator.InitialValue(Global<Variable>(name));
    if (constant == nullptr) return std::nullopt;
    return llvm::cast<llvm::ConstantInt>(constant)->getSExtValue();
  };
  EXPECT_EQ(value("kFields"), 8);
  EXPECT_EQ(value("kProduct"), -3);
  EXPECT_EQ(value("kSkipped"), -1);
  EXPECT_EQ(value("kNotFinite"), std::nullopt);
  EXPECT_EQ(value("kOfLanes"), std::nullopt);
  EXPECT_EQ(value("kOfMemory"), std::nullopt);
}

TEST_F(ParseTest, TokensHaveRanges) {
  unit_.files = {{"a.hlsl", "name>>=a>>1.5f.xx \"te\\\nxt\""}};
  program_ =
      std::make_unique<Program>(unit_, std::make_shared<SourceText>(unit_, nullptr), nullptr);
  Texts texts;
  for (const Token& token : program_->sources.Tokenize(program_->names)) {
    if (token.kind != Tok::kEnd) texts.push_back(Text(token.range()));
  }
  EXPECT_EQ(texts, (Texts{"name", ">>=", "a", ">", ">", "1.5f", ".", "xx", "\"te\\\nxt\""}));
}

TEST_F(ParseTest, ExpressionsHaveRanges) {
  Check("float F(float2 v, int i) { return -(i + 1) * dot(v, float2(1, 2.0)) + v.yx[i++]; }");
  const Expr& sum = *Global<Function>("F").body->value;
  EXPECT_EQ(TextsOf(sum.operands), (Texts{"-(i + 1) * dot(v, float2(1, 2.0))", "v.yx[i++]"}));
  EXPECT_EQ(TextsOf(sum.operands[1]->operands), (Texts{"v.yx", "i++"}));
  const Expr& product = *sum.operands[0];
  EXPECT_EQ(TextsOf(product.operands), (Texts{"-(i + 1)", "dot(v, float2(1, 2.0))"}));
  EXPECT_TRUE(product.operands[0]->Is(Expr::Kind::kConvert));
  EXPECT_EQ(TextsOf(product.operands[1]->operands[1]->operands), (Texts{"1", "2.0"}));
}

TEST_F(ParseTest, StatementsHaveRanges) {
  Check("void F(int n) { int a = 1; [loop] while (n) --n; if (a) { a = 2; n = 3; } else return; }");
  const llvm::ArrayRef<Stmt*> body = Global<Function>("F").body->children;
  EXPECT_EQ(TextsOf(body),
            (Texts{"int a = 1", "while (n) --n;", "if (a) { a = 2; n = 3; } else return;"}));
  EXPECT_EQ(Text(body[2]->body->range), "{ a = 2; n = 3; }");
  EXPECT_EQ(Text(body[2]->otherwise->range), "return;");
}

TEST_F(ParseTest, DeclarationsHaveRanges) {
  Check(R"(
    namespace N { }
    typedef float2 Pair[2];
    enum Side { kLeft = 4 };
    struct S { uint a : 3; int Get() { return a; } };
    template <class T> T Same(T x) { return x; }
    static const int kOne = 1;
    void F(inout S s : A, int n = 2);
    void F(inout S s : A, int n) {})");
  ASSERT_TRUE(unit_.diagnostics.empty());
  EXPECT_EQ(Text(Global<Namespace>("N").range), "namespace N { }");
  EXPECT_EQ(Text(Global<TypeSymbol>("Pair").range), "typedef float2 Pair[2]");
  EXPECT_EQ(Text(Global<Variable>("kLeft").range), "kLeft = 4");
  EXPECT_EQ(Text(Global<Template>("Same").range), "template <class T> T Same(T x) { return x; }");
  EXPECT_EQ(Text(Global<Variable>("kOne").range), "static const int kOne = 1");
  EXPECT_EQ(Text(Global<Function>("F").range), "void F(inout S s : A, int n) {}");
  EXPECT_EQ(TextsOf(Global<Function>("F").parameters), (Texts{"inout S s : A", "int n"}));
  const UserRecord& record = *AsUserRecord(Global<TypeSymbol>("S").type);
  EXPECT_EQ(Text(record.range), "struct S { uint a : 3; int Get() { return a; } }");
  EXPECT_EQ(Text(record.fields[0].declaration->range), "uint a : 3");
  EXPECT_EQ(TextsOf(record.members->symbols.Find(program_->names.Get("Get"))),
            Texts{"int Get() { return a; }"});
}

TEST_F(ParseTest, RangesInMacrosAreWhatTheUserWrote) {
  Check("#define TWICE(x) (x) * 2\nint F(int a) { return a + TWICE(a - 10); }");
  const Expr& sum = *Global<Function>("F").body->value;
  EXPECT_EQ(Text(sum.range), "a + TWICE(a - 10)");
  const Expr& product = *sum.operands[1];
  EXPECT_EQ(Text(product.range), "TWICE(a - 10)");
  EXPECT_EQ(TextsOf(product.operands[0]->operands), (Texts{"a", "10"}));
  EXPECT_EQ(program_->sources.Measure(sum.range).file, "a.hlsl");
  EXPECT_EQ(program_->sources.Measure(sum.range).offset, 47);
}

}  // namespace
}  // namespace weft::hlsl
