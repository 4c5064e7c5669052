#include "lua/bindings/spirv_handles.h"

#include <array>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "lua/bindings/ir_handles.h"
#include "pipeline/run/properties.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/lines.h"
#include "pipeline/spirv/operands.h"
#include "pipeline/spirv/reflection.h"

namespace weft::lua {

using llvm::StringRef;
using spirv::Category;
using spirv::Instruction;
using spirv::OperandKind;

struct SpirvPlace {
  size_t section = 0;
  size_t index = 0;
  bool erased = false;
};

// A place for each instruction, which insertions and erasures keep up to date. It lasts until a
// pass runs. A binary is decoded into the unit's module for that time, and encoded after each edit.
struct SpirvView {
  std::array<std::vector<std::shared_ptr<SpirvPlace>>, spirv::kSectionCount> places;
  std::optional<spirv::Definitions> definitions;
};

namespace {

constexpr const char* kSectionNames[] = {
    "capabilities", "extensions", "imports",     "memory_model", "entry_points", "execution_modes",
    "sources",      "names",      "annotations", "globals",      "functions",
};
static_assert(std::size(kSectionNames) == spirv::kSectionCount);

llvm::Error OpenView(UnitState& state) {
  Unit& unit = *state.unit;
  if (unit.form < Form::kSpirv) {
    return Fail("the unit is " + RowOf(unit.form).phrase + " here, not yet SPIR-V");
  }
  if (state.spirv) return llvm::Error::success();
  if (unit.form == Form::kBinary) {
    if (llvm::Error error = spirv::Decode(unit.binary).moveInto(unit.spirv)) return error;
  }
  state.spirv = std::make_shared<SpirvView>();
  for (size_t section = 0; section < spirv::kSectionCount; ++section) {
    for (size_t index = 0; index < unit.spirv.sections[section].size(); ++index) {
      state.spirv->places[section].push_back(std::make_shared<SpirvPlace>(section, index));
    }
  }
  return llvm::Error::success();
}

const spirv::Definitions& DefinitionsOf(UnitState& state) {
  std::optional<spirv::Definitions>& definitions = state.spirv->definitions;
  return definitions ? *definitions : definitions.emplace(state.unit->spirv);
}

void NoteEdit(UnitState& state, size_t section) {
  for (const auto [index, place] : llvm::enumerate(state.spirv->places[section]))
    place->index = index;
  state.spirv->definitions.reset();
  if (state.unit->form == Form::kBinary) state.unit->binary = spirv::Encode(state.unit->spirv);
  state.Touch();
}

// Reading. An operand is a string, the name of an enumerant, or else a word.

struct OperandSpan {
  OperandKind kind;
  size_t first;
};

std::vector<OperandSpan> Spans(const Instruction& instruction, UnitState& state) {
  std::vector<OperandSpan> spans;
  const size_t explained = spirv::ForEachOperand(
      instruction, DefinitionsOf(state),
      [&](OperandKind kind, size_t index) { spans.push_back({kind, index}); });
  // The further words of a wide literal, and those that the grammar lacks, stand alone.
  std::vector<OperandSpan> all;
  for (size_t word = 0, next = 0; word < instruction.operands.size(); ++word) {
    if (next < spans.size() && spans[next].first == word) {
      all.push_back(spans[next++]);
    } else if (word >= explained || all.empty() || all.back().kind != OperandKind::kLiteralString) {
      all.push_back({OperandKind::kLiteralInteger, word});
    }
  }
  return all;
}

Datum OperandValue(const Instruction& instruction, const OperandSpan& span) {
  if (span.kind == OperandKind::kLiteralString) {
    return std::string(spirv::StringAt(instruction, span.first));
  }
  const uint32_t word = instruction.operands[span.first];
  if (spirv::CategoryOf(span.kind) != Category::kValueEnum) return word;
  const spirv::Entry* enumerant = spirv::FindEnumerant(span.kind, word);
  return enumerant != nullptr ? Datum(enumerant->Name()) : word;
}

std::vector<Datum> Operands(Call&, const SpirvHandle& self) {
  std::vector<Datum> operands;
  for (const OperandSpan& span : Spans(*self, *self.state)) {
    operands.push_back(OperandValue(*self, span));
  }
  return operands;
}

std::string Text(Call&, const SpirvHandle& self) {
  std::string text = self->result != 0 ? "%" + llvm::utostr(self->result) + " = " : "";
  text += spirv::OpcodeName(self->opcode);
  if (self->type != 0) text += " %" + llvm::utostr(self->type);
  for (const auto [kind, first] : Spans(*self, *self.state)) {
    const uint32_t word = self->operands[first];
    if (kind == OperandKind::kLiteralString) {
      text += " \"" + std::string(spirv::StringAt(*self, first)) + "\"";
    } else if (spirv::CategoryOf(kind) == Category::kValueEnum) {
      text += " " + std::string(spirv::EnumerantName(kind, word));
    } else {
      text += (spirv::CategoryOf(kind) == Category::kId ? " %" : " ") + llvm::utostr(word);
    }
  }
  return text;
}

StringRef Opcode(Call&, const SpirvHandle& self) { return spirv::OpcodeName(self->opcode); }
Datum Result(Call&, const SpirvHandle& self) {
  return self->result ? Datum(self->result) : Datum();
}
Datum Type(Call&, const SpirvHandle& self) { return self->type ? Datum(self->type) : Datum(); }
StringRef Section(Call&, const SpirvHandle& self) { return kSectionNames[self.place->section]; }

Datum Where(Call&, const SpirvHandle& self) {
  return LocationRecord(spirv::Locate(self.state->unit->spirv, *self));
}

// Writing.

llvm::Error AppendOperand(Instruction& instruction, Slot value, UnitState& state) {
  if (const SpirvHandle* other = value.GetIf<SpirvHandle>()) {
    if (llvm::Error error = other->Check()) return error;
    instruction.operands.push_back((*other)->result);
    return llvm::Error::success();
  }
  uint32_t& word = instruction.operands.emplace_back(0);
  if (value.type() == LUA_TNUMBER && lua_isinteger(value.state(), value.index()) == 0) {
    word = std::bit_cast<uint32_t>(static_cast<float>(lua_tonumber(value.state(), value.index())));
    return llvm::Error::success();
  }
  if (value.type() != LUA_TSTRING) return Read(value, word);

  const StringRef text = lua_tostring(value.state(), value.index());
  const OperandKind kind = Spans(instruction, state).back().kind;
  if (kind == OperandKind::kLiteralString) {
    instruction.operands.pop_back();
    spirv::AppendString(instruction.operands, text);
    return llvm::Error::success();
  }
  const Category category = spirv::CategoryOf(kind);
  if (category != Category::kValueEnum && category != Category::kBitEnum) {
    return value.Mismatch("a number");
  }
  for (const StringRef name : llvm::split(text, '|')) {
    const spirv::Entry* enumerant = spirv::FindEnumerant(kind, std::string_view(name));
    if (enumerant == nullptr)
      return Fail("'" + name + "' is no " + StringRef(spirv::KindName(kind)));
    word |= enumerant->value;
  }
  return llvm::Error::success();
}

// Later passes index tables by id, and rely on the operands that the grammar promises.
llvm::Error CheckShape(const Instruction& instruction, UnitState& state) {
  const StringRef name = spirv::OpcodeName(instruction.opcode);
  const spirv::Id bound = state.unit->spirv.bound;
  bool ids_exist = instruction.type < bound;
  const size_t explained = spirv::ForEachId(instruction, DefinitionsOf(state), [&](size_t index) {
    ids_exist &= instruction.operands[index] != 0 && instruction.operands[index] < bound;
  });
  if (!ids_exist) return Fail(name + " names an id that the module does not have");
  const spirv::Entry* entry = spirv::FindOpcode(instruction.opcode);
  if (entry == nullptr) return llvm::Error::success();
  const size_t required = llvm::count_if(entry->Operands(), [](const spirv::Operand& operand) {
    return operand.quantifier == spirv::Quantifier::kOne;
  });
  if (instruction.operands.size() < required) return Fail(name + " needs more operands");
  if (explained < instruction.operands.size() ||
      spirv::WordCount(instruction) > spirv::kMaxInstructionWords) {
    return Fail(name + " has more operands than it takes");
  }
  return llvm::Error::success();
}

// From { "OpIAdd", a, b, type = t }. A result is `result`, or else a new id.
llvm::Expected<Instruction> ReadInstruction(Slot table, UnitState& state, spirv::Id result) {
  if (table.type() != LUA_TTABLE)
    return table.Mismatch("a table such as { \"OpName\", id, \"x\" }");
  if (llvm::Error error = table.CheckKeys({"type"})) return error;
  StringRef name;
  if (llvm::Error error = Read(table.At(1), name)) return error;
  const spirv::Entry* entry = spirv::FindOpcode(std::string_view(name));
  if (entry == nullptr) return Fail("there is no opcode '" + name + "'");

  Instruction instruction = {.opcode = entry->Opcode()};
  if (entry->has_type != !table["type"].IsNil()) {
    return Fail(name + (entry->has_type ? " needs a `type`" : " has no `type`"));
  }
  if (entry->has_type) {
    if (llvm::Error error = AppendOperand(instruction, table["type"], state)) return error;
    instruction.type = instruction.operands.front();
    instruction.operands.clear();
    if (instruction.type == 0) return Fail(name + " needs a `type`");
  }
  for (lua_Integer i = 2; i <= table.Length(); ++i) {
    const Scope scope(table.state());
    if (llvm::Error error = AppendOperand(instruction, table.At(i), state)) return error;
  }
  if (llvm::Error error = CheckShape(instruction, state)) return error;
  if (entry->has_result) instruction.result = result != 0 ? result : state.unit->spirv.NewId();
  return instruction;
}

template <size_t kOffset>
llvm::Expected<SpirvHandle> Insert(Call&, const SpirvHandle& self, Slot table) {
  UnitState& state = *self.state;
  llvm::Expected<Instruction> instruction = ReadInstruction(table, state, 0);
  if (!instruction) return instruction.takeError();
  const size_t section = self.place->section;
  const size_t index = self.place->index + kOffset;
  std::vector<Instruction>& instructions = state.unit->spirv.sections[section];
  auto& places = state.spirv->places[section];
  instructions.insert(instructions.begin() + index, std::move(*instruction));
  places.insert(places.begin() + index, std::make_shared<SpirvPlace>(section));
  NoteEdit(state, section);
  return SpirvHandle{self.state, places[index]};
}

llvm::Error Overwrite(const SpirvHandle& self, Instruction instruction) {
  if (instruction == *self) return llvm::Error::success();
  *self = std::move(instruction);
  NoteEdit(*self.state, self.place->section);
  return llvm::Error::success();
}

llvm::Error Replace(Call&, const SpirvHandle& self, Slot table) {
  llvm::Expected<Instruction> instruction = ReadInstruction(table, *self.state, self->result);
  return instruction ? Overwrite(self, std::move(*instruction)) : instruction.takeError();
}

llvm::Error SetOperand(Call&, const SpirvHandle& self, int64_t position, Slot value) {
  const std::vector<OperandSpan> spans = Spans(*self, *self.state);
  if (position < 1 || position > std::ssize(spans)) {
    return Fail("there is no operand " + llvm::Twine(position) + " among " +
                llvm::Twine(spans.size()));
  }
  Instruction edited = *self;
  edited.operands.resize(spans[position - 1].first);
  if (llvm::Error error = AppendOperand(edited, value, *self.state)) return error;
  if (position < std::ssize(spans)) {
    llvm::append_range(edited.operands, llvm::drop_begin(self->operands, spans[position].first));
  }
  if (llvm::Error error = CheckShape(edited, *self.state)) return error;
  return Overwrite(self, std::move(edited));
}

llvm::Error Erase(Call&, const SpirvHandle& self) {
  const auto [section, index, erased] = *self.place;
  std::vector<Instruction>& instructions = self.state->unit->spirv.sections[section];
  auto& places = self.state->spirv->places[section];
  instructions.erase(instructions.begin() + index);
  places.erase(places.begin() + index);
  self.place->erased = true;
  NoteEdit(*self.state, section);
  return llvm::Error::success();
}

constexpr Member kMembers[] = {
    Method<Erase>("erase"),
    Method<Insert<1>>("insert_after"),
    Method<Insert<0>>("insert_before"),
    Getter<Where>("location"),
    Getter<Opcode>("opcode"),
    Getter<Operands>("operands"),
    Method<Replace>("replace"),
    Getter<Result>("result"),
    Getter<Section>("section"),
    Method<SetOperand>("set_operand"),
    Method<Text>("text"),
    Getter<Type>("type"),
};

Datum FromJson(const llvm::json::Value& value) {
  if (const llvm::json::Object* object = value.getAsObject()) {
    Record record;
    for (const auto& [key, member] : *object) record.push_back({key.str(), FromJson(member)});
    return record;
  }
  if (const llvm::json::Array* array = value.getAsArray()) {
    std::vector<Datum> list;
    for (const llvm::json::Value& element : *array) list.push_back(FromJson(element));
    return list;
  }
  if (const std::optional<StringRef> text = value.getAsString()) return text->str();
  if (const std::optional<int64_t> integer = value.getAsInteger()) return *integer;
  if (const std::optional<double> number = value.getAsNumber()) return *number;
  return value.getAsBoolean();
}

}  // namespace

const Class& SpirvHandle::Descriptor() {
  static constexpr Class kClass = {"weft.SpirvInstruction", kMembers};
  return kClass;
}

llvm::Error SpirvHandle::Check() const {
  if (llvm::Error error = UnitHandle{state}.Check()) return error;
  if (place->erased) return Fail("stale handle: this instruction has been erased");
  if (!state->spirv || place->index >= state->spirv->places[place->section].size() ||
      state->spirv->places[place->section][place->index] != place) {
    return Fail("stale handle: a pass has run since this instruction was read");
  }
  return llvm::Error::success();
}

Instruction& SpirvHandle::operator*() const {
  return state->unit->spirv.sections[place->section][place->index];
}

llvm::Expected<Iterator> SpirvInstructions(Call&, const UnitHandle& unit,
                                           std::optional<StringRef> opcode) {
  if (llvm::Error error = OpenView(*unit.state)) return error;
  const spirv::Entry* wanted = opcode ? spirv::FindOpcode(std::string_view(*opcode)) : nullptr;
  if (opcode && wanted == nullptr) return Fail("there is no opcode '" + *opcode + "'");
  std::vector<SpirvHandle> handles;
  for (const auto& section : unit.state->spirv->places) {
    for (const std::shared_ptr<SpirvPlace>& place : section) {
      const SpirvHandle handle = {unit.state, place};
      if (wanted == nullptr || handle->opcode == wanted->Opcode()) handles.push_back(handle);
    }
  }
  return Iterator{std::move(handles)};
}

llvm::Expected<Datum> Definition(Call&, const UnitHandle& unit, uint32_t id) {
  if (llvm::Error error = OpenView(*unit.state)) return error;
  const Instruction* found = &DefinitionsOf(*unit.state)[id];
  for (const auto [section, instructions] : llvm::enumerate(unit->spirv.sections)) {
    const Instruction* first = instructions.data();
    if (std::less()(found, first) || !std::less()(found, first + instructions.size())) continue;
    return SpirvHandle{unit.state, unit.state->spirv->places[section][found - first]};
  }
  return Datum();
}

llvm::Expected<Datum> Reflect(Call&, const UnitHandle& unit) {
  if (llvm::Error error = OpenView(*unit.state)) return error;
  llvm::Expected<spirv::Reflection> reflection = spirv::Reflect(unit->spirv);
  if (!reflection) return reflection.takeError();
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(spirv::ToJson(*reflection));
  if (!json) return json.takeError();
  return FromJson(*json);
}

llvm::Expected<std::vector<Record>> Bindings(Call&, const UnitHandle& unit) {
  if (llvm::Error error = OpenView(*unit.state)) return error;
  llvm::Expected<spirv::Reflection> reflection = spirv::Reflect(unit->spirv);
  if (!reflection) return reflection.takeError();
  std::vector<Record> bindings;
  for (const spirv::Variable& variable : reflection->variables) {
    if (!variable.IsDescriptor() || variable.heap) continue;
    bindings.push_back({{"name", variable.name},
                        {"id", variable.id},
                        {"set", variable.set},
                        {"binding", variable.binding},
                        {"count", variable.count}});
  }
  return bindings;
}

}  // namespace weft::lua
