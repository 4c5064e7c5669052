#include <memory>
#include <optional>
#include <random>
#include <string>

#include "gtest/gtest.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/divergence.h"
#include "pipeline/analysis/verify_flow.h"

namespace weft {
namespace {

class AnalysisTest : public testing::Test {
 protected:
  llvm::Module& Parse(const std::string& body) {
    llvm::SMDiagnostic error;
    module_ = llvm::parseAssemblyString(
        "declare i32 @wave() convergent\ndefine void @f(i1 %c) convergent {\n" + body + "}", error,
        context_);
    EXPECT_TRUE(module_) << error.getMessage().str();
    return *module_;
  }

  llvm::Function& function() { return *module_->getFunction("f"); }
  llvm::Value* Named(llvm::StringRef name) {
    return function().getValueSymbolTable()->lookup(name);
  }

  static std::string Merge(const std::string& block) {
    return "call void @llvm.spv.selection.merge.p0(ptr blockaddress(@f, %" + block + "), i32 0)\n";
  }

 private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};

TEST_F(AnalysisTest, RegionsReachTheUsesOfTheirTokens) {
  Parse(R"(
    entry: %start = call token @llvm.experimental.convergence.entry()
           br label %outer
    outer: %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %start) ]
           br i1 %c, label %spin, label %outer
    spin:  br i1 %c, label %spin, label %serve
    serve: call i32 @wave() [ "convergencectrl"(token %trip) ]
           br label %end
    end:   ret void
  )");
  std::string text;
  llvm::raw_string_ostream out(text);
  ConvergenceRegions(FlowGraph(function())).Print(out);
  EXPECT_EQ(text, "function: %entry %end\n  loop: %outer %serve\n    loop: %spin\n");
}

TEST_F(AnalysisTest, DominatorsAreThoseOfLlvmOnRandomGraphs) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  for (unsigned blocks = 2; blocks < 400; ++blocks) {
    std::string body = "entry: br label %b0\n";
    for (unsigned i = 0; i < blocks; ++i) {
      const unsigned near = (i + 1 + random() % 3) % blocks;
      const unsigned other = random() % 4 == 0 ? random() % blocks : (i + random() % 6) % blocks;
      body += llvm::formatv("b{0}: br i1 %c, label %b{1}, label %b{2}\n", i, near, other);
    }
    Parse(body);
    const FlowGraph graph(function());
    const llvm::DominatorTree tree(function());
    for (const llvm::BasicBlock& block : llvm::drop_begin(function())) {
      const Node node = graph.node(&block);
      ASSERT_EQ(node != kNoNode, tree.isReachableFromEntry(&block));
      if (node == kNoNode) continue;
      ASSERT_EQ(graph.block(graph.immediate_dominator(node)), tree[&block]->getIDom()->getBlock());
    }
  }
}

TEST_F(AnalysisTest, TokensAreMissingOrFromOutside) {
  EXPECT_EQ(VerifyTokens(Parse("entry: call i32 @wave()\n ret void\n")),
            "block %entry of @f has a convergent call without a token");
  EXPECT_EQ(VerifyTokens(Parse(R"(
    entry: %start = call token @llvm.experimental.convergence.entry()
           br label %loop
    loop:  call i32 @wave() [ "convergencectrl"(token %start) ]
           br label %loop
  )")),
            "block %loop of @f has a convergent call whose token comes from outside its loop");
}

TEST_F(AnalysisTest, CycleHasTwoEntries) {
  EXPECT_EQ(VerifyReducible(Parse(R"(
    entry: br i1 %c, label %a, label %b
    a:     br label %b
    b:     br label %a
  )")),
            "block %b of @f is one of several entries to a cycle");
}

TEST_F(AnalysisTest, StructureIsBroken) {
  const std::string fork = "br i1 %c, label %a, label %end\n";
  const std::string rest = "a: br label %end\n end: ret void\n";
  EXPECT_EQ(VerifyStructured(Parse("entry: " + Merge("end") + fork + rest)), std::nullopt);
  EXPECT_EQ(VerifyStructured(Parse("entry: " + fork + rest)),
            "block %entry of @f branches without a merge marker");
  EXPECT_EQ(VerifyStructured(
                Parse("entry: " + Merge("end") + fork + "a: " + Merge("end") +
                      "br i1 %c, label %b, label %end\n b: br label %end\n end: ret void\n")),
            "block %a of @f names %end, which is not its own, as merge");
  EXPECT_EQ(VerifyStructured(Parse("entry: " + Merge("end") + fork + "a: " + Merge("m") +
                                   "br i1 %c, label %b, label %m\n b: br label %end\n"
                                   "m: br label %end\n end: ret void\n")),
            "block %b of @f leaves its construct for %end");
  EXPECT_EQ(VerifyStructured(Parse("entry: br label %a\n a: br label %a\n")),
            "block %a of @f branches back to %a, which heads no loop");
}

TEST_F(AnalysisTest, DivergenceEndsAtTheJoinAndAtReductions) {
  Parse(R"(
    entry: %id = call i32 @llvm.spv.thread.id.i32(i32 0)
           %first = icmp eq i32 %id, 0
           br i1 %first, label %some, label %join
    some:  br label %join
    join:  %mark = phi i32 [ 1, %some ], [ 0, %entry ]
           %count = call i32 @llvm.spv.wave.reduce.sum.i32(i32 %mark)
           %any = icmp ne i32 %count, 0
           br i1 %any, label %all, label %end
    all:   br label %end
    end:   ret void
  )");
  const Divergence divergence(*function().getParent());
  EXPECT_TRUE(divergence.IsDivergent(Named("mark")));
  EXPECT_FALSE(divergence.IsDivergent(Named("count")));
  for (const llvm::BasicBlock& block : function()) {
    EXPECT_EQ(divergence.InDivergentFlow(&block), block.getName() == "some") << BlockName(block);
  }
}

}  // namespace
}  // namespace weft
