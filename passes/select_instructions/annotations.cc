#include "passes/select_instructions/annotations.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "pipeline/ir/attributes.h"

namespace weft::selection {
namespace {

bool IsUsers(Attribute attribute) {
  return attribute.IsAnyOf(
      {Attr::kVkExtDecorate, Attr::kVkExtDecorateId, Attr::kVkExtDecorateString});
}

void RequireFeature(ModuleBuilder& builder, Attribute attribute) {
  if (attribute.IsAnyOf({Attr::kCapability, Attr::kVkExtCapability}) && attribute.Int()) {
    builder.RequireCapability(*attribute.Int());
  } else if (attribute.IsAnyOf({Attr::kExtension, Attr::kVkExtExtension}) && attribute.String()) {
    builder.RequireExtension(*attribute.String());
  }
}

// Appends a literal, and returns whether the argument is one.
bool AppendLiteral(Attribute attribute, unsigned index, llvm::SmallVectorImpl<uint32_t>& words) {
  if (const std::optional<int64_t> number = attribute.Int(index)) {
    words.push_back(static_cast<uint32_t>(*number));
    return true;
  }
  auto* real = llvm::dyn_cast_or_null<llvm::ConstantFP>(attribute.Constant(index));
  if (real == nullptr) return false;
  words.push_back(
      llvm::bit_cast<uint32_t>(static_cast<float>(real->getValueAPF().convertToDouble())));
  return true;
}

spirv::Instruction Decoration(ModuleBuilder& builder, Attribute attribute,
                              std::optional<unsigned> member, IdOfConstant id_of) {
  spirv::Instruction result = {.opcode = Op::OpDecorate, .operands = {0}};
  if (member) result.operands.push_back(*member);
  result.operands.push_back(static_cast<uint32_t>(attribute.Int(0).value_or(0)));
  const bool wants_ids = attribute.IsAnyOf({Attr::kDecorateId, Attr::kVkExtDecorateId});
  for (unsigned i = 1; i < attribute.size(); ++i) {
    if (!wants_ids && AppendLiteral(attribute, i, result.operands)) continue;
    if (const std::optional<llvm::StringRef> text = attribute.String(i)) {
      spirv::AppendString(result.operands, *text);
      if (attribute.Int(0) != Word(spv::Decoration::LinkageAttributes)) {
        result.opcode = Op::OpDecorateString;
      }
    } else if (attribute.Constant(i) != nullptr && id_of && !member) {
      result.operands.push_back(id_of(IdOperand(attribute, i)));
      result.opcode = Op::OpDecorateId;
    } else {
      builder.Fail("argument " + llvm::Twine(i + 1) + " of '" + attribute.name() +
                   "' cannot be an operand of a decoration here");
    }
  }
  if (member) {
    result.opcode =
        result.opcode == Op::OpDecorate ? Op::OpMemberDecorate : Op::OpMemberDecorateString;
  }
  return result;
}

}  // namespace

llvm::Constant* IdOperand(Attribute attribute, unsigned index) {
  llvm::Constant* constant = attribute.Constant(index);
  auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant);
  if (number == nullptr || number->getBitWidth() != 64) return constant;
  return llvm::ConstantInt::get(attribute.context(), number->getValue().trunc(32));
}

std::optional<llvm::SmallVector<AttributeArgument, 4>> ForeignArguments(
    llvm::ArrayRef<llvm::MDOperand> operands) {
  llvm::SmallVector<AttributeArgument, 4> arguments;
  for (const llvm::MDOperand& operand : operands) {
    const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(operand.get());
    if (const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand)) {
      arguments.emplace_back(number->getLimitedValue(UINT32_MAX));
    } else if (text != nullptr && !arguments.empty()) {
      arguments.emplace_back(text->getString());
    } else {
      return std::nullopt;
    }
  }
  if (arguments.empty()) return std::nullopt;
  return arguments;
}

void RequireFeatures(ModuleBuilder& builder, Attributes attributes) {
  for (const Attribute attribute : attributes.All()) RequireFeature(builder, attribute);
}

void CollectAnnotations(ModuleBuilder& builder, Attributes attributes,
                        std::optional<unsigned> member, IdOfConstant id_of, Annotations& out) {
  const auto all = attributes.All();
  const size_t first = out.size();
  for (const Attribute attribute : all) {
    if (attribute.Is(Attr::kDecorate)) {
      // The user's own decoration of the same kind wins.
      const auto replaces = [&](Attribute other) {
        return other != attribute && IsUsers(other) && other.Int() == attribute.Int();
      };
      if (llvm::any_of(all, replaces)) continue;
    } else if (!IsUsers(attribute) && !attribute.Is(Attr::kDecorateId)) {
      RequireFeature(builder, attribute);
      continue;
    }
    spirv::Instruction decoration = Decoration(builder, attribute, member, id_of);
    if (!llvm::is_contained(llvm::drop_begin(out, first), decoration)) {
      out.push_back(std::move(decoration));
    }
  }
}

void Annotate(ModuleBuilder& builder, Id target, Annotations annotations) {
  for (spirv::Instruction& annotation : annotations) {
    annotation.operands[0] = target;
    const bool is_name = annotation.opcode == Op::OpName || annotation.opcode == Op::OpMemberName;
    builder.module()[is_name ? Section::kNames : Section::kAnnotations].push_back(
        std::move(annotation));
  }
}

std::optional<uint32_t> FindDecoration(Attributes attributes, spv::Decoration decoration) {
  std::optional<uint32_t> found;
  for (const Attribute attribute : attributes.All()) {
    const bool is_users = attribute.Is(Attr::kVkExtDecorate);
    if ((is_users || (!found && attribute.Is(Attr::kDecorate))) &&
        attribute.Int(0) == Word(decoration)) {
      found = static_cast<uint32_t>(attribute.Int(1).value_or(0));
    }
  }
  return found;
}

}  // namespace weft::selection
