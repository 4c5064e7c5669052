#include "passes/lower_stage_io/interpolation.h"

#include <array>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::lower_stage_io {
namespace {

// Flat says nothing beside PerVertexKHR. As in DXC, only what would be flat by itself keeps it.
Attributes PerVertex(Declaration input) {
  const Attributes own = input.attributes();
  const bool drops_flat =
      own.Has(Attr::kInheritsFlat) && input.type().ValueType()->getScalarType()->isFloatTy();
  llvm::SmallVector<Attribute, 4> kept = own.Without(Attr::kNoInterpolation).All();
  if (drops_flat) llvm::erase(kept, FindDecoration(own, spv::Decoration::Flat));
  return Decorated(Attributes::Get(input.type().context(), kept), spv::Decoration::PerVertexKHR);
}

constexpr unsigned kMaxDepth = 256;

struct Evaluation {
  IrOp operation;
  IrOp instruction;
};
constexpr auto kEvaluations = std::to_array<Evaluation>({
    {IrOp::kEvaluateAtCentroid, IrOp::kGlslInterpolateAtCentroid},
    {IrOp::kEvaluateAtSample, IrOp::kGlslInterpolateAtSample},
    {IrOp::kEvaluateSnapped, IrOp::kGlslInterpolateAtOffset},
});

const Evaluation* FindEvaluation(IrOp operation) {
  const auto* row =
      llvm::find_if(kEvaluations, [&](const Evaluation& e) { return e.operation == operation; });
  return row != kEvaluations.end() ? row : nullptr;
}

// Each `nointerpolation` input becomes an array of the three vertices' values, as it does in DXC,
// and its ordinary reads take the first. The inputs of a library's other shaders stay as they are.
void ExposeVertices(llvm::Module& module,
                    const llvm::SmallPtrSetImpl<const llvm::Function*>& shaders) {
  for (llvm::GlobalVariable& input : llvm::make_early_inc_range(module.globals())) {
    const std::optional<Declaration> declaration = Declaration::Of(input);
    if (!declaration || !declaration->attributes().Has(Attr::kNoInterpolation) ||
        !HasStorage(input, spv::StorageClass::Input)) {
      continue;
    }
    const std::vector<PathAccess> accesses = FindAccesses(input, input.getValueType());
    const auto is_elsewhere = [&](const PathAccess& access) {
      return !shaders.contains(access.user->getFunction());
    };
    if (llvm::any_of(accesses, is_elsewhere)) continue;
    const Declaration widened = declaration->WithType(DeclaredType::Array(declaration->type(), 3))
                                    .WithAttributes(PerVertex(*declaration));
    llvm::GlobalVariable* vertices = AddDeclaredGlobal(module, widened, widened.type().ValueType());
    vertices->setConstant(true);
    vertices->takeName(&input);
    for (PathAccess access : accesses) {
      llvm::IRBuilder<> builder(access.user);
      access.path.insert(access.path.begin(), builder.getInt32(0));
      access.user->setOperand(
          access.operand, PartAddress(builder, vertices->getValueType(), vertices, access.path));
    }
    EraseUnusedAddresses(input);
    input.replaceAllUsesWith(vertices);
    input.eraseFromParent();
  }
}

struct InputPart {
  llvm::GlobalVariable* variable;
  AccessPath path;
};

// What each load of an input reads.
llvm::DenseMap<const llvm::Value*, InputPart> FindInputLoads(llvm::Module& module) {
  llvm::DenseMap<const llvm::Value*, InputPart> loads;
  for (llvm::GlobalVariable& input : module.globals()) {
    if (input.use_empty() || !HasStorage(input, spv::StorageClass::Input)) continue;
    for (const PathAccess& access : FindAccesses(input, input.getValueType())) {
      if (llvm::isa<llvm::LoadInst>(access.user) && access.type != nullptr) {
        loads.try_emplace(access.user, InputPart{&input, access.path});
      }
    }
  }
  return loads;
}

// Rebuilds the first operand of one call.
class Rebuilder {
 public:
  Rebuilder(const llvm::DenseMap<const llvm::Value*, InputPart>& loads, llvm::CallInst& call)
      : loads_(loads),
        call_(call),
        evaluation_(FindEvaluation(OperationOf(&call).id)),
        builder_(&call) {}

  // Null if the value does not come straight from inputs.
  llvm::Value* Rebuild(llvm::Value* value, unsigned depth = 0) {
    if (llvm::isa<llvm::Constant>(value)) return value;
    if (llvm::Value* known = rebuilt_.lookup(value)) return known;
    llvm::Value* result = nullptr;
    if (const auto load = loads_.find(value); load != loads_.end()) {
      result = evaluation_ != nullptr ? Evaluate(load->second, value)
                                      : ReadVertex(load->second, value->getType());
    } else if (depth < kMaxDepth) {
      result = Repeat(value, depth);
    }
    return rebuilt_[value] = result;
  }

 private:
  // Which operands hold the data, as opposed to choosing among it.
  static llvm::SmallVector<unsigned, 2> DataOperands(const llvm::Value* value) {
    if (llvm::isa<llvm::ExtractElementInst, llvm::ExtractValueInst, llvm::CastInst,
                  llvm::UnaryOperator, llvm::FreezeInst>(value)) {
      return {0};
    }
    if (llvm::isa<llvm::InsertElementInst, llvm::InsertValueInst, llvm::ShuffleVectorInst,
                  llvm::BinaryOperator, llvm::CmpInst>(value)) {
      return {0, 1};
    }
    if (llvm::isa<llvm::SelectInst>(value)) return {1, 2};
    return {};
  }

  llvm::Value* Repeat(llvm::Value* value, unsigned depth) {
    const llvm::SmallVector<unsigned, 2> indices = DataOperands(value);
    if (indices.empty()) return nullptr;
    auto* original = llvm::cast<llvm::Instruction>(value);
    if (llvm::Value* part = LookThroughAggregate(original)) return Rebuild(part, depth + 1);
    llvm::SmallVector<llvm::Value*, 2> operands;
    for (const unsigned index : indices) {
      operands.push_back(Rebuild(original->getOperand(index), depth + 1));
      if (operands.back() == nullptr) return nullptr;
    }
    llvm::Instruction* copy = builder_.Insert(original->clone());
    for (const auto [index, operand] : llvm::zip(indices, operands))
      copy->setOperand(index, operand);
    return copy;
  }

  // The member that an `extractvalue` takes, so that its neighbours need not be inputs.
  static llvm::Value* LookThroughAggregate(llvm::Instruction* instruction) {
    auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(instruction);
    if (extract == nullptr) return nullptr;
    llvm::Value* whole = extract->getAggregateOperand();
    while (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(whole)) {
      if (insert->getIndices() == extract->getIndices()) return insert->getInsertedValueOperand();
      if (insert->getIndices().front() == extract->getIndices().front()) break;
      whole = insert->getAggregateOperand();
    }
    return nullptr;
  }

  llvm::Value* Address(const InputPart& part) {
    return PartAddress(builder_, part.variable->getValueType(), part.variable, part.path);
  }

  llvm::Value* ReadVertex(InputPart part, llvm::Type* type) {
    if (part.path.empty() ||
        !FindDecoration(AttributesOf(*part.variable), spv::Decoration::PerVertexKHR)) {
      return nullptr;
    }
    part.path.front() = call_.getArgOperand(1);
    return builder_.CreateLoad(type, Address(part));
  }

  // What is not interpolated is the same everywhere in the primitive.
  llvm::Value* Evaluate(const InputPart& part, llvm::Value* load) {
    const Attributes attributes = AttributesOf(*part.variable);
    if (FindDecoration(attributes, spv::Decoration::Flat) ||
        FindDecoration(attributes, spv::Decoration::PerVertexKHR)) {
      return load;
    }
    return Interpolate(part, load->getType());
  }

  llvm::Value* Interpolate(const InputPart& part, llvm::Type* type) {
    if (type->isAggregateType()) {
      llvm::Value* whole = llvm::PoisonValue::get(type);
      for (unsigned i = 0; i < PartCount(type); ++i) {
        InputPart inner = part;
        inner.path.push_back(builder_.getInt32(i));
        whole = InsertPart(builder_, whole, Interpolate(inner, PartType(type, i)), i);
      }
      return whole;
    }
    llvm::SmallVector<llvm::Value*, 2> operands = {Address(part)};
    if (call_.arg_size() > 1) operands.push_back(call_.getArgOperand(1));
    if (evaluation_->operation == IrOp::kEvaluateSnapped)
      operands.back() = InPixels(operands.back());
    return CallOperation(builder_, evaluation_->instruction, type, operands);
  }

  // A snapped offset is four signed bits of sixteenths of a pixel.
  llvm::Value* InPixels(llvm::Value* offset) {
    llvm::Type* type = offset->getType()->getWithNewType(builder_.getFloatTy());
    llvm::Value* sixteenths = builder_.CreateAShr(builder_.CreateShl(offset, 28), 28);
    return builder_.CreateFMul(builder_.CreateSIToFP(sixteenths, type),
                               llvm::ConstantFP::get(type, 1.0 / 16));
  }

  const llvm::DenseMap<const llvm::Value*, InputPart>& loads_;
  llvm::CallInst& call_;
  const Evaluation* evaluation_;  // null for GetAttributeAtVertex
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> rebuilt_;
};

}  // namespace

bool LowerInterpolations(Unit& unit, llvm::ArrayRef<llvm::CallInst*> calls) {
  if (calls.empty()) return true;
  const auto is_at_vertex = [](llvm::CallInst* call) {
    return IsOperation(call, IrOp::kAttributeAtVertex);
  };
  llvm::SmallPtrSet<const llvm::Function*, 2> shaders;
  for (llvm::CallInst* call : llvm::make_filter_range(calls, is_at_vertex)) {
    shaders.insert(call->getFunction());
  }
  if (!shaders.empty()) ExposeVertices(*unit.ir, shaders);
  const llvm::DenseMap<const llvm::Value*, InputPart> loads = FindInputLoads(*unit.ir);
  for (llvm::CallInst* call : calls) {
    const std::optional<spv::ExecutionModel> model = ExecutionModelOf(*call->getFunction());
    if (model && model != spv::ExecutionModel::Fragment) {
      unit.Error(*call, "only a pixel shader can evaluate its inputs");
      return false;
    }
    if (!is_at_vertex(call) && call->getType()->getScalarType()->isHalfTy()) {
      unit.Error(*call, "Vulkan evaluates only inputs of 32-bit floats");
      return false;
    }
    llvm::Value* value = Rebuilder(loads, *call).Rebuild(call->getArgOperand(0));
    if (value == nullptr) {
      unit.Error(*call, is_at_vertex(call)
                            ? "GetAttributeAtVertex needs a 'nointerpolation' input of the shader"
                            : "only a value taken directly from an input can be evaluated");
      return false;
    }
    call->replaceAllUsesWith(value);
    call->eraseFromParent();
  }
  return true;
}

}  // namespace weft::lower_stage_io
