// What holds of every row, so that a new row is tested by being there.

#include <initializer_list>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/spirv/grammar.h"
#include "targets/dxil/dxil.h"
#include "targets/opencl/opencl.h"
#include "targets/rewrite.h"
#include "targets/vulkan/vulkan.h"

namespace weft {
namespace {

std::vector<const TargetRow*> RowsOf(const TargetTable& table) {
  std::vector<const TargetRow*> rows;
  for (const TargetRows part : table.parts) {
    for (const TargetRow& row : part()) rows.push_back(&row);
  }
  return rows;
}

// A result and operands.
using Signature = std::vector<llvm::Type*>;

// Between them, these are the types that the front end gives operations.
std::vector<Signature> Signatures(llvm::LLVMContext& context) {
  llvm::IRBuilder<> b(context);
  const auto vector = [](llvm::Type* type, unsigned n) {
    return llvm::FixedVectorType::get(type, n);
  };
  llvm::Type* truth = b.getInt1Ty();
  llvm::Type* word = b.getInt32Ty();
  llvm::Type* words = vector(word, 3);
  llvm::Type* floats = vector(b.getFloatTy(), 3);
  llvm::Type* halves = vector(b.getHalfTy(), 2);
  llvm::Type* matrix = llvm::ArrayType::get(floats, 3);
  std::vector<Signature> signatures = {
      {b.getVoidTy()},
      {truth},
      {truth, truth},
      {word, truth},
      {vector(word, 4), truth},
      {vector(truth, 3), floats},
      {words, floats},
      {floats, words},
      {floats, floats, word},
      {b.getFloatTy(), floats, floats},
      {word, words, words},
      {b.getDoubleTy(), word, word},
      {b.getFloatTy(), floats},
      {floats, floats, floats, b.getFloatTy()},
      {matrix, matrix},
      {matrix, matrix, matrix},
      {matrix, matrix, b.getFloatTy()},
      {b.getFloatTy(), matrix},
      {word, b.getPtrTy(), word},
      {word, b.getPtrTy(), word, word},
      {b.getFloatTy(), b.getFloatTy(), halves, halves},
      {llvm::StructType::get(floats, floats), floats},
      {llvm::StructType::get(floats, words), floats},
  };
  for (llvm::Type* type : {floats, word}) {
    for (size_t count = 1; count <= 4; ++count) signatures.emplace_back(count, type);
  }
  return signatures;
}

// Rewrites one call of the row's operation. Returns whether only intrinsics are left.
bool Dispatches(Unit& unit, const TargetRow& row, const Signature& signature) {
  unit.ir = std::make_unique<llvm::Module>("", *unit.context);
  auto* type = llvm::FunctionType::get(signature[0], llvm::ArrayRef(signature).drop_front(), false);
  auto* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "f", *unit.ir);
  function->setConvergent();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(*unit.context, "", function));
  llvm::Value* token = builder.CreateIntrinsic(llvm::Intrinsic::experimental_convergence_entry, {});
  std::vector<llvm::Value*> operands;
  for (llvm::Argument& argument : function->args()) operands.push_back(&argument);
  const llvm::StringRef name = RowOf(row.operation).name;
  llvm::Value* result =
      CallOperation(builder, name, signature[0], operands, Effect::kConvergent, token);
  builder.CreateRet(signature[0]->isVoidTy() ? nullptr : result);

  const Outcome outcome = RewriteCalls(unit, [&](const llvm::Function& callee) -> Rewrite {
    if (OperationName(&callee) != name) return {};
    return {row.intrinsic, row.spelling.empty() ? nullptr : &row.spelling, row.operation};
  });
  return outcome == Outcome::kChanged && llvm::all_of(*unit.ir, [&](const llvm::Function& other) {
           return &other == function || other.isIntrinsic();
         });
}

TEST(Dxil, EveryRowPassesTheVerifier) {
  Unit unit;
  unit.context = std::make_unique<llvm::LLVMContext>();
  for (const TargetRow* row : RowsOf(DxilTable())) {
    int accepted = 0;
    for (const Signature& signature : Signatures(*unit.context)) {
      if (!Dispatches(unit, *row, signature)) continue;
      ++accepted;
      std::string problems;
      llvm::raw_string_ostream out(problems);
      EXPECT_FALSE(llvm::verifyModule(*unit.ir, &out))
          << RowOf(row->operation).name.str() << ": " << problems;
    }
    EXPECT_GT(accepted, 0) << RowOf(row->operation).name.str();
  }
}

TEST(Dxil, VulkanHasEveryOperation) {
  for (const TargetRow* row : RowsOf(DxilTable())) {
    if (RowOf(row->operation).Has(OperationRow::kShapesIr)) continue;  // a pass lowers it
    EXPECT_NE(VulkanTable().Find(row->operation), nullptr) << RowOf(row->operation).name.str();
  }
}

TEST(Tables, NoOperationHasTwoRows) {
  for (const TargetTable* target : {&VulkanTable(), &OpenClTable(), &DxilTable()}) {
    std::set<IrOp> seen;
    for (const TargetRow* row : RowsOf(*target)) {
      EXPECT_TRUE(row->operation == IrOp::kNone || seen.insert(row->operation).second)
          << RowOf(row->operation).name.str();
    }
  }
}

bool IsInGrammar(llvm::StringRef name) {
  if (name.consume_front("GLSL."))
    return spirv::FindExtended(spirv::ExtendedSet::kGlsl, name) != nullptr;
  if (name.consume_front("OpenCL."))
    return spirv::FindExtended(spirv::ExtendedSet::kOpenCl, name) != nullptr;
  if (name.consume_front("BuiltIn."))
    return spirv::FindEnumerant(spirv::OperandKind::kBuiltIn, name) != nullptr;
  // Any other name is a part that an expander completes, or a non-semantic instruction.
  return !name.starts_with("Op") || spirv::FindOpcode(std::string_view(name)) != nullptr;
}

TEST(Tables, VulkanSpellsAllThatPassesDoNot) {
  for (const OperationRow& row : OperationTable()) {
    if (!row.IsNeutral()) continue;
    EXPECT_NE(VulkanTable().Find(row.id) != nullptr, row.Has(OperationRow::kShapesIr))
        << row.name.str();
  }
}

// Goes through LLVM's own list, so that an intrinsic that a new LLVM adds is noticed.
TEST(Tables, EverySpirvIntrinsicOfLlvmHasItsPlace) {
  // Passes act on these, and testdata/clang/intrinsics.ll runs them.
  const std::set<llvm::StringRef> of_passes = {"assume",
                                               "expect",
                                               "lifetime.end",
                                               "lifetime.start",
                                               "loop.merge",
                                               "selection.merge",
                                               "pushconstant.getpointer",
                                               "resource.counterhandlefrombinding",
                                               "resource.counterhandlefromimplicitbinding",
                                               "resource.getdimensions.x",
                                               "resource.getpointer",
                                               "resource.handlefrombinding",
                                               "resource.handlefromimplicitbinding",
                                               "resource.load.typedbuffer",
                                               "resource.nonuniformindex",
                                               "resource.store.typedbuffer",
                                               "resource.updatecounter"};
  // LLVM's back end makes these on its way to machine IR, where they stand for types and
  // instructions. No front end does.
  const std::set<llvm::StringRef> of_llc = {"alloca",
                                            "alloca.array",
                                            "assign.aliasing.decoration",
                                            "assign.decoration",
                                            "assign.fpmaxerror.decoration",
                                            "assign.name",
                                            "assign.ptr.type",
                                            "assign.type",
                                            "bitcast",
                                            "cmpxchg",
                                            "const.composite",
                                            "extractelt",
                                            "extractv",
                                            "gep",
                                            "init.global",
                                            "inline.asm",
                                            "insertelt",
                                            "insertv",
                                            "load",
                                            "ptrcast",
                                            "store",
                                            "switch",
                                            "track.constant",
                                            "undef",
                                            "unreachable",
                                            "unref.global",
                                            "value.md"};
  for (llvm::Intrinsic::ID id = 1; id < llvm::Intrinsic::num_intrinsics; ++id) {
    llvm::StringRef name = llvm::Intrinsic::getBaseName(id);
    if (!name.consume_front("llvm.spv.")) continue;
    // Only a kernel has generic pointers.
    const bool is_for_kernels = name == "generic.cast.to.ptr.explicit";
    const bool has_row = (is_for_kernels ? OpenClTable() : VulkanTable()).Find(id) != nullptr;
    EXPECT_NE(has_row, of_passes.contains(name) || of_llc.contains(name)) << name.str();
  }
}

TEST(Tables, IntrinsicsHaveTheTraitsOfTheirOperations) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), false);
  for (const TargetTable* target : {&VulkanTable(), &DxilTable()}) {
    for (const TargetRow* row : RowsOf(*target)) {
      const OperationRow& operation = RowOf(row->operation);
      if (row->intrinsic == llvm::Intrinsic::not_intrinsic || !operation.IsNeutral()) continue;
      llvm::Value* intrinsic =
          module.getOrInsertFunction(llvm::Intrinsic::getBaseName(row->intrinsic), type)
              .getCallee();
      EXPECT_EQ(TraitsOf(intrinsic), operation.traits & ~OperationRow::kShapesIr)
          << operation.name.str();
    }
  }
}

TEST(Tables, InstructionsAreInTheGrammar) {
  for (const OperationRow& row : OperationTable()) {
    EXPECT_TRUE(row.IsNeutral() || IsInGrammar(row.name.split('.').second)) << row.name.str();
  }
  for (const TargetTable* target : {&VulkanTable(), &OpenClTable()}) {
    for (const TargetRow* row : RowsOf(*target)) {
      EXPECT_FALSE(row->spelling.empty()) << RowOf(row->operation).name.str();
      EXPECT_TRUE(IsInGrammar(row->spelling.instruction)) << row->spelling.instruction;
    }
  }
}

}  // namespace
}  // namespace weft
