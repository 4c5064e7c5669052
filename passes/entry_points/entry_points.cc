// A SPIR-V entry point takes and returns nothing: its data is in variables, which the application
// and the neighbouring stages find by location or as built-ins. So each shader gets a wrapper.
//
//   float4 main(float2 uv : UV)       @in.var.UV           Input, Location 0
//       : SV_Target;              =>  @out.var.SV_Target   Output, Location 0
//                                     void main() { out.var.SV_Target = src.main(in.var.UV); }
//
// When it is done, every entry point is a `void()` function with `entry_point` and its execution
// modes. Streams and mesh outputs stand behind a `port` global until lower-stage-io.

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "passes/entry_points/counter_order.h"
#include "passes/entry_points/stages.h"
#include "passes/entry_points/wrapper.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operations.h"

namespace weft::entry_points {
namespace {

// How LLVM marks an entry point.
constexpr llvm::StringLiteral kShaderAttribute = "hlsl.shader";
constexpr llvm::StringLiteral kGroupSizeAttribute = "hlsl.numthreads";

const Stage* StageOf(Unit& unit, Declaration source) {
  const llvm::StringRef name = source.attributes().String(Attr::kShader).value_or("");
  const Stage* stage = FindStage(name);
  if (stage == nullptr) {
    unit.Error(source.location(), name.equals_insensitive("node")
                                      ? "'" + source.name() + "': work graphs are not supported"
                                      : "'" + source.name() + "' has unknown stage '" + name + "'");
  }
  return stage;
}

bool DeclareEntryPoint(Unit& unit, const Stage& stage, Declaration source, llvm::Function& entry) {
  const Options& options = unit.options;
  const bool is_renamed =
      !options.entry_point_name.empty() && options.stage != weft::Stage::kLibrary;
  Attributes attributes =
      Attributes::Get(entry.getContext())
          .With(Attr::kEntryPoint,
                {ModelOf(unit, stage),
                 is_renamed ? llvm::StringRef(options.entry_point_name) : source.name()});
  for (const Attribute attribute : LowerInlineSpirvAttributes(source.attributes()).All()) {
    if (attribute.IsAnyOf({Attr::kCapability, Attr::kExtension, Attr::kExecutionMode})) {
      attributes = attributes.With(attribute);
    }
  }
  Declaration::Get(source.name(),
                   DeclaredType::Scalar(entry.getContext(), DeclaredType::Kind::kVoid), attributes,
                   source.location())
      .AttachTo(entry);
  return AddExecutionModes(unit, stage, source, entry);
}

void AddLlvmAttributes(const Stage& stage, Declaration source, llvm::Function& entry) {
  entry.addFnAttr(llvm::Attribute::Convergent);
  entry.addFnAttr(llvm::Attribute::NoUnwind);
  entry.addFnAttr(kShaderAttribute, stage.name);
  if (const std::optional<Attribute> size = source.attributes().Find(Attr::kNumThreads)) {
    const auto text = [&](unsigned i) { return std::to_string(size->Int(i).value_or(1)); };
    entry.addFnAttr(kGroupSizeAttribute, text(0) + "," + text(1) + "," + text(2));
  }
}

bool Wrap(Unit& unit, llvm::Function& source, Declaration declaration) {
  const Stage* stage = StageOf(unit, declaration);
  if (stage == nullptr) return false;
  auto* entry = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(source.getContext()), /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, "", *unit.ir);
  if (declaration.attributes().Has(Attr::kExport)) {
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
  AddLlvmAttributes(*stage, declaration, *entry);
  source.removeFnAttr(kShaderAttribute);
  source.removeFnAttr(kGroupSizeAttribute);
  SetAttributes(source,
                declaration.attributes().Without(Attr::kShader).Without(Attr::kVkSpvExecutionMode));
  return DeclareEntryPoint(unit, *stage, declaration, *entry) &&
         BuildWrapper(unit, *stage, source, *entry);
}

// Another front end has written the wrapper, and says the rest in LLVM's attributes.
bool Adopt(Unit& unit, llvm::Function& entry) {
  llvm::LLVMContext& context = entry.getContext();
  if (!entry.arg_empty() || !entry.getReturnType()->isVoidTy()) {
    unit.Error(Location{}, "entry point '" + entry.getName() + "' must take and return nothing");
    return false;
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
  const Declaration source = Declaration::Get(
      entry.getName(), DeclaredType::Scalar(context, DeclaredType::Kind::kVoid), attributes);
  const Stage* stage = StageOf(unit, source);
  if (stage == nullptr || !DeclareEntryPoint(unit, *stage, source, entry)) return false;
  if (entry.getFnAttribute("enable-maximal-reconvergence").getValueAsString() == "true") {
    AddExecutionMode(entry, spv::ExecutionMode::MaximallyReconvergesKHR);
  }
  return true;
}

// Statics that inline SPIR-V turns into variables of the interface.
void LowerGlobal(llvm::GlobalVariable& global, Declaration declaration, bool has_pixel_shader) {
  Attributes attributes = LowerInlineSpirvAttributes(declaration.attributes());
  const std::optional<int64_t> input = attributes.Int(Attr::kVkExtBuiltInInput);
  const std::optional<int64_t> built_in = input ? input : attributes.Int(Attr::kVkExtBuiltInOutput);
  if (built_in && !attributes.Has(Attr::kStorage)) {
    attributes =
        Decorated(attributes, spv::Decoration::BuiltIn, {*built_in})
            .With(Attr::kStorage, {input ? spv::StorageClass::Input : spv::StorageClass::Output});
    if (input && has_pixel_shader && global.getValueType()->isIntOrIntVectorTy()) {
      attributes = Decorated(attributes, spv::Decoration::Flat);
    }
  }
  if (attributes == declaration.attributes()) return;
  SetAttributes(global, attributes);
  if (attributes.Has(Attr::kStorage) && !HasStorage(global, spv::StorageClass::Private) &&
      !HasStorage(global, spv::StorageClass::Workgroup)) {
    global.setInitializer(nullptr);
    global.setConstant(false);
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

void LowerInlineSpirv(llvm::Module& module) {
  bool has_pixel_shader = false;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    has_pixel_shader |= ExecutionModelOf(function) == spv::ExecutionModel::Fragment;
    SetAttributes(function, LowerInlineSpirvAttributes(AttributesOf(function)));
  }
  for (llvm::GlobalVariable& global : module.globals()) {
    if (const std::optional<Declaration> declaration = Declaration::Of(global)) {
      LowerGlobal(global, *declaration, has_pixel_shader);
    }
  }
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  llvm::SmallVector<llvm::Function*, 4> shaders;
  llvm::SmallVector<llvm::Function*, 4> roots;
  for (llvm::Function& function : *unit.ir) {
    if (function.isDeclaration() || ExecutionModelOf(function)) continue;
    const Attributes attributes = AttributesOf(function);
    const bool is_shader =
        attributes.Has(Attr::kShader) || function.hasFnAttribute(kShaderAttribute);
    if (is_shader) shaders.push_back(&function);
    if (is_shader || attributes.Has(Attr::kExport)) roots.push_back(&function);
  }
  if (roots.empty()) return Outcome::kUnchanged;
  if (llvm::Function* initializer = unit.ir->getFunction(kStaticInitializer)) {
    roots.insert(roots.begin(), initializer);
  }
  RecordCounterOrder(*unit.ir, roots);

  bool good = true;
  for (llvm::Function* shader : shaders) {
    const std::optional<Declaration> declaration = Declaration::Of(*shader);
    good &= declaration && declaration->attributes().Has(Attr::kShader)
                ? Wrap(unit, *shader, *declaration)
                : Adopt(unit, *shader);
  }
  if (!good) return Outcome::kFailed;
  LowerInlineSpirv(*unit.ir);
  return Outcome::kChanged;
}

}  // namespace
}  // namespace weft::entry_points

namespace weft::passes {

const Pass& EntryPoints() {
  static constexpr Pass kPass = {
      .name = "entry-points",
      .summary = "Wrap each shader in an entry point, with its inputs, outputs and modes",
      .invalidates = {Property::kTokens, Property::kDispatched, Property::kStructured},
      .run = entry_points::Run,
  };
  return kPass;
}

}  // namespace weft::passes
