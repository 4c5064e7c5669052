#include "targets/opencl/functions.h"

#include <cmath>
#include <string>
#include <string_view>

#include "llvm/ADT/APSInt.h"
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

template <llvm::CmpInst::Predicate kPredicate>
Value* Compare(Expansion& e) {
  return Truth(e, e.ir().CreateFCmp(kPredicate, e[0], e[1]));
}

template <llvm::CmpInst::Predicate kPredicate>
constexpr Spelling kCompare = Expand(Compare<kPredicate>, Effect::kPure, "i:~f=");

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

// sincos and its kin give a second result through their last operand. They get a variable for it,
// since the caller's pointer may come to have another type in SPIR-V.
template <bool kGivesInteger>
Value* TwoResults(Expansion& e) {
  auto operands = e.operands();
  Value* destination = operands.back();
  llvm::Type* type = kGivesInteger ? e.result()->getWithNewType(e.ir().getInt32Ty()) : e.result();
  llvm::BasicBlock& entry = e.call().getFunction()->getEntryBlock();
  operands.back() = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  Value* first = e.Emit(operands);
  e.ir().CreateStore(e.ir().CreateLoad(type, operands.back()), destination);
  return first;
}

// `converted`, or the nearest integer of its type where `source` is beyond them all. NaN gives 0.
Value* Saturate(llvm::IRBuilder<>& ir, Value* source, bool from_signed, Value* converted,
                bool to_signed) {
  llvm::Type* from = source->getType();
  llvm::Type* to = converted->getType();
  const unsigned width = to->getScalarSizeInBits();
  const llvm::APSInt least = llvm::APSInt::getMinValue(width, !to_signed);
  const llvm::APSInt most = llvm::APSInt::getMaxValue(width, !to_signed);
  const auto bound = [&](Value* is_beyond, const llvm::APInt& limit) {
    converted = ir.CreateSelect(is_beyond, llvm::ConstantInt::get(to, limit), converted);
  };
  if (from->isFPOrFPVectorTy()) {
    const double end = std::ldexp(1.0, static_cast<int>(most.getActiveBits()));
    bound(ir.CreateFCmpOLE(source, llvm::ConstantFP::get(from, to_signed ? -end : 0.0)), least);
    bound(ir.CreateFCmpOGE(source, llvm::ConstantFP::get(from, end)), most);
    bound(ir.CreateFCmpUNO(source, source), llvm::APInt::getZero(width));
    return converted;
  }
  const unsigned from_width = from->getScalarSizeInBits();
  const auto constant = [&](const llvm::APSInt& limit) {
    return llvm::ConstantInt::get(from, limit.extOrTrunc(from_width));
  };
  if (llvm::APSInt::compareValues(llvm::APSInt::getMinValue(from_width, !from_signed), least) < 0) {
    bound(ir.CreateICmpSLT(source, constant(least)), least);
  }
  if (llvm::APSInt::compareValues(llvm::APSInt::getMaxValue(from_width, !from_signed), most) > 0) {
    bound(from_signed ? ir.CreateICmpSGT(source, constant(most))
                      : ir.CreateICmpUGT(source, constant(most)),
          most);
  }
  return converted;
}

Value* Refuse(Expansion& e) {
  const llvm::StringRef name = SignatureOf(e).name;
  return e.Fail("the built-in function '" +
                (name.empty() ? e.call().getCalledOperand()->getName() : name) +
                "' is not supported");
}

// convert_int4, convert_uchar_sat_rte and the like. A cast rounds to zero for an integer, and to
// the nearest for a float.
Value* Convert(Expansion& e) {
  if (ComponentCount(e.result()) != ComponentCount(e[0]->getType())) return nullptr;
  auto [name, from_unsigned] = SignatureOf(e);
  const bool to_signed = !name.starts_with("convert_u");
  const llvm::StringRef mode = name.rsplit("_rt").second;
  Value* source = e[0];
  if (e.result()->isFPOrFPVectorTy()) {
    if (!mode.empty() && mode != "e") return Refuse(e);
  } else if (source->getType()->isFPOrFPVectorTy() && !mode.empty() && mode != "z") {
    source = e.Emit(mode == "e"   ? "OpenCL.rint"
                    : mode == "p" ? "OpenCL.ceil"
                                  : "OpenCL.floor",
                    source->getType(), source);
  }
  const auto opcode = llvm::CastInst::getCastOpcode(source, !from_unsigned, e.result(), to_signed);
  Value* converted = e.ir().CreateCast(opcode, source, e.result());
  if (!name.contains("_sat") || !e.result()->isIntOrIntVectorTy()) return converted;
  return Saturate(e.ir(), source, !from_unsigned, converted, to_signed);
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

    {"fract", Adapt("OpenCL.fract", TwoResults<false>, Effect::kWrites, "f:=p")},
    {"modf", Adapt("OpenCL.modf", TwoResults<false>, Effect::kWrites, "f:=p")},
    {"sincos", Adapt("OpenCL.sincos", TwoResults<false>, Effect::kWrites, "f:=p")},
    {"frexp", Adapt("OpenCL.frexp", TwoResults<true>, Effect::kWrites, "f:=p")},
    {"lgamma_r", Adapt("OpenCL.lgamma_r", TwoResults<true>, Effect::kWrites, "f:=p")},
    {"remquo", Adapt("OpenCL.remquo", TwoResults<true>, Effect::kWrites, "f:==p")},

    {"dot", Adapt("OpDot", Dot, Effect::kPure, "f:f=")},
    {"isnan", Adapt("OpIsNan", Classify, Effect::kPure, "i:~f")},
    {"isinf", Adapt("OpIsInf", Classify, Effect::kPure, "i:~f")},
    {"isfinite", Adapt("OpIsFinite", Classify, Effect::kPure, "i:~f")},
    {"isnormal", Adapt("OpIsNormal", Classify, Effect::kPure, "i:~f")},
    {"signbit", Adapt("OpSignBitSet", Classify, Effect::kPure, "i:~f")},
    {"isequal", kCompare<llvm::CmpInst::FCMP_OEQ>},
    {"isnotequal", kCompare<llvm::CmpInst::FCMP_UNE>},
    {"isgreater", kCompare<llvm::CmpInst::FCMP_OGT>},
    {"isgreaterequal", kCompare<llvm::CmpInst::FCMP_OGE>},
    {"isless", kCompare<llvm::CmpInst::FCMP_OLT>},
    {"islessequal", kCompare<llvm::CmpInst::FCMP_OLE>},
    {"islessgreater", kCompare<llvm::CmpInst::FCMP_ONE>},
    {"isordered", kCompare<llvm::CmpInst::FCMP_ORD>},
    {"isunordered", kCompare<llvm::CmpInst::FCMP_UNO>},
    {"any", Adapt("OpAny", Reduce, Effect::kPure, "w:i")},
    {"all", Adapt("OpAll", Reduce, Effect::kPure, "w:i")},
};

constexpr Spelling kExtended = Expand(Extended, Effect::kPure, "n:n.");
constexpr Spelling kConvert = Expand(Convert, Effect::kPure, "n:n");
constexpr Spelling kLoadVector = Expand(LoadVector, Effect::kPure, "n:ip");
constexpr Spelling kStoreVector = Expand(StoreVector, Effect::kPure, "v:nip");

constexpr Spelling kRefused = Expand(Refuse);

// The built-in functions that have no spelling here. No driver has to resolve an import of one. A
// final `*` stands for any ending.
constexpr llvm::StringLiteral kMissing[] = {"__spirv_*",
                                            "async_work_group_*",
                                            "atomic_compare_exchange_*",
                                            "atomic_exchange*",
                                            "atomic_fetch_*",
                                            "atomic_flag_*",
                                            "atomic_init",
                                            "atomic_load*",
                                            "atomic_store*",
                                            "atomic_work_item_fence",
                                            "bit_reverse",
                                            "bitfield_extract_*",
                                            "bitfield_insert",
                                            "capture_event_profiling_info",
                                            "create_user_event",
                                            "dot_4x8packed_*",
                                            "dot_acc_sat*",
                                            "enqueue_marker",
                                            "get_default_queue",
                                            "get_enqueued_num_sub_groups",
                                            "get_fence",
                                            "get_image_*",
                                            "get_sub_group_*",
                                            "intel_sub_group_*",
                                            "is_valid_event",
                                            "is_valid_reserve_id",
                                            "ndrange_*",
                                            "prefetch",
                                            "read_image*",
                                            "release_event",
                                            "retain_event",
                                            "set_user_event_status",
                                            "sub_group_*",
                                            "vload_half*",
                                            "vloada_half*",
                                            "vstore_half*",
                                            "vstorea_half*",
                                            "wait_group_events",
                                            "work_group_*",
                                            "write_image*"};

constexpr llvm::StringLiteral kConversions[] = {
    "convert_char*", "convert_double*", "convert_float*", "convert_half*",
    "convert_int*",  "convert_long*",   "convert_short*", "convert_uchar*",
    "convert_uint*", "convert_ulong*",  "convert_ushort*"};

// Clang does not mangle these.
constexpr llvm::StringLiteral kMissingUnmangled[] = {"__spirv_*", "__to_global", "__to_local",
                                                     "__to_private"};

bool IsAmong(llvm::ArrayRef<llvm::StringLiteral> patterns, llvm::StringRef name) {
  return llvm::any_of(patterns, [&](llvm::StringRef pattern) {
    return pattern.consume_back("*") ? name.starts_with(pattern) : name == pattern;
  });
}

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
  if (IsAmong(kConversions, name)) return &kConvert;

  const auto is_number = [](const llvm::Argument& parameter) {
    return parameter.getType()->isFPOrFPVectorTy() || parameter.getType()->isIntOrIntVectorTy();
  };
  if (IsAmong(kMissing, name) || IsAmong(kMissingUnmangled, function.getName())) return &kRefused;
  // A `step(State*)` is the user's own.
  if (function.arg_empty() || !is_number(*function.getArg(0))) return nullptr;
  const std::string extended = ExtendedName(signature, function.getArg(0)->getType());
  if (spirv::FindExtended(spirv::ExtendedSet::kOpenCl, extended) == nullptr) return nullptr;
  return llvm::all_of(function.args(), is_number) ? &kExtended : &kRefused;
}

}  // namespace weft
