#include "passes/parse_ir/code_decorations.h"

#include <optional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/walk.h"
#include "pipeline/spirv/grammar.h"

namespace weft::parse_ir {
namespace {

using spv::Decoration;

// Code means the same without these.
constexpr Decoration kOptional[] = {Decoration::Aliased,
                                    Decoration::Alignment,
                                    Decoration::CacheControlLoadINTEL,
                                    Decoration::CacheControlStoreINTEL,
                                    Decoration::Constant,
                                    Decoration::FPFastMathMode,
                                    Decoration::FuncParamAttr,
                                    Decoration::MaxByteOffset,
                                    Decoration::NonReadable,
                                    Decoration::NonWritable,
                                    Decoration::NoSignedWrap,
                                    Decoration::NoUnsignedWrap,
                                    Decoration::RelaxedPrecision,
                                    Decoration::Restrict,
                                    Decoration::Uniform,
                                    Decoration::UserSemantic};

// `Decoration::Max` for what is no decoration.
llvm::SmallVector<Decoration, 2> DecorationsIn(const llvm::Metadata* metadata) {
  if (metadata == nullptr) return {};
  const auto* list = llvm::dyn_cast<llvm::MDNode>(metadata);
  if (list == nullptr) return {Decoration::Max};
  llvm::SmallVector<Decoration, 2> decorations;
  for (const llvm::MDOperand& operand : list->operands()) {
    const auto* node = llvm::dyn_cast_or_null<llvm::MDNode>(operand.get());
    const auto* number =
        node != nullptr && node->getNumOperands() != 0
            ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(0))
            : nullptr;
    decorations.push_back(number != nullptr
                              ? static_cast<Decoration>(number->getLimitedValue(INT32_MAX))
                              : Decoration::Max);
  }
  return decorations;
}

// The message for the first of a list that can be neither dropped nor is `honoured`.
std::optional<std::string> Objection(const llvm::Metadata* list, const llvm::Twine& place,
                                     llvm::ArrayRef<Decoration> honoured = {}) {
  for (const Decoration decoration : DecorationsIn(list)) {
    if (llvm::is_contained(honoured, decoration) || llvm::is_contained(kOptional, decoration))
      continue;
    const spirv::Entry* entry =
        spirv::FindEnumerant(spirv::OperandKind::kDecoration, static_cast<uint32_t>(decoration));
    if (entry == nullptr) return ("the !spirv.Decorations of " + place + " are not known").str();
    return ("the decoration " + llvm::Twine(entry->Name()) + " is not supported on " + place).str();
  }
  return std::nullopt;
}

std::optional<std::string> ObjectionToSignature(const llvm::Function& function, unsigned kind) {
  if (const llvm::MDNode* parameters = function.getMetadata("spirv.ParameterDecorations")) {
    for (const llvm::MDOperand& list : parameters->operands()) {
      // The accesses through a volatile parameter say so themselves.
      auto message = Objection(list.get(), "a parameter of '" + function.getName() + "'",
                               Decoration::Volatile);
      if (message) return message;
    }
  }
  return Objection(function.getMetadata(kind), "the function '" + function.getName() + "'");
}

// By spv::FPRoundingMode.
struct Rounding {
  llvm::RoundingMode mode;
  llvm::Intrinsic::ID to_integer;
};
constexpr Rounding kRoundings[] = {
    {llvm::RoundingMode::NearestTiesToEven, llvm::Intrinsic::roundeven},
    {llvm::RoundingMode::TowardZero, llvm::Intrinsic::trunc},
    {llvm::RoundingMode::TowardPositive, llvm::Intrinsic::ceil},
    {llvm::RoundingMode::TowardNegative, llvm::Intrinsic::floor}};

const Rounding* RoundingIn(const llvm::MDNode& list) {
  for (const auto [decoration, node] : llvm::zip(DecorationsIn(&list), list.operands())) {
    if (decoration != Decoration::FPRoundingMode) continue;
    const auto* mode = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(
        llvm::cast<llvm::MDNode>(node)->operands().back());
    if (mode != nullptr && mode->getValue().ult(std::size(kRoundings))) {
      return &kRoundings[mode->getZExtValue()];
    }
  }
  return nullptr;
}

// Those that LLVM has another way to say. Only a kernel can round to a float as it likes.
llvm::SmallVector<Decoration, 3> HonouredOn(const llvm::Instruction& instruction,
                                            const llvm::MDNode& list, bool is_kernel) {
  llvm::SmallVector<Decoration, 3> honoured = {Decoration::NoContraction};
  const bool gives_integer = llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction);
  const bool gives_float =
      llvm::isa<llvm::FPTruncInst, llvm::SIToFPInst, llvm::UIToFPInst>(instruction);
  if (gives_integer) honoured.push_back(Decoration::SaturatedConversion);
  if (RoundingIn(list) != nullptr && (gives_integer || (gives_float && is_kernel))) {
    honoured.push_back(Decoration::FPRoundingMode);
  }
  return honoured;
}

void Honour(llvm::Instruction& instruction, const llvm::MDNode& list) {
  const auto has = [&](Decoration it) { return llvm::is_contained(DecorationsIn(&list), it); };
  if (has(Decoration::NoContraction)) {
    instruction.setMetadata("weft.precise", llvm::MDNode::get(instruction.getContext(), {}));
  }
  const Rounding* rounding = RoundingIn(list);
  if (rounding == nullptr && !has(Decoration::SaturatedConversion)) return;
  llvm::IRBuilder<> builder(&instruction);
  llvm::Type* type = instruction.getType();
  llvm::Value* value = instruction.getOperand(0);
  if (type->isFPOrFPVectorTy()) {
    value =
        builder.CreateConstrainedFPCast(llvm::getConstrainedIntrinsicID(instruction), value, type,
                                        {}, "", nullptr, rounding->mode, llvm::fp::ebIgnore);
  } else {
    const bool is_signed = llvm::isa<llvm::FPToSIInst>(instruction);
    const auto saturate = is_signed ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
    if (rounding != nullptr) value = builder.CreateUnaryIntrinsic(rounding->to_integer, value);
    value =
        has(Decoration::SaturatedConversion)
            ? builder.CreateIntrinsic(type, saturate, {value})
            : builder.CreateCast(llvm::cast<llvm::CastInst>(instruction).getOpcode(), value, type);
  }
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

}  // namespace

bool ReadCodeDecorations(Unit& unit) {
  llvm::LLVMContext& context = unit.ir->getContext();
  const unsigned kind = context.getMDKindID("spirv.Decorations");
  for (llvm::Function& function : *unit.ir) {
    if (const auto message = ObjectionToSignature(function, kind)) {
      unit.Error(Location{}, *message);
      return false;
    }
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(InstructionsOf(function))) {
      const llvm::MDNode* list = instruction.getMetadata(kind);
      if (list == nullptr) continue;
      const auto honoured = HonouredOn(instruction, *list, unit.target().HasPhysicalPointers());
      if (const auto message = Objection(list, "an instruction", honoured)) {
        unit.Error(instruction, *message);
        return false;
      }
      Honour(instruction, *list);
    }
  }
  return true;
}

}  // namespace weft::parse_ir
