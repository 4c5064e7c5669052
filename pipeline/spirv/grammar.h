// SPIR-V's grammar as constant tables, generated from SPIRV-Headers. A look-up gives null for what
// the grammar does not know, which inline SPIR-V may well name.

#ifndef PIPELINE_SPIRV_GRAMMAR_H_
#define PIPELINE_SPIRV_GRAMMAR_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// OperandKind and InstructionClass: the grammar's names behind a `k`, as in OperandKind::kIdRef,
// OperandKind::kImageOperands and InstructionClass::kTypeDeclaration.
#include "pipeline/spirv/grammar_kinds.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::spirv {

enum class Category : uint8_t { kId, kLiteral, kValueEnum, kBitEnum, kComposite };
enum class Quantifier : uint8_t { kOne, kOptional, kMany };
enum class ExtendedSet : uint8_t { kGlsl, kOpenCl };

// A version as a module's header spells it.
constexpr uint32_t Version(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }
// The version of what only an extension provides.
inline constexpr uint32_t kNoVersion = 0xFFFFFFFF;

struct Operand {
  OperandKind kind;
  Quantifier quantifier;
};

// A run of rows in one of the tables.
struct Slice {
  uint16_t start;
  uint16_t size;
};

struct Extension {
  std::string_view Name() const;

  Slice name;
};

// An opcode, an extended instruction or an enumerant.
struct Entry {
  std::string_view Name() const;
  // An instruction's operands after its result, or the parameters that follow an enumerant.
  std::span<const Operand> Operands() const;
  // Any one of these enables it. For a capability, they are the ones that it implies.
  std::span<const spv::Capability> Capabilities() const;
  // Any one of these provides it before `version`.
  std::span<const Extension> Extensions() const;

  spv::Op Opcode() const { return static_cast<spv::Op>(value); }

  uint32_t value;  // for a bit of a mask, the mask with that bit
  uint32_t version;
  InstructionClass instruction_class;  // these six describe opcodes only
  bool has_type;
  bool has_result;
  // Most instructions are some ids and then some literals of one word: so many ids, and so many
  // words in all. What comes after those takes a walk over Operands().
  uint8_t leading_ids;
  uint8_t simple_words;
  bool has_enumerants;  // among its operands, or as the value of one, as a scope is
  Slice name, operands, capabilities, extensions;
};

const Entry* FindOpcode(spv::Op opcode);
const Entry* FindOpcode(std::string_view name);  // "OpDot"

const Entry* FindEnumerant(OperandKind kind, uint32_t value);
const Entry* FindEnumerant(OperandKind kind, std::string_view name);  // kBuiltIn, "SubgroupSize"

const Entry* FindExtended(ExtendedSet set, uint32_t number);
const Entry* FindExtended(ExtendedSet set, std::string_view name);  // kGlsl, "Sqrt"

// The name that OpExtInstImport gives, such as "GLSL.std.450".
std::string_view ImportName(ExtendedSet set);
std::optional<ExtendedSet> FindExtendedSet(std::string_view import_name);

Category CategoryOf(OperandKind kind);
std::string_view KindName(OperandKind kind);

// These give "unknown" for what the grammar does not know.
std::string_view OpcodeName(spv::Op opcode);
std::string_view EnumerantName(OperandKind kind, uint32_t value);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_GRAMMAR_H_
