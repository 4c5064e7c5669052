#include "pipeline/run/properties.h"

#include "llvm/ADT/STLExtras.h"
#include "pipeline/analysis/verify_flow.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/spirv/operands.h"

namespace weft {
namespace {

constexpr PropertyRow Flow(Property property, llvm::StringLiteral name, llvm::StringLiteral phrase,
                           Flaw (*verify)(llvm::Module&)) {
  return {
      .property = property, .name = name, .phrase = phrase, .is_lowering = false, .verify = verify};
}

constexpr PropertyRow ForShaders(Property property, llvm::StringLiteral name,
                                 llvm::StringLiteral phrase) {
  return {.property = property, .name = name, .phrase = phrase, .is_for_kernels = false};
}

constexpr PropertyRow kProperties[] = {
    Flow(Property::kTokens, "tokens", "a convergence token on every convergent call", VerifyTokens),
    Flow(Property::kDispatched, "dispatched", "the target's operations in place of HLSL's",
         nullptr),
    Flow(Property::kReducible, "reducible", "reducible control flow with legal branches",
         VerifyReducible),
    Flow(Property::kStructured, "structured", "structured control flow", VerifyStructured),

    {Property::kTypedMemory, "typed-memory", "typed accesses in place of byte copies"},
    {Property::kPlainIntegers, "plain-integers", "arithmetic only on integers of SPIR-V's widths"},
    {Property::kImported, "imported", "declared resources in place of Clang's bindings"},
    {Property::kOpenClExpanded, "opencl-expanded", "instructions in place of OpenCL C's functions"},
    ForShaders(Property::kWrapped, "wrapped", "an entry point around each shader"),
    ForShaders(Property::kFlatArrays, "flat-arrays",
               "single resources in place of the arrays to flatten"),
    {Property::kExpanded, "expanded", "instructions in place of LLVM's intrinsics"},
    ForShaders(Property::kInlined, "inlined", "no call that SPIR-V cannot make"),
    ForShaders(Property::kPromoted, "promoted",
               "no variable before an operand that has to be traced"),
    ForShaders(Property::kUnrolled, "unrolled",
               "no loop around an operand that has to be constant"),
    ForShaders(Property::kDirectResources, "direct-resources",
               "one known resource or variable at each access"),
    ForShaders(Property::kStageIo, "stage-io",
               "stage variables in place of streams and mesh outputs"),
    ForShaders(Property::kBound, "bound", "a binding for each resource"),
    ForShaders(Property::kLaidOut, "laid-out", "offsets and strides in each buffer"),
    ForShaders(Property::kFinished, "finished",
               "no intrinsic that still waits for a constant or a layout"),
    {Property::kHintsLowered, "hints-lowered",
     "no expectation or assumption that the options forbid"},
    {.property = Property::kDeclared,
     .name = "declared",
     .phrase = "a memory model, with the capabilities and extensions in use",
     .form = Form::kSpirv},
};

static_assert([] {
  size_t index = 0;
  for (const PropertyRow& row : kProperties) {
    if (static_cast<size_t>(row.property) != index++) return false;
  }
  return true;
}());

bool Concerns(const PropertyRow& row, const Unit& unit) {
  return row.is_for_kernels || !unit.target().HasPhysicalPointers();
}

constexpr FormRow kForms[] = {
    {Form::kSource, "source", "source text"},
    {Form::kIr, "ir", "LLVM IR"},
    {Form::kSpirv, "spirv", "SPIR-V instructions"},
    {Form::kBinary, "binary", "a SPIR-V binary"},
};

}  // namespace

llvm::ArrayRef<PropertyRow> PropertyTable() { return kProperties; }

Flaw VerifyProperty(const Unit& unit, Property property, PassList known) {
  assert(unit.form == RowOf(property).form);
  if (!Concerns(RowOf(property), unit)) return std::nullopt;
  if (RowOf(property).verify != nullptr) return RowOf(property).verify(*unit.ir);
  // A pass that provides more may verify more, too.
  const auto* provider = llvm::find_if(
      known, [&](const Pass* pass) { return pass->provides == Properties{property}; });
  if (provider == known.end()) {
    provider = llvm::find_if(known, [&](const Pass* pass) { return pass->provides.Has(property); });
  }
  if (provider == known.end() || (*provider)->verify == nullptr || !Applies(**provider, unit)) {
    return std::nullopt;
  }
  return (*provider)->verify(unit);
}

Properties GivenProperties(PassList known, const Unit& unit) {
  Properties given;
  Properties provided;
  for (const Pass* pass : known) (Applies(*pass, unit) ? provided : given).Add(pass->provides);
  given.Remove(provided);
  for (const PropertyRow& row : kProperties) {
    if (!Concerns(row, unit)) given.Add({row.property});
  }
  return given;
}

std::vector<llvm::StringRef> PropertyNames(Properties properties) {
  std::vector<llvm::StringRef> names;
  for (const PropertyRow& row : kProperties) {
    if (properties.Has(row.property)) names.push_back(row.name);
  }
  return names;
}

std::optional<std::string> VerifyIds(const spirv::Module& module) {
  const spirv::Definitions definitions(module);
  for (const std::vector<spirv::Instruction>& section : module.sections) {
    for (const spirv::Instruction& instruction : section) {
      if (instruction.result != 0 && &definitions[instruction.result] != &instruction) {
        return "%" + std::to_string(instruction.result) + " has two definitions";
      }
      spirv::Id missing = definitions[instruction.type].result == 0 ? instruction.type : 0;
      spirv::ForEachId(instruction, definitions, [&](size_t index) {
        const spirv::Id id = instruction.operands[index];
        if (definitions[id].result == 0) missing = id;
      });
      if (missing == 0) continue;
      return std::string(spirv::OpcodeName(instruction.opcode)) + " uses %" +
             std::to_string(missing) + ", which has no definition";
    }
  }
  return std::nullopt;
}

llvm::ArrayRef<FormRow> FormTable() { return kForms; }

std::optional<Form> FormNamed(llvm::StringRef name) {
  for (const FormRow& row : kForms) {
    if (row.name == name) return row.form;
  }
  return std::nullopt;
}

}  // namespace weft
