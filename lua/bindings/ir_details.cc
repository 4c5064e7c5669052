#include "lua/bindings/ir_details.h"

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "lua/bindings/ir_calls.h"
#include "lua/bindings/ir_operands.h"
#include "lua/bindings/ir_text.h"
#include "pipeline/debug/inlined_calls.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operation_table.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

// An array of zeros takes no memory until its elements are listed.
constexpr uint64_t kMaxElements = 1 << 20;

// Of a vector, array or struct.
std::optional<uint64_t> CountOfParts(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return vector->getNumElements();
  if (type->isArrayTy()) return type->getArrayNumElements();
  return type->isStructTy() ? std::optional<uint64_t>(type->getStructNumElements()) : std::nullopt;
}

StringRef KindOf(const llvm::Type* type) {
  if (type->isIntegerTy()) return "integer";
  if (type->isFloatingPointTy()) return "float";
  if (type->isVectorTy()) return "vector";
  if (type->isArrayTy()) return "array";
  if (type->isStructTy()) return IsHandleType(type) ? "handle" : "struct";
  if (type->isPointerTy()) return "pointer";
  return type->isVoidTy() ? "void" : "other";
}

Record AttributeRecord(const IrRef& owner, Attribute attribute) {
  std::vector<Datum> arguments;
  // An attribute that the shader made up has its name as its first argument.
  const bool is_users = attribute.Is(Attr::kUser);
  const StringRef name = is_users ? attribute.String().value_or("") : attribute.name();
  for (unsigned i = is_users ? 1 : 0; i < attribute.size(); ++i) {
    if (const std::optional<StringRef> text = attribute.String(i)) {
      arguments.emplace_back(*text);
    } else if (const std::optional<int64_t> number = attribute.Int(i)) {
      arguments.emplace_back(*number);
    } else if (const std::optional<DeclaredType> type = attribute.Type(i)) {
      arguments.emplace_back(type->ToString());
    } else {
      arguments.push_back(owner.Wrap(attribute.Constant(i)));
    }
  }
  return {{"name", name}, {"arguments", arguments}};
}

Record DeclarationRecord(const IrRef& owner, Declaration declared) {
  std::vector<Record> attributes;
  for (const Attribute attribute : declared.attributes().All()) {
    attributes.push_back(AttributeRecord(owner, attribute));
  }
  const auto records = [&](llvm::ArrayRef<Declaration> parts) {
    std::vector<Record> list;
    for (const Declaration part : parts) list.push_back(DeclarationRecord(owner, part));
    return list;
  };
  DeclaredType inner = declared.type().Innermost();
  const bool is_object = inner.Is(DeclaredType::Kind::kObject);
  const Datum object = is_object ? Datum(inner.name()) : Datum();
  if (is_object) inner = inner.element().Innermost();
  return {{"name", declared.name()},
          {"type", declared.type().ToString()},
          {"object", object},
          {"attributes", attributes},
          {"fields", inner.Is(DeclaredType::Kind::kStruct) ? records(inner.fields()) : Datum()},
          {"parameters", records(declared.parameters())},
          {"location", LocationRecord(declared.location())}};
}

}  // namespace

Datum ScalarOf(Call&, IrRef self) {
  const llvm::Value* value = self.value;
  if (value->getType()->isVectorTy()) return {};
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value)) {
    if (integer->getBitWidth() == 1) return integer->isOne();
    return integer->getValue().trySExtValue();
  }
  const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value);
  if (real == nullptr || value->getType()->getScalarSizeInBits() > 64) return {};
  return real->getValueAPF().convertToDouble();
}

Datum UnsignedOf(Call&, IrRef self) {
  const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(self.value);
  if (integer == nullptr || integer->getType()->isVectorTy()) return {};
  return integer->getValue().tryZExtValue();
}

Datum ElementsOf(Call&, IrRef self) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(self.value);
  const std::optional<uint64_t> count = CountOfParts(self.value->getType());
  if (constant == nullptr || !count || *count > kMaxElements) return {};
  std::vector<Datum> elements;
  for (unsigned i = 0; i < *count; ++i)
    elements.push_back(self.Wrap(constant->getAggregateElement(i)));
  return elements;
}

bool IsUndefined(Call&, IrRef self) { return llvm::isa<llvm::UndefValue>(self.value); }

Datum DeclarationOf(Call&, IrRef self) {
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(self.value);
  const llvm::GlobalObject* global = parameter != nullptr
                                         ? parameter->getParent()
                                         : llvm::dyn_cast<llvm::GlobalObject>(self.value);
  const std::optional<Declaration> declared = global ? Declaration::Of(*global) : std::nullopt;
  if (!declared) return {};
  if (parameter == nullptr) return DeclarationRecord(self, *declared);
  const auto parameters = declared->parameters();
  if (parameters.size() != parameter->getParent()->arg_size()) return {};
  return DeclarationRecord(self, parameters[parameter->getArgNo()]);
}

Datum InitializerOf(Call&, IrRef self) {
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(self.value);
  return self.Wrap(global != nullptr && global->hasInitializer() ? global->getInitializer()
                                                                 : nullptr);
}

Datum ElementTypeOf(Call&, IrRef self) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(self.value)) {
    return TypeText(global->getValueType());
  }
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(self.value)) {
    return TypeText(variable->getAllocatedType());
  }
  const auto* path = llvm::dyn_cast<llvm::GEPOperator>(self.value);
  return path != nullptr ? TypeText(path->getSourceElementType()) : Datum();
}

Datum LlvmAttributesOf(Call&, IrRef self) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(self.value);
  const auto* function =
      call != nullptr ? call->getCalledFunction() : llvm::dyn_cast<llvm::Function>(self.value);
  if (call == nullptr && function == nullptr) return {};
  Record set;
  const auto add = [&](const llvm::AttributeList& list) {
    for (const llvm::Attribute attribute : list.getFnAttrs()) {
      if (attribute.isStringAttribute()) {
        set.push_back({attribute.getKindAsString().str(), attribute.getValueAsString()});
        continue;
      }
      // Such as memory(none).
      const std::string text = attribute.getAsString();
      const auto [name, argument] = StringRef(text).split('(');
      set.push_back({name.str(), argument.empty() ? Datum(true) : argument.drop_back().str()});
    }
  };
  if (function != nullptr) add(function->getAttributes());
  if (call != nullptr) add(call->getAttributes());
  return set;
}

Datum PredicateOf(Call&, const InstructionHandle& self) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(self.get())) {
    return llvm::AtomicRMWInst::getOperationName(update->getOperation());
  }
  const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(self.get());
  return comparison ? llvm::CmpInst::getPredicateName(comparison->getPredicate()) : Datum();
}

Record FlagsOf(Call&, const InstructionHandle& self) {
  const llvm::Instruction& it = *self.get();
  const bool may_wrap = llvm::isa<llvm::OverflowingBinaryOperator>(it);
  const std::pair<const char*, bool> flags[] = {
      {"exact", llvm::isa<llvm::PossiblyExactOperator>(it) && it.isExact()},
      {"nsw", may_wrap && it.hasNoSignedWrap()},
      {"nuw", may_wrap && it.hasNoUnsignedWrap()},
      {"precise", it.hasMetadata("weft.precise")},
      {"relaxed", it.hasMetadata("weft.relaxed")},
      {"volatile", it.isVolatile()},
  };
  Record set;
  for (const auto& [name, is_set] : flags) {
    if (is_set) set.push_back({name, true});
  }
  return set;
}

Datum IndicesOf(Call&, const InstructionHandle& self) {
  if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(self.get())) {
    return extract->getIndices().vec();
  }
  if (const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(self.get())) {
    return insert->getIndices().vec();
  }
  const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(self.get());
  return shuffle != nullptr ? shuffle->getShuffleMask().vec() : Datum();
}

Datum IncomingOf(Call&, const InstructionHandle& self) {
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(self.get());
  if (phi == nullptr) return {};
  std::vector<Record> edges;
  for (const auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
    edges.push_back({{"value", self.Wrap(value.get())}, {"block", self.Wrap(block)}});
  }
  return edges;
}

Datum CasesOf(Call&, const InstructionHandle& self) {
  std::vector<Record> edges;
  const auto add = [&](llvm::Value* value, llvm::BasicBlock* block) {
    edges.push_back({{"value", self.Wrap(value)}, {"block", self.Wrap(block)}});
  };
  if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(self.get())) {
    for (const auto& label : choice->cases()) add(label.getCaseValue(), label.getCaseSuccessor());
    add(nullptr, choice->getDefaultDest());
  } else if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(self.get())) {
    for (unsigned i = 0; i < branch->getNumSuccessors(); ++i) {
      add(branch->isConditional() ? llvm::ConstantInt::getBool(branch->getContext(), i == 0)
                                  : nullptr,
          branch->getSuccessor(i));
    }
  }
  return edges.empty() ? Datum() : edges;
}

Record TraitSetOf(Call&, const InstructionHandle& self) { return TraitSet(TraitsOf(self.get())); }

Datum PlaceOf(Call&, const InstructionHandle& self) {
  llvm::SmallVector<const llvm::DILocation*> chain;
  for (const llvm::DILocation* at = self->getDebugLoc().get(); at != nullptr; at = CallerOf(*at)) {
    if (at->getLine() != 0) chain.push_back(at);
  }
  Datum place;
  for (const llvm::DILocation* at : llvm::reverse(chain)) {
    Record record = {{"file", at->getFilename()},
                     {"line", at->getLine()},
                     {"column", at->getColumn()},
                     {"function_name", FunctionAt(*at)}};
    record.push_back({"inlined_at", std::move(place)});
    place = std::move(record);
  }
  return place;
}

llvm::Expected<Record> TypeInfo(Call&, const UnitHandle& unit, StringRef text) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  if (text == "label") return Record{{"kind", "other"}, {"scalar", text}};
  llvm::Type* type = nullptr;
  if (llvm::Error error = ParseType(text, *unit->ir).moveInto(type)) return error;
  Record info = {{"kind", KindOf(type)},
                 {"scalar", TypeText(type->getScalarType())},
                 {"count", CountOfParts(type)}};
  if (type->getScalarSizeInBits() != 0) info.push_back({"bits", type->getScalarSizeInBits()});
  if (type->isStructTy()) {
    info.push_back({"members", llvm::to_vector(llvm::map_range(type->subtypes(), TypeText))});
  } else if (CountOfParts(type)) {
    info.push_back({"element", TypeText(type->getContainedType(0))});
  }
  return info;
}

}  // namespace weft::lua
