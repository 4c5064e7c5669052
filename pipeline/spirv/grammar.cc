#include "pipeline/spirv/grammar.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>

namespace weft::spirv {
namespace {

// A name or an alias.
struct Spelling {
  Slice name;
  uint16_t entry;
};

// One for each operand kind, then the opcodes, then each extended set.
struct Group {
  Slice name;
  Category category;
  Slice entries;    // sorted by value
  Slice spellings;  // sorted by name
};

#include "pipeline/spirv/grammar_tables.inc"

template <typename Row>
std::span<const Row> Rows(const Row* table, Slice slice) {
  return {table + slice.start, slice.size};
}

std::string_view Text(Slice slice) { return {kCharacters + slice.start, slice.size}; }

const Group& GroupOf(OperandKind kind) { return kGroups[static_cast<size_t>(kind)]; }
const Group& GroupOf(ExtendedSet set) {
  return kGroups[kOpcodeGroup + 1 + static_cast<size_t>(set)];
}

const Entry* Find(const Group& group, uint32_t value) {
  const auto rows = Rows(kEntries, group.entries);
  // The usual values are small, and few below them are missing.
  constexpr uint32_t kDense = 96;
  if (value < kDense) {
    size_t end = std::min<size_t>(value + 1, rows.size());
    while (end > 0 && rows[end - 1].value > value) --end;
    return end > 0 && rows[end - 1].value == value ? &rows[end - 1] : nullptr;
  }
  const auto row = std::ranges::lower_bound(rows, value, {}, &Entry::value);
  return row != rows.end() && row->value == value ? &*row : nullptr;
}

const Entry* Find(const Group& group, std::string_view name) {
  const auto rows = Rows(kSpellings, group.spellings);
  const auto row =
      std::ranges::lower_bound(rows, name, {}, [](const Spelling& it) { return Text(it.name); });
  return row != rows.end() && Text(row->name) == name ? &kEntries[row->entry] : nullptr;
}

std::string_view NameOf(const Entry* entry) { return entry ? entry->Name() : "unknown"; }

}  // namespace

std::string_view Extension::Name() const { return Text(name); }
std::string_view Entry::Name() const { return Text(name); }
std::span<const Operand> Entry::Operands() const { return Rows(kOperands, operands); }
std::span<const Extension> Entry::Extensions() const { return Rows(kExtensions, extensions); }
std::span<const spv::Capability> Entry::Capabilities() const {
  return Rows(kCapabilities, capabilities);
}

const Entry* FindOpcode(spv::Op opcode) {
  const auto index = static_cast<size_t>(opcode);
  if (index >= std::size(kEntryOfOpcode) || kEntryOfOpcode[index] == 0) return nullptr;
  return &kEntries[kEntryOfOpcode[index]];
}

const Entry* FindOpcode(std::string_view name) { return Find(kGroups[kOpcodeGroup], name); }

const Entry* FindEnumerant(OperandKind kind, uint32_t value) { return Find(GroupOf(kind), value); }
const Entry* FindEnumerant(OperandKind kind, std::string_view name) {
  return Find(GroupOf(kind), name);
}

const Entry* FindExtended(ExtendedSet set, uint32_t number) { return Find(GroupOf(set), number); }
const Entry* FindExtended(ExtendedSet set, std::string_view name) {
  return Find(GroupOf(set), name);
}

std::string_view ImportName(ExtendedSet set) { return Text(GroupOf(set).name); }

std::optional<ExtendedSet> FindExtendedSet(std::string_view import_name) {
  for (const ExtendedSet set : {ExtendedSet::kGlsl, ExtendedSet::kOpenCl}) {
    if (ImportName(set) == import_name) return set;
  }
  return std::nullopt;
}

Category CategoryOf(OperandKind kind) { return GroupOf(kind).category; }
std::string_view KindName(OperandKind kind) { return Text(GroupOf(kind).name); }

std::string_view OpcodeName(spv::Op opcode) { return NameOf(FindOpcode(opcode)); }
std::string_view EnumerantName(OperandKind kind, uint32_t value) {
  return NameOf(FindEnumerant(kind, value));
}

}  // namespace weft::spirv
