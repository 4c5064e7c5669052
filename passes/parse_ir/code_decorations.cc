#include "passes/parse_ir/code_decorations.h"

#include <optional>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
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
                                     std::optional<Decoration> honoured = std::nullopt) {
  for (const Decoration decoration : DecorationsIn(list)) {
    if (decoration == honoured || llvm::is_contained(kOptional, decoration)) continue;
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

}  // namespace

bool ReadCodeDecorations(Unit& unit) {
  llvm::LLVMContext& context = unit.ir->getContext();
  const unsigned kind = context.getMDKindID("spirv.Decorations");
  for (llvm::Function& function : *unit.ir) {
    if (const auto message = ObjectionToSignature(function, kind)) {
      unit.Error(Location{}, *message);
      return false;
    }
    for (llvm::Instruction& instruction : InstructionsOf(function)) {
      const llvm::MDNode* list = instruction.getMetadata(kind);
      if (list == nullptr) continue;
      if (const auto message = Objection(list, "an instruction", Decoration::NoContraction)) {
        unit.Error(instruction, *message);
        return false;
      }
      if (llvm::is_contained(DecorationsIn(list), Decoration::NoContraction)) {
        instruction.setMetadata("weft.precise", llvm::MDNode::get(context, {}));
      }
    }
  }
  return true;
}

}  // namespace weft::parse_ir
