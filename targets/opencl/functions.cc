#include "targets/opencl/functions.h"

#include <string>
#include <string_view>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Module.h"
#include "pipeline/spirv/grammar.h"
#include "targets/expansion.h"

namespace weft {
namespace {

using llvm::AtomicRMWInst;
using llvm::Value;
using Semantics = spv::MemorySemanticsMask;

// What a mangled name says and LLVM's types do not.
struct Signature {
  llvm::StringRef name;
  bool is_unsigned = false;  // of the first parameter's scalars
};

Signature Demangle(llvm::StringRef symbol) {
  size_t length = 0;
  if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length)) return {};
  const llvm::StringRef name = symbol.take_front(length);
  // Pointers, address spaces, qualifiers and vector lengths come before the scalar's letter.
  const llvm::StringRef scalar = symbol.substr(length).ltrim("PUASVKDv_0123456789");
  return {name, !scalar.empty() && llvm::StringRef("htjm").contains(scalar.front()) &&
                    !symbol.substr(length).contains("Dh")};
}

Signature SignatureOf(const Expansion& e) {
  return Demangle(e.call().getCalledOperand()->getName());
}

// A dimension past the third has the id 0 and the size 1.
template <int kBeyond>
Value* Dimension(Expansion& e) {
  if (e.result()->isVectorTy()) return nullptr;
  Value* vector = e.Emit(e.instruction(), llvm::FixedVectorType::get(e.result(), 3), {});
  Value* beyond = llvm::ConstantInt::get(e.result(), kBeyond);
  Value* exists = e.ir().CreateICmpULT(e[0], e.Word(3));
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(exists)) {
    return known->isOne() ? e.ir().CreateExtractElement(vector, e[0]) : beyond;
  }
  Value* index = e.ir().CreateSelect(exists, e[0], e.Word(0));
  return e.ir().CreateSelect(exists, e.ir().CreateExtractElement(vector, index), beyond);
}

// From CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE, which are bits 0 to 2,
// to WorkgroupMemory, CrossWorkgroupMemory and ImageMemory, which are bits 8, 9 and 11.
Value* FenceSemantics(Expansion& e, Semantics order) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* buffers = ir.CreateShl(ir.CreateAnd(e[0], 3), 8);
  Value* images = ir.CreateShl(ir.CreateAnd(e[0], 4), 9);
  return ir.CreateOr(ir.CreateOr(buffers, images), e.Word(order));
}

Value* Barrier(Expansion& e) {
  Value* group = e.Word(spv::Scope::Workgroup);
  return e.Emit({group, group, FenceSemantics(e, Semantics::SequentiallyConsistent)});
}

template <Semantics kOrder>
Value* Fence(Expansion& e) {
  return e.Emit({e.Word(spv::Scope::Workgroup), FenceSemantics(e, kOrder)});
}

Value* Dot(Expansion& e) {
  return e[0]->getType()->isVectorTy() ? e.Emit(e.operands()) : e.ir().CreateFMul(e[0], e[1]);
}

// True is 1 in a scalar and -1 in a vector.
Value* Truth(Expansion& e, Value* condition) {
  return e.ir().CreateIntCast(condition, e.result(), /*isSigned=*/e.result()->isVectorTy());
}

Value* Classify(Expansion& e) {
  return Truth(e, e.Emit(e.instruction(), llvm::CmpInst::makeCmpResultType(e[0]->getType()), e[0]));
}

// any() and all() look at each component's top bit.
Value* Reduce(Expansion& e) {
  Value* set = e.ir().CreateIsNeg(e[0]);
  if (set->getType()->isVectorTy()) set = e.Emit(e.instruction(), e.ir().getInt1Ty(), set);
  return Truth(e, set);
}

Value* Update(Expansion& e, AtomicRMWInst::BinOp operation, Value* operand) {
  return e.ir().CreateAtomicRMW(operation, e[0], operand, {}, llvm::AtomicOrdering::Monotonic);
}

template <AtomicRMWInst::BinOp kSigned, AtomicRMWInst::BinOp kUnsigned = kSigned>
Value* Atomic(Expansion& e) {
  if (e[1]->getType() != e.result()) return nullptr;
  return Update(e, SignatureOf(e).is_unsigned ? kUnsigned : kSigned, e[1]);
}

template <AtomicRMWInst::BinOp kOperation>
Value* AtomicStep(Expansion& e) {
  return Update(e, kOperation, llvm::ConstantInt::get(e.result(), 1));
}

Value* AtomicCompare(Expansion& e) {
  constexpr auto kOrdering = llvm::AtomicOrdering::Monotonic;
  return e.ir().CreateExtractValue(
      e.ir().CreateAtomicCmpXchg(e[0], e[1], e[2], {}, kOrdering, kOrdering), 0);
}

// The name of the extended instruction for these types, which may not exist.
std::string ExtendedName(Signature signature, const llvm::Type* first) {
  const llvm::StringRef name = signature.name;
  if (first->isFPOrFPVectorTy()) {
    if (name == "min" || name == "max") return ("f" + name + "_common").str();
    return name == "clamp" ? "fclamp" : name.str();
  }
  std::string with_sign = ((signature.is_unsigned ? "u_" : "s_") + name).str();
  if (spirv::FindExtended(spirv::ExtendedSet::kOpenCl, with_sign) != nullptr) return with_sign;
  return name.str();
}

// A scalar among vectors stands for all components.
Value* Extended(Expansion& e) {
  auto operands = e.operands();
  for (Value*& operand : operands) {
    if (e.result()->isVectorTy() && !operand->getType()->isVectorTy()) {
      operand = e.ir().CreateVectorSplat(ComponentCount(e.result()), operand);
    }
  }
  return e.Emit("OpenCL." + ExtendedName(SignatureOf(e), e[0]->getType()), e.result(), operands);
}

// convert_int4 and the like, without saturation or a rounding mode.
Value* Convert(Expansion& e) {
  if (ComponentCount(e.result()) != ComponentCount(e[0]->getType())) return nullptr;
  const Signature signature = SignatureOf(e);
  const auto opcode = llvm::CastInst::getCastOpcode(e[0], !signature.is_unsigned, e.result(),
                                                    !signature.name.starts_with("convert_u"));
  return e.ir().CreateCast(opcode, e[0], e.result());
}

// The address of component `index` of the vector that vloadN or vstoreN reaches.
Value* ComponentAddress(Expansion& e, llvm::Type* vector, Value* offset, Value* base,
                        unsigned index) {
  llvm::Type* size = offset->getType();
  Value* first = e.ir().CreateMul(offset, llvm::ConstantInt::get(size, ComponentCount(vector)));
  return e.ir().CreateGEP(vector->getScalarType(), base,
                          e.ir().CreateAdd(first, llvm::ConstantInt::get(size, index)));
}

Value* LoadVector(Expansion& e) {
  if (!e.result()->isVectorTy() || e[0]->getType()->isVectorTy()) return nullptr;
  Value* vector = llvm::PoisonValue::get(e.result());
  for (unsigned i = 0; i < ComponentCount(e.result()); ++i) {
    Value* address = ComponentAddress(e, e.result(), e[0], e[1], i);
    vector = e.ir().CreateInsertElement(vector,
                                        e.ir().CreateLoad(e.result()->getScalarType(), address), i);
  }
  return vector;
}

Value* StoreVector(Expansion& e) {
  llvm::Type* type = e[0]->getType();
  if (!type->isVectorTy() || e[1]->getType()->isVectorTy()) return nullptr;
  Value* store = nullptr;
  for (unsigned i = 0; i < ComponentCount(type); ++i) {
    Value* component = e.ir().CreateExtractElement(e[0], i);
    store = e.ir().CreateStore(component, ComponentAddress(e, type, e[1], e[2], i));
  }
  return store;
}

struct Row {
  std::string_view name;
  Spelling spelling;
};

constexpr Effect kSynchronizes = Effect::kConvergentWrites;

constexpr Row kRows[] = {
    {"get_global_id", Adapt("BuiltIn.GlobalInvocationId", Dimension<0>, Effect::kPure, "i:w")},
    {"get_local_id", Adapt("BuiltIn.LocalInvocationId", Dimension<0>, Effect::kPure, "i:w")},
    {"get_group_id", Adapt("BuiltIn.WorkgroupId", Dimension<0>, Effect::kPure, "i:w")},
    {"get_global_offset", Adapt("BuiltIn.GlobalOffset", Dimension<0>, Effect::kPure, "i:w")},
    {"get_global_size", Adapt("BuiltIn.GlobalSize", Dimension<1>, Effect::kPure, "i:w")},
    {"get_local_size", Adapt("BuiltIn.WorkgroupSize", Dimension<1>, Effect::kPure, "i:w")},
    {"get_enqueued_local_size",
     Adapt("BuiltIn.EnqueuedWorkgroupSize", Dimension<1>, Effect::kPure, "i:w")},
    {"get_num_groups", Adapt("BuiltIn.NumWorkgroups", Dimension<1>, Effect::kPure, "i:w")},
    {"get_work_dim", {"BuiltIn.WorkDim"}},
    {"get_global_linear_id", {"BuiltIn.GlobalLinearId"}},
    {"get_local_linear_id", {"BuiltIn.LocalInvocationIndex"}},
    {"get_sub_group_size", {"BuiltIn.SubgroupSize"}},
    {"get_max_sub_group_size", {"BuiltIn.SubgroupMaxSize"}},
    {"get_num_sub_groups", {"BuiltIn.NumSubgroups"}},
    {"get_sub_group_id", {"BuiltIn.SubgroupId"}},
    {"get_sub_group_local_id", {"BuiltIn.SubgroupLocalInvocationId"}},

    {"barrier", Adapt("OpControlBarrier", Barrier, kSynchronizes, "v:w")},
    {"work_group_barrier", Adapt("OpControlBarrier", Barrier, kSynchronizes, "v:w")},
    {"mem_fence",
     Adapt("OpMemoryBarrier", Fence<Semantics::AcquireRelease>, Effect::kWrites, "v:w")},
    {"read_mem_fence", Adapt("OpMemoryBarrier", Fence<Semantics::Acquire>, Effect::kWrites, "v:w")},
    {"write_mem_fence",
     Adapt("OpMemoryBarrier", Fence<Semantics::Release>, Effect::kWrites, "v:w")},

    {"atomic_add", Expand(Atomic<AtomicRMWInst::Add>, Effect::kPure, "i:pi")},
    {"atomic_sub", Expand(Atomic<AtomicRMWInst::Sub>, Effect::kPure, "i:pi")},
    {"atomic_and", Expand(Atomic<AtomicRMWInst::And>, Effect::kPure, "i:pi")},
    {"atomic_or", Expand(Atomic<AtomicRMWInst::Or>, Effect::kPure, "i:pi")},
    {"atomic_xor", Expand(Atomic<AtomicRMWInst::Xor>, Effect::kPure, "i:pi")},
    {"atomic_xchg", Expand(Atomic<AtomicRMWInst::Xchg>, Effect::kPure, "n:pn")},
    {"atomic_min", Expand(Atomic<AtomicRMWInst::Min, AtomicRMWInst::UMin>, Effect::kPure, "i:pi")},
    {"atomic_max", Expand(Atomic<AtomicRMWInst::Max, AtomicRMWInst::UMax>, Effect::kPure, "i:pi")},
    {"atomic_inc", Expand(AtomicStep<AtomicRMWInst::Add>, Effect::kPure, "i:p")},
    {"atomic_dec", Expand(AtomicStep<AtomicRMWInst::Sub>, Effect::kPure, "i:p")},
    {"atomic_cmpxchg", Expand(AtomicCompare, Effect::kPure, "i:pi=")},

    {"dot", Adapt("OpDot", Dot, Effect::kPure, "f:f=")},
    {"isnan", Adapt("OpIsNan", Classify, Effect::kPure, "i:~f")},
    {"isinf", Adapt("OpIsInf", Classify, Effect::kPure, "i:~f")},
    {"isfinite", Adapt("OpIsFinite", Classify, Effect::kPure, "i:~f")},
    {"isnormal", Adapt("OpIsNormal", Classify, Effect::kPure, "i:~f")},
    {"signbit", Adapt("OpSignBitSet", Classify, Effect::kPure, "i:~f")},
    {"any", Adapt("OpAny", Reduce, Effect::kPure, "w:i")},
    {"all", Adapt("OpAll", Reduce, Effect::kPure, "w:i")},
};

constexpr Spelling kExtended = Expand(Extended, Effect::kPure, "n:n.");
constexpr Spelling kConvert = Expand(Convert, Effect::kPure, "n:n");
constexpr Spelling kLoadVector = Expand(LoadVector, Effect::kPure, "n:ip");
constexpr Spelling kStoreVector = Expand(StoreVector, Effect::kPure, "v:nip");

bool IsNumbered(llvm::StringRef name, llvm::StringRef stem) {
  return name.consume_front(stem) && !name.empty() && name.ltrim("0123456789").empty();
}

}  // namespace

const Spelling* FindOpenClFunction(const llvm::Function& function) {
  const Signature signature = Demangle(function.getName());
  llvm::StringRef name = signature.name;
  // The 64-bit atomics have older names.
  const std::string current = name.consume_front("atom_") ? ("atomic_" + name).str() : name.str();
  for (const Row& row : kRows) {
    if (row.name == current) return &row.spelling;
  }
  if (IsNumbered(name, "vload")) return &kLoadVector;
  if (IsNumbered(name, "vstore")) return &kStoreVector;
  if (name.starts_with("convert_") && name.count('_') == 1) return &kConvert;

  const auto is_number = [](const llvm::Argument& parameter) {
    return parameter.getType()->isFPOrFPVectorTy() || parameter.getType()->isIntOrIntVectorTy();
  };
  if (function.arg_empty() || !llvm::all_of(function.args(), is_number)) return nullptr;
  const std::string extended = ExtendedName(signature, function.getArg(0)->getType());
  return spirv::FindExtended(spirv::ExtendedSet::kOpenCl, extended) != nullptr ? &kExtended
                                                                               : nullptr;
}

}  // namespace weft
