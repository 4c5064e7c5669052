#include "passes/entry_points/wrapper.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/entry_points/parameter_globals.h"
#include "passes/entry_points/signature.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Model = spv::ExecutionModel;
using PortId = Signature::PortId;

enum class Role : uint8_t {
  kPlain,       // copied from an input port, to an output port, or both
  kVertices,    // a patch or a primitive: an input port for each vertex
  kStream,      // lower-stage-io writes its port at each Append
  kMeshOutput,  // lower-stage-io sends each store to its port
  kIndices,
  kPayload,
  kUniform,
};

struct Parameter {
  Declaration declaration;
  Role role = Role::kPlain;
  std::optional<PortId> input = std::nullopt;
  std::optional<PortId> output = std::nullopt;
};

// The user's function, or a patch constant function.
struct Callee {
  llvm::Function* function;
  Declaration declaration;
  Point input;
  Point output;
  unsigned output_vertices = 0;
  std::optional<PortId> result = std::nullopt;
  llvm::SmallVector<Parameter, 8> parameters = {};
};

bool IsPatch(DeclaredType type) {
  return type.Is(Kind::kObject) && type.object()->Is(ObjectKind::Class::kPatch);
}

bool IsOutputPatch(DeclaredType type) {
  return IsPatch(type) && type.object()->Has(ObjectKind::kWritable);
}

Declaration OneVertex(Declaration parameter) {
  return parameter.WithType(parameter.type().element());
}

class Wrapper {
 public:
  Wrapper(Unit& unit, const Stage& stage, llvm::Function& entry)
      : unit_(unit),
        stage_(stage),
        entry_(entry),
        signature_(unit),
        builder_(llvm::BasicBlock::Create(entry.getContext(), "entry", &entry)) {}

  bool Build(llvm::Function& source, Declaration declaration) {
    Callee main = {&source, declaration, stage_.input, stage_.output};
    std::optional<Callee> patch_function;
    if (stage_.model == Model::TessellationControl) {
      main.output_vertices = declaration.attributes().Int(Attr::kOutputControlPoints).value_or(0);
      patch_function = FindPatchFunction(declaration);
      if (!patch_function) return false;
      AddInvocationId(declaration);
    }
    if (!Plan(main) || (patch_function && !Plan(*patch_function)) || !signature_.Declare(entry_)) {
      return false;
    }
    AddDepthModes();

    Locate(declaration);
    if (llvm::Function* initializer = unit_.ir->getFunction(kStaticInitializer)) {
      builder_.CreateCall(initializer);
    }
    llvm::Value* invocation = nullptr;
    if (invocation_id_) {
      invocation = LoadPort(builder_, signature_.Port(*invocation_id_), builder_.getInt32Ty());
    }
    Call(main, invocation);
    if (patch_function) CallPatchFunction(*patch_function, invocation);
    builder_.CreateRetVoid();
    return true;
  }

 private:
  bool Fail(Declaration at, const llvm::Twine& message) {
    unit_.Error(at.location(), message);
    return false;
  }

  void Locate(Declaration declaration) {
    if (llvm::DISubprogram* scope = entry_.getSubprogram()) {
      const Location location = declaration.location();
      builder_.SetCurrentDebugLocation(
          llvm::DILocation::get(entry_.getContext(), location.line, location.column, scope));
    }
  }

  std::optional<Callee> FindPatchFunction(Declaration hull) {
    llvm::Function* function =
        unit_.ir->getFunction(hull.attributes().String(Attr::kPatchConstantFunc).value_or(""));
    if (function != nullptr && !function->isDeclaration()) {
      if (const std::optional<Declaration> declaration = Declaration::Of(*function)) {
        return Callee{function, *declaration, kPatchIn, kPatchOut};
      }
    }
    Fail(hull, "hull shader '" + hull.name() + "' needs [patchconstantfunc] naming a function");
    return std::nullopt;
  }

  void AddInvocationId(Declaration hull) {
    llvm::LLVMContext& context = entry_.getContext();
    const Attributes semantic =
        Attributes::Get(context).With(Attr::kSemantic, {"SV_OutputControlPointID"});
    invocation_id_ = signature_.Add(
        Declaration::Get("", DeclaredType::Scalar(context, Kind::kUint), semantic, hull.location()),
        kHullIn);
  }

  // Enters the result and the parameters into the signature, in the order that locations follow.
  bool Plan(Callee& callee) {
    const Declaration function = callee.declaration;
    if (function.parameters().size() != callee.function->arg_size()) {
      return Fail(function, "'" + function.name() + "' does not match its declaration");
    }
    if (!function.type().Is(Kind::kVoid)) {
      if (callee.output == kNowhere) {
        return Fail(function, "a " + stage_.name + " shader must return void");
      }
      callee.result = signature_.Add(function, callee.output, callee.output_vertices);
      if (callee.output == kHullPointOut) output_patch_ = {*callee.result, PatchType(callee)};
    }
    for (const auto [index, declaration] : llvm::enumerate(function.parameters())) {
      Parameter& parameter = callee.parameters.emplace_back(Parameter{declaration});
      if (!(stage_.IsRayTracing() ? PlanRayData(parameter, index) : Plan(callee, parameter))) {
        return false;
      }
    }
    return true;
  }

  static llvm::Type* PatchType(const Callee& hull) {
    return llvm::ArrayType::get(hull.function->getReturnType(), hull.output_vertices);
  }

  bool PlanRayData(Parameter& parameter, size_t index) {
    parameter.role = Role::kPayload;
    return RayDataStorage(stage_.model, index).has_value() ||
           Fail(parameter.declaration, "too many parameters for a " + stage_.name + " shader");
  }

  bool Plan(const Callee& callee, Parameter& parameter) {
    const Declaration declaration = parameter.declaration;
    const Attributes attributes = declaration.attributes();
    const DeclaredType type = declaration.type();
    const auto assign = [&](Role role, Model only) {
      parameter.role = role;
      return stage_.model == only ||
             Fail(declaration, "a " + stage_.name + " shader cannot take parameter '" +
                                   declaration.name() + "'");
    };
    if (IsStream(type)) {
      parameter.output = signature_.Add(OneVertex(declaration), kGeometryOut);
      return assign(Role::kStream, Model::Geometry);
    }
    if (attributes.Has(Attr::kPayload)) return assign(Role::kPayload, Model::MeshEXT);
    if (attributes.Has(Attr::kIndices)) return assign(Role::kIndices, Model::MeshEXT);
    if (attributes.Has(Attr::kVertices) || attributes.Has(Attr::kPrimitives)) {
      if (!assign(Role::kMeshOutput, Model::MeshEXT)) return false;
      const Point point = attributes.Has(Attr::kVertices) ? kMeshVertexOut : kMeshPrimitiveOut;
      parameter.output = signature_.Add(OneVertex(declaration), point, type.count());
      return true;
    }
    if (PrimitiveVertexCount(declaration) != 0) {
      return assign(Role::kVertices, Model::Geometry) && PlanVertices(callee, parameter);
    }
    if (IsPatch(type)) {
      const bool is_domain = IsOutputPatch(type) && callee.input != kPatchIn;
      return assign(Role::kVertices,
                    is_domain ? Model::TessellationEvaluation : Model::TessellationControl) &&
             PlanVertices(callee, parameter);
    }
    if (attributes.Has(Attr::kUniform) && !attributes.Has(Attr::kSemantic) && !HasSemantics(type)) {
      parameter.role = Role::kUniform;
      return true;
    }
    if (attributes.Has(Attr::kIn) || !attributes.Has(Attr::kOut)) {
      parameter.input = signature_.Add(declaration, callee.input);
    }
    if (attributes.Has(Attr::kOut)) {
      parameter.output = signature_.Add(declaration, callee.output, callee.output_vertices);
    }
    return true;
  }

  static bool HasSemantics(DeclaredType type) {
    return type.Is(Kind::kStruct) && llvm::any_of(type.fields(), [](Declaration field) {
             return field.attributes().Has(Attr::kSemantic) || HasSemantics(field.type());
           });
  }

  // A patch constant function sees the hull shader's own inputs and outputs.
  bool PlanVertices(const Callee& callee, Parameter& parameter) {
    const Declaration declaration = parameter.declaration;
    const DeclaredType type = declaration.type();
    if (type.count() == 0 || type.count() > 32) {
      return Fail(declaration, "a patch has from 1 to 32 control points");
    }
    if (callee.input == kPatchIn && (IsOutputPatch(type) || input_patch_)) {
      const std::optional<Patch>& patch = IsOutputPatch(type) ? output_patch_ : input_patch_;
      if (!patch || patch->type != type.ValueType()) {
        return Fail(declaration, "the type or size of patch '" + declaration.name() +
                                     "' differs from the hull shader's");
      }
      parameter.input = patch->port;
      return true;
    }
    parameter.input = signature_.Add(OneVertex(declaration), stage_.vertex_input, type.count());
    input_patch_ = {*parameter.input, type.ValueType()};
    return true;
  }

  void AddDepthModes() {
    for (const Element& element : signature_.elements()) {
      if (element.row->built_in != spv::BuiltIn::FragDepth) continue;
      AddExecutionMode(entry_, spv::ExecutionMode::DepthReplacing);
      if (element.semantic.Is("SV_DepthGreaterEqual")) {
        AddExecutionMode(entry_, spv::ExecutionMode::DepthGreater);
      } else if (element.semantic.Is("SV_DepthLessEqual")) {
        AddExecutionMode(entry_, spv::ExecutionMode::DepthLess);
      }
    }
  }

  llvm::Value* Temporary(llvm::Type* type) {
    llvm::BasicBlock& block = entry_.getEntryBlock();
    return llvm::IRBuilder<>(&block, block.begin()).CreateAlloca(type, /*AddrSpace=*/0U);
  }

  // The memory that the callee works on in place, if the parameter has any.
  llvm::Value* GlobalOf(const Parameter& parameter, size_t index) {
    const Declaration declaration = parameter.declaration;
    if (parameter.role == Role::kMeshOutput && parameter.output) {
      return AddMeshOutput(entry_, declaration, signature_.Port(*parameter.output));
    }
    if (parameter.role == Role::kIndices) return AddMeshIndices(entry_, declaration);
    return parameter.role == Role::kPayload ? AddPayload(entry_, declaration, index) : nullptr;
  }

  // Null for a parameter that is only written.
  llvm::Value* InitialValue(const Callee& callee, const Parameter& parameter) {
    llvm::Type* type = parameter.declaration.type().ValueType();
    if (parameter.role == Role::kStream && parameter.output) {
      return StreamHandle(builder_, parameter.declaration, signature_.Port(*parameter.output));
    }
    if (parameter.role == Role::kUniform) return LoadUniform(callee, parameter.declaration);
    if (!parameter.input) return nullptr;
    const Declaration port = signature_.Port(*parameter.input);
    return parameter.role == Role::kVertices ? LoadEachVertex(builder_, port, type)
                                             : LoadPort(builder_, port, type);
  }

  llvm::Value* LoadUniform(const Callee& callee, Declaration declaration) {
    if (!uniforms_ || !uniforms_->Holds(declaration)) {
      llvm::SmallVector<Declaration, 8> all;
      for (const Parameter& parameter : callee.parameters) {
        if (parameter.role == Role::kUniform) all.push_back(parameter.declaration);
      }
      uniforms_.emplace(*unit_.ir, all);
    }
    return uniforms_->Load(builder_, declaration);
  }

  llvm::Value* Argument(const Callee& callee, size_t index) {
    const Parameter& parameter = callee.parameters[index];
    llvm::Type* wanted = callee.function->getArg(index)->getType();
    if (llvm::Value* global = GlobalOf(parameter, index)) {
      return wanted->isPointerTy() ? global : builder_.CreateLoad(wanted, global);
    }
    llvm::Value* value = InitialValue(callee, parameter);
    if (!wanted->isPointerTy()) return value != nullptr ? value : llvm::PoisonValue::get(wanted);
    llvm::Value* temporary = Temporary(parameter.declaration.type().ValueType());
    if (value != nullptr) builder_.CreateStore(value, temporary);
    return temporary;
  }

  void Call(const Callee& callee, llvm::Value* vertex) {
    llvm::SmallVector<llvm::Value*, 8> arguments;
    for (size_t i = 0; i < callee.parameters.size(); ++i) arguments.push_back(Argument(callee, i));
    // Stage data is reached through the wrapper's variables, which only inlining brings in.
    callee.function->removeFnAttr(llvm::Attribute::NoInline);
    callee.function->removeFnAttr(llvm::Attribute::OptimizeNone);
    callee.function->addFnAttr(llvm::Attribute::AlwaysInline);
    llvm::CallInst* call = builder_.CreateCall(callee.function, arguments);
    call->setCallingConv(callee.function->getCallingConv());

    if (callee.result) StorePort(builder_, signature_.Port(*callee.result), call, vertex);
    for (const auto [parameter, argument] : llvm::zip(callee.parameters, arguments)) {
      if (parameter.role != Role::kPlain || !parameter.output) continue;
      if (!argument->getType()->isPointerTy()) continue;
      llvm::Value* value = builder_.CreateLoad(parameter.declaration.type().ValueType(), argument);
      StorePort(builder_, signature_.Port(*parameter.output), value, vertex);
    }
  }

  // Once all control points are written, the first invocation works out the patch's constants.
  void CallPatchFunction(const Callee& callee, llvm::Value* invocation) {
    const auto scope = [&](spv::Scope value) {
      return builder_.getInt32(static_cast<uint32_t>(value));
    };
    CallOperation(
        builder_, IrOp::kSpirvControlBarrier, builder_.getVoidTy(),
        {scope(spv::Scope::Workgroup), scope(spv::Scope::Invocation), builder_.getInt32(0)});
    auto* first = llvm::BasicBlock::Create(entry_.getContext(), "patch", &entry_);
    auto* done = llvm::BasicBlock::Create(entry_.getContext(), "done", &entry_);
    builder_.CreateCondBr(builder_.CreateICmpEQ(invocation, builder_.getInt32(0)), first, done);
    builder_.SetInsertPoint(first);
    Call(callee, nullptr);
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
  }

  struct Patch {
    PortId port;
    llvm::Type* type;
  };

  Unit& unit_;
  const Stage& stage_;
  llvm::Function& entry_;
  Signature signature_;
  llvm::IRBuilder<> builder_;
  std::optional<PortId> invocation_id_;
  std::optional<Patch> input_patch_;
  std::optional<Patch> output_patch_;
  std::optional<UniformParameters> uniforms_;
};

}  // namespace

bool BuildWrapper(Unit& unit, const Stage& stage, llvm::Function& source, llvm::Function& entry) {
  const std::optional<Declaration> declaration = Declaration::Of(source);
  return declaration && Wrapper(unit, stage, entry).Build(source, *declaration);
}

}  // namespace weft::entry_points
