// Looks built-ins up in the tables, which are sorted by name.

#include "passes/parse_hlsl/builtins/builtins.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "llvm/ADT/bit.h"
#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "passes/parse_hlsl/builtins/signature.h"

namespace weft::hlsl {
namespace {

constexpr BuiltinTable (*kTables[])() = {
    MathBuiltins, MatrixBuiltins,          TextureBuiltins, BufferBuiltins, BitBuiltins,
    WaveBuiltins, SynchronizationBuiltins, StageBuiltins,   RayBuiltins,    VulkanBuiltins,
    NodeBuiltins, TessellationBuiltins,
};

bool BelongsTo(const BuiltinRow& row, const Type* object) {
  return object == nullptr ? row.objects == 0 : TraitsOf(object).Has(row.objects);
}

bool IsPassedIn(const BuiltinParameter& parameter) { return parameter.passing == Passing::kIn; }

// A bit for each table that may have the name. Most names that are asked for are the user's.
unsigned TablesWith(std::string_view name) {
  static_assert(std::size(kTables) <= 16);
  constexpr size_t kSlots = 2048;
  static constexpr auto kSlotOf = [](std::string_view word) {
    const auto letter = [&](size_t i) -> size_t { return static_cast<uint8_t>(word[i]); };
    const size_t size = word.size();
    return size == 0 ? 0
                     : (((size * 31 + letter(0)) * 31 + letter(size / 2)) * 31 + letter(size - 1)) %
                           kSlots;
  };
  static const auto tables_by_slot = [] {
    std::array<uint16_t, kSlots> tables = {};
    for (size_t i = 0; i < std::size(kTables); ++i) {
      for (const BuiltinRow& row : kTables[i]()) tables[kSlotOf(row.name)] |= 1U << i;
    }
    return tables;
  }();
  return tables_by_slot[kSlotOf(name)];
}

// Visits the rows of this name until `visit` returns true, and returns whether it did.
bool AnyRow(std::string_view name, const Type* object,
            llvm::function_ref<bool(const BuiltinRow&)> visit) {
  for (unsigned tables = TablesWith(name); tables != 0; tables &= tables - 1) {
    const BuiltinTable table = kTables[llvm::countr_zero(tables)]();
    auto row = std::partition_point(table.begin(), table.end(), [&](const BuiltinRow& other) {
      return Precedes(other.name, name);
    });
    for (; row != table.end() && row->name == name; ++row) {
      if (BelongsTo(*row, object) && visit(*row)) return true;
    }
  }
  return false;
}

}  // namespace

bool IsBuiltin(llvm::StringRef name, const Type* object) {
  return AnyRow(name, object, [](const BuiltinRow&) { return true; });
}

void FindBuiltinSignatures(TypeTable& types, const BuiltinUse& use,
                           llvm::SmallVectorImpl<BuiltinSignature>& signatures) {
  AnyRow(use.name, use.object, [&](const BuiltinRow& row) {
    std::optional<BuiltinSignature> signature = Instantiate(types, row, use);
    if (!signature) return false;
    signatures.push_back(*std::move(signature));
    return true;
  });
}

llvm::StringRef NameOf(const BuiltinSignature& signature) { return signature.row->name; }

bool IsBeyondDxc(const BuiltinSignature& signature, llvm::ArrayRef<const Type*> arguments) {
  const ArgumentTest dxc_takes = signature.row->lowering.dxc_takes;
  return llvm::any_of(llvm::zip(signature.parameters, arguments), [&](const auto& pair) {
    const auto& [parameter, argument] = pair;
    return argument->Is(Type::Kind::kStruct) ||
           (parameter.type->Is(Type::Kind::kScalar) && argument->IsNumeric() &&
            argument->components() > 1) ||
           (dxc_takes != nullptr && !dxc_takes(parameter.type, argument));
  });
}

bool IsChoice(const BuiltinSignature& signature) { return signature.row->lowering.is_choice; }

bool TakesShaderData(const BuiltinSignature& signature, size_t argument) {
  const llvm::ArrayRef<Slot> slots = signature.row->form.parameters();
  if (slots.empty()) return false;
  const Slot::Word word = slots[std::min(argument, slots.size() - 1)].word;
  return word == Slot::Word::kStruct || word == Slot::Word::kRest;
}

bool HasEffect(const BuiltinSignature& signature) {
  return signature.row->lowering.has_effect || signature.result->Is(Type::Kind::kVoid) ||
         !llvm::all_of(signature.parameters, IsPassedIn);
}

std::optional<BuiltinSignature> OnLiterals(TypeTable& types, BuiltinSignature signature,
                                           Scalar literal) {
  const Form& form = signature.row->form;
  const Scalar deduced = signature.result->scalar;
  if (form.result.word != Slot::Word::kDeduced || form.domain == Domain::kInteger ||
      IsFloat(deduced) != IsFloat(literal)) {
    return std::nullopt;
  }
  signature.result = types.WithScalar(signature.result, literal);
  for (BuiltinParameter& parameter : signature.parameters) {
    if (parameter.type->scalar == deduced) {
      parameter.type = types.WithScalar(parameter.type, literal);
    }
  }
  return signature;
}

std::vector<std::string> DescribeBuiltin(llvm::StringRef name, const Type* object) {
  std::vector<std::string> forms;
  AnyRow(name, object, [&](const BuiltinRow& row) {
    forms.push_back(Describe(row, object));
    return false;
  });
  return forms;
}

std::vector<llvm::StringRef> BuiltinNames(const Type* object) {
  std::vector<llvm::StringRef> names;
  for (const auto get_table : kTables) {
    for (const BuiltinRow& row : get_table()) {
      const llvm::StringRef name = row.name;
      if (BelongsTo(row, object) && (names.empty() || names.back() != name)) names.push_back(name);
    }
  }
  return names;
}

bool OnlyComputes(const BuiltinSignature& signature) {
  const auto has_row = [&](BuiltinTable table) {
    return std::less_equal()(table.data(), signature.row) &&
           std::less_equal()(signature.row, &table.back());
  };
  return llvm::all_of(signature.parameters, IsPassedIn) &&
         (has_row(MathBuiltins()) || has_row(MatrixBuiltins()) || has_row(BitBuiltins()));
}

llvm::Value* EmitBuiltin(ValueBuilder& builder, const BuiltinSignature& signature, Value object,
                         llvm::ArrayRef<Value> arguments) {
  const BuiltinCall call = {builder, builder.ir(), signature, object, arguments};
  llvm::Value* value = signature.row->lowering.emit(call);
  if (signature.result->Is(Type::Kind::kVoid)) return nullptr;
  if (value != nullptr) return value;
  // After an error, the caller goes on with a value of the right type.
  const bool is_address = signature.result_kind == BuiltinSignature::Result::kAddress ||
                          signature.result_kind == BuiltinSignature::Result::kConstAddress;
  return llvm::PoisonValue::get(is_address ? call.ir.getPtrTy() : call.result());
}

}  // namespace weft::hlsl
