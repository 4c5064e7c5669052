// Turns structured LLVM IR into SPIR-V instructions. Only what the entry points and exports reach
// is selected. Capabilities, extensions and interface lists are left to the passes that follow,
// except those that the source itself asks for.
//
//   %p = getelementptr [8 x i32], ptr @a, i32 0, i32 %i      %p = OpAccessChain %ptr_int %a %i
//   %x = load i32, ptr %p                               =>   %x = OpLoad %int %p
//   %y = add i32 %x, 1                                       %y = OpIAdd %int %x %uint_1
//   store i32 %y, ptr %p                                          OpStore %p %y
//
// The files build on each other in this order: module_builder, types, globals (the module);
// code, composites, conversions (a function's instructions, knowing no LLVM values); selector and
// the files that it lists (LLVM's instructions); entry_points, debug_info and this one.

#include <string_view>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "passes/select_instructions/debug_info.h"
#include "passes/select_instructions/entry_points.h"
#include "passes/select_instructions/kernels.h"
#include "passes/select_instructions/selector.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/precise.h"
#include "pipeline/transform/retype_access.h"

namespace weft::selection {
namespace {

uint32_t ControlOf(const llvm::Function& function) {
  if (function.hasFnAttribute(llvm::Attribute::NoInline) && !IsEntryPoint(function)) {
    return Word(spv::FunctionControlMask::DontInline);
  }
  return 0;
}

void DecorateKernelParameter(ModuleBuilder& builder, const llvm::Argument& parameter, Id id) {
  constexpr std::pair<llvm::Attribute::AttrKind, spv::FunctionParameterAttribute> kAttributes[] = {
      {llvm::Attribute::ByVal, spv::FunctionParameterAttribute::ByVal},
      {llvm::Attribute::StructRet, spv::FunctionParameterAttribute::Sret},
      {llvm::Attribute::NoAlias, spv::FunctionParameterAttribute::NoAlias},
      {llvm::Attribute::ZExt, spv::FunctionParameterAttribute::Zext},
      {llvm::Attribute::SExt, spv::FunctionParameterAttribute::Sext}};
  builder.Name(id, DeclaredName(parameter));
  for (const auto& [ours, theirs] : kAttributes) {
    if (parameter.hasAttribute(ours) && !parameter.getType()->isIntegerTy(1)) {
      builder.Decorate(id, spv::Decoration::FuncParamAttr, Word(theirs));
    }
  }
}

std::vector<Code::Line> SelectFunction(Selector& s, llvm::Function& function) {
  const std::optional<Declaration> declaration = Declaration::Of(function);
  s.builder.WorkOn(declaration ? declaration->location() : Location());
  const Callee& callee = s.functions.Get(function);
  s.builder.Name(callee.id, declaration ? declaration->name() : function.getName());
  if (declaration) s.globals.Annotate(callee.id, declaration->attributes());

  s.StartFunction(InstructionCount(function));
  s.Emit(Op::OpFunction, nullptr, {});  // completed below
  for (const auto [parameter, type] : llvm::zip(function.args(), callee.parameters)) {
    const Id id = s.Emit(Op::OpFunctionParameter, type, {});
    s.Set(&parameter, id);
    if (s.builder.kernel()) DecorateKernelParameter(s.builder, parameter, id);
  }
  SelectBody(s, function);
  s.SetLocation(nullptr);
  s.Emit(Op::OpFunctionEnd, nullptr, {});

  std::vector<Code::Line> lines = s.Finish();
  const Type* type = s.types.Function(callee.result, callee.parameters);
  llvm::DISubprogram* source = function.getSubprogram();
  // Where `inline` has kept it only for a script or the report, it is not to show.
  const auto is_inlined = [](const Code::Line& line) {
    return line.location != nullptr && line.location->getInlinedAt() != nullptr;
  };
  if (source != nullptr && s.debug == nullptr && llvm::any_of(lines, is_inlined)) source = nullptr;
  lines.front() = {{Op::OpFunction, callee.result->id, callee.id, {ControlOf(function), type->id}},
                   source != nullptr
                       ? llvm::DILocation::get(function.getContext(), source->getLine(), 1, source)
                       : nullptr};
  return lines;
}

void DeclareRoots(Selector& s) {
  const std::vector<llvm::Function*> roots = FindRoots(s.builder);
  EntryPointIds entry_points;
  for (llvm::Function* root : roots) {
    const std::optional<Declaration> declaration = Declaration::Of(*root);
    s.builder.WorkOn(declaration ? declaration->location() : Location());
    const Callee& callee = s.functions.Get(*root);
    if (callee.kind != Callee::Kind::kFunction) {
      s.builder.Fail("SPIR-V cannot express the function '" + root->getName() + "'");
    } else if (IsEntryPoint(*root)) {
      DeclareEntryPoint(s.builder, s.globals, *root, callee.id);
      entry_points[root] = callee.id;
    } else {
      DecorateLinkage(s.builder, callee.id, declaration ? declaration->name() : root->getName(),
                      /*defined=*/true);
    }
  }
  DeclareModuleModes(s.builder, s.globals, entry_points);
  // A module without an entry point is valid only as something to link.
  if (s.builder.module()[Section::kEntryPoints].empty()) {
    s.builder.RequireCapability(Word(spv::Capability::Linkage));
  }
}

bool HasForm(const llvm::Type* type) {
  if (type->isArrayTy() && type->getArrayNumElements() == 0) return false;
  if (type->isIntegerTy())
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  if (type->isFloatingPointTy()) return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy();
  return llvm::all_of(type->subtypes(), HasForm);
}

bool HoldsFunction(const llvm::Value* constant) {
  if (llvm::isa<llvm::GlobalValue>(constant)) return llvm::isa<llvm::Function>(constant);
  const auto* parts = llvm::dyn_cast<llvm::Constant>(constant);
  return parts != nullptr && llvm::any_of(parts->operand_values(), HoldsFunction);
}

// What `llvm.used` lists is there though nothing uses it, and so is a variable that others link to.
// No other module can link to one that SPIR-V has no form for.
void DeclareKept(Selector& s) {
  llvm::Module& module = *s.builder.unit().ir;
  llvm::SmallVector<llvm::GlobalValue*, 4> kept;
  llvm::collectUsedGlobalVariables(module, kept, /*CompilerUsed=*/false);
  llvm::collectUsedGlobalVariables(module, kept, /*CompilerUsed=*/true);
  for (llvm::GlobalValue* global : kept) {
    if (auto* function = llvm::dyn_cast<llvm::Function>(global); function && !function->empty()) {
      s.functions.Get(*function);
    }
  }
  if (!s.builder.unit().target().links) return;
  for (llvm::GlobalVariable& global : module.globals()) {
    if (!global.isDeclaration() && !global.isDiscardableIfUnused() &&
        !global.hasAppendingLinkage() && !Declaration::Of(global) &&
        HasForm(global.getValueType()) && !HoldsFunction(global.getInitializer())) {
      s.globals.Variable(&global);
    }
  }
}

// The application may set a specialization constant that the code never reads.
void DeclareSpecializationConstants(Selector& s) {
  for (llvm::GlobalVariable& global : s.builder.unit().ir->globals()) {
    if (!IsSpecializationConstant(global)) continue;
    s.builder.WorkOn(Declaration::Of(global)->location());
    s.globals.Variable(&global);
  }
}

// Only reads the IR. Gives no module if there are `untyped` accesses.
Outcome SelectModule(Unit& unit, UntypedAccesses& untyped) {
  ModuleBuilder builder(unit);
  Types types(builder);
  Globals globals(builder, types);
  Functions functions(builder, types);
  DebugInfo debug_info(builder, types);
  Selector s(builder, types, globals, functions, debug_info.graph());

  DeclareRoots(s);
  DeclareKept(s);
  DeclareSpecializationConstants(s);
  // SPIR-V wants the imported functions ahead of the others.
  std::vector<std::pair<llvm::Function*, std::vector<Code::Line>>> definitions;
  for (size_t i = 0; i < functions.needed().size() && !builder.failed(); ++i) {
    llvm::Function& function = *functions.needed()[i];
    std::vector<Code::Line> lines = SelectFunction(s, function);
    if (function.isDeclaration()) {
      const std::optional<Declaration> declaration = Declaration::Of(function);
      DecorateLinkage(builder, functions.Get(function).id,
                      declaration ? declaration->name() : function.getName(), /*defined=*/false);
      debug_info.AddFunction(function, std::move(lines));
    } else {
      definitions.emplace_back(&function, std::move(lines));
    }
  }
  if (builder.failed()) return Outcome::kFailed;
  untyped = std::move(s.untyped);
  if (!untyped.accesses.empty()) return Outcome::kUnchanged;
  for (auto& [function, lines] : definitions) debug_info.AddFunction(*function, std::move(lines));
  debug_info.Finish(globals);
  unit.spirv = std::move(builder.module());
  return Outcome::kChanged;
}

// Other compilers' IR may treat memory as bytes. Only selection knows the SPIR-V type at each
// pointer, so a first one finds such accesses, and a second starts afresh once they are typed.
Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  SettlePrecise(*unit.ir, /*everywhere=*/unit.options.ieee_strict);
  UntypedAccesses untyped;
  Outcome outcome = SelectModule(unit, untyped);
  if (untyped.accesses.empty()) return outcome;
  const auto root_type = [&](llvm::Value* root) { return untyped.root_types.lookup(root); };
  for (llvm::Instruction* access : std::exchange(untyped.accesses, {})) {
    if (!RetypeAccess(*access, root_type, Choosing::kBySelects))
      return unit.Error(*access, WhyUntyped(*access));
  }
  outcome = SelectModule(unit, untyped);
  if (untyped.accesses.empty()) return outcome;
  return unit.Error(*untyped.accesses.front(), WhyUntyped(*untyped.accesses.front()));
}

}  // namespace
}  // namespace weft::selection

namespace weft::passes {

const Pass& SelectInstructions() {
  static constexpr std::string_view kIncludes[] = {"legalize-memory", "propagate-precise"};
  static constexpr Pass kPass = {
      .name = "select-instructions",
      .summary = "Turn LLVM IR into SPIR-V instructions",
      .takes = Form::kIr,
      .gives = Form::kSpirv,
      .needs = {Property::kDispatched, Property::kStructured, Property::kPlainIntegers,
                Property::kImported, Property::kOpenClExpanded, Property::kWrapped,
                Property::kExpanded, Property::kInlined, Property::kDirectResources,
                Property::kStageIo, Property::kBound, Property::kLaidOut, Property::kFinished,
                Property::kHintsLowered},
      .includes = kIncludes,
      .run = selection::Run,
  };
  return kPass;
}

}  // namespace weft::passes
