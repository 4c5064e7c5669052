// An entry point takes and returns nothing: its data is in variables, which the application and the
// neighbouring stages find. So each shader gets a wrapper. For SPIR-V:
//
//   float4 main(float2 uv : UV)       @in.var.UV           Input, Location 0
//       : SV_Target;              =>  @out.var.SV_Target   Output, Location 0
//                                     void main() { out.var.SV_Target = src.main(in.var.UV); }
//
// The checks, the signature and the wrapper are the same for every target. What the variables and
// the entry point look like is up to the target's convention (convention.h), and all that is SPIR-V
// is in spirv/.
//
// When it is done, every entry point is a `void()` function with `entry_point` for SPIR-V, and
// otherwise with `stage`. Streams and mesh outputs stand behind a `port` global until
// lower-stage-io.

#include <map>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "passes/entry_points/convention.h"
#include "passes/entry_points/counter_order.h"
#include "passes/entry_points/shader.h"
#include "passes/entry_points/wrapper.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operations.h"

namespace weft::entry_points {
namespace {

// How LLVM marks an entry point.
constexpr llvm::StringLiteral kShaderAttribute = "hlsl.shader";
constexpr llvm::StringLiteral kGroupSizeAttribute = "hlsl.numthreads";

void AddLlvmAttributes(const Shader& shader, llvm::Function& entry) {
  entry.addFnAttr(llvm::Attribute::Convergent);
  entry.addFnAttr(llvm::Attribute::NoUnwind);
  entry.addFnAttr(kShaderAttribute, RowOf(shader.stage).name);
  if (const std::optional<Attribute> size = shader.source.attributes().Find(Attr::kNumThreads)) {
    const auto text = [&](unsigned i) { return std::to_string(size->Int(i).value_or(1)); };
    entry.addFnAttr(kGroupSizeAttribute, text(0) + "," + text(1) + "," + text(2));
  }
}

bool Wrap(Unit& unit, const Convention& convention, const Shader& shader, llvm::Function& source) {
  const Attributes attributes = shader.source.attributes();
  auto* entry = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(source.getContext()), /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, "", *unit.ir);
  if (attributes.Has(Attr::kExport)) {
    entry->setName(source.getName() + ".entry");
  } else {
    entry->takeName(&source);
    source.setName("src." + entry->getName());
    source.setLinkage(llvm::Function::InternalLinkage);
  }
  if (const llvm::DISubprogram* scope = source.getSubprogram()) {
    llvm::TempDISubprogram copy = scope->clone();
    copy->replaceRetainedNodes(nullptr);
    entry->setSubprogram(llvm::MDNode::replaceWithDistinct(std::move(copy)));
  }
  AddLlvmAttributes(shader, *entry);
  source.removeFnAttr(kShaderAttribute);
  source.removeFnAttr(kGroupSizeAttribute);
  SetAttributes(source, attributes.Without(Attr::kShader)
                            .Without(Attr::kVkSpvExecutionMode)
                            .Without(Attr::kClipPlanes));
  return convention.declare_entry(unit, shader, *entry) &&
         BuildWrapper(unit, convention, shader, source, *entry);
}

// Another front end has written the wrapper, and says the rest in LLVM's attributes.
std::optional<Shader> ReadForeignShader(Unit& unit, const llvm::Function& entry) {
  if (!entry.arg_empty() || !entry.getReturnType()->isVoidTy()) {
    unit.Error(Location{}, "entry point '" + entry.getName() + "' must take and return nothing");
    return std::nullopt;
  }
  Attributes attributes = AttributesOf(entry).With(
      Attr::kShader, {entry.getFnAttribute(kShaderAttribute).getValueAsString()});
  if (entry.hasFnAttribute(kGroupSizeAttribute)) {
    llvm::SmallVector<AttributeArgument, 3> sizes;
    for (const llvm::StringRef text :
         llvm::split(entry.getFnAttribute(kGroupSizeAttribute).getValueAsString(), ',')) {
      int64_t size = 0;
      sizes.emplace_back(text.trim().getAsInteger(10, size) ? 0 : size);
    }
    attributes = attributes.With(Attr::kNumThreads, sizes);
  }
  const DeclaredType nothing = DeclaredType::Scalar(entry.getContext(), DeclaredType::Kind::kVoid);
  return ReadShader(unit, Declaration::Get(entry.getName(), nothing, attributes));
}

// The application asks for an entry point by its stage and its name.
using Names = std::map<std::pair<Stage, llvm::StringRef>, Declaration>;

bool TakeName(Unit& unit, const Shader& shader, Names& names) {
  const Declaration source = shader.source;
  const auto [first, is_new] = names.try_emplace({shader.stage, source.name()}, source);
  if (is_new) return true;
  unit.Error(source.location(), "there is already " + llvm::Twine(RowOf(shader.stage).noun) +
                                    " called '" + source.name() + "'");
  unit.Note(first->second.location(), "the first is here");
  return false;
}

bool DeclareShaders(Unit& unit, const Convention& convention,
                    llvm::ArrayRef<llvm::Function*> functions) {
  Names names;
  bool good = true;
  for (llvm::Function* function : functions) {
    const std::optional<Declaration> declaration = Declaration::Of(*function);
    const bool is_own = declaration && declaration->attributes().Has(Attr::kShader);
    const std::optional<Shader> shader =
        is_own ? ReadShader(unit, *declaration) : ReadForeignShader(unit, *function);
    good &= shader && TakeName(unit, *shader, names) &&
            (is_own ? Wrap(unit, convention, *shader, *function)
                    : convention.declare_entry(unit, *shader, *function));
  }
  return good;
}

const Convention& ConventionOf(const Unit& unit) {
  return unit.target().IsSpirv() ? SpirvConvention() : NeutralConvention();
}

bool IsShader(const llvm::Function& function) {
  return AttributesOf(function).Has(Attr::kShader) || function.hasFnAttribute(kShaderAttribute);
}

bool IsEntryPoint(const llvm::Function& function) {
  const Attributes attributes = AttributesOf(function);
  return attributes.Has(Attr::kEntryPoint) || attributes.Has(Attr::kStage);
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const Convention& convention = ConventionOf(unit);
  const Outcome prepared = convention.prepare(unit);
  if (prepared == Outcome::kFailed) return prepared;

  llvm::SmallVector<llvm::Function*, 4> shaders;
  llvm::SmallVector<llvm::Function*, 4> roots;
  for (llvm::Function& function : *unit.ir) {
    if (function.isDeclaration() || IsEntryPoint(function)) continue;
    const bool is_shader = IsShader(function);
    if (is_shader) shaders.push_back(&function);
    if (is_shader || AttributesOf(function).Has(Attr::kExport)) roots.push_back(&function);
  }
  if (!roots.empty()) {
    if (llvm::Function* initializer = unit.ir->getFunction(kStaticInitializer)) {
      roots.insert(roots.begin(), initializer);
    }
    RecordCounterOrder(*unit.ir, roots);
  }
  if (!DeclareShaders(unit, convention, shaders)) return Outcome::kFailed;
  return ChangedIf(convention.finish(*unit.ir) || !roots.empty() || prepared == Outcome::kChanged);
}

Flaw Verify(const Unit& unit) {
  for (const llvm::Function& function : *unit.ir) {
    if (function.isDeclaration() || !IsShader(function) || IsEntryPoint(function)) continue;
    return "@" + function.getName().str() + " has no entry point";
  }
  if (llvm::any_of(*unit.ir, IsEntryPoint)) return std::nullopt;
  // A library without shaders has no entry point to show that the pass has run.
  Unit copy = ScratchCopy(unit);
  const Convention& convention = ConventionOf(unit);
  if (convention.prepare(copy) == Outcome::kUnchanged && !convention.finish(*copy.ir))
    return std::nullopt;
  return "some variables are not yet as the target has them";
}

}  // namespace
}  // namespace weft::entry_points

namespace weft::passes {

const Pass& EntryPoints() {
  static constexpr Pass kPass = {
      .name = "entry-points",
      .summary = "Wrap each shader in an entry point, with its inputs, outputs and modes",
      .provides = {Property::kWrapped},
      .invalidates = {Property::kTokens, Property::kDispatched, Property::kStructured,
                      Property::kExpanded, Property::kInlined, Property::kDirectResources,
                      Property::kStageIo, Property::kBound, Property::kLaidOut,
                      Property::kFinished},
      .verify = entry_points::Verify,
      .run = entry_points::Run,
  };
  return kPass;
}

}  // namespace weft::passes
