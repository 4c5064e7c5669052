#include "passes/entry_points/wrapper.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/entry_points/node_checks.h"
#include "passes/entry_points/parameter_globals.h"
#include "passes/entry_points/signature.h"
#include "passes/entry_points/signature_checks.h"
#include "passes/entry_points/warnings.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using PortId = Signature::PortId;

enum class Role : uint8_t {
  kPlain,       // copied from an input port, to an output port, or both
  kVertices,    // a patch or a primitive: an input port for each vertex
  kStream,      // lower-stage-io writes its port at each Append
  kMeshOutput,  // lower-stage-io sends each store to its port
  kIndices,
  kOfNode,  // a handle, as a stream is
  kShared,  // worked on in place
  kUniform,
};

struct Parameter {
  Declaration declaration;
  Role role = Role::kPlain;
  std::optional<PortId> input = std::nullopt;
  std::optional<PortId> output = std::nullopt;
  SharedData shared = SharedData::kMeshPayload;
  size_t node_port = 0;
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

llvm::ArrayRef<SharedData> RayParametersOf(Stage stage) {
  static constexpr SharedData kOfHit[] = {SharedData::kRayPayload, SharedData::kHitAttributes};
  static constexpr SharedData kOfCall[] = {SharedData::kCallableData};
  if (stage == Stage::kAnyHit || stage == Stage::kClosestHit) return kOfHit;
  if (stage == Stage::kMiss) return llvm::ArrayRef(kOfHit).take_front();
  return stage == Stage::kCallable ? llvm::ArrayRef(kOfCall) : llvm::ArrayRef<SharedData>();
}

llvm::StringRef Describe(SharedData kind) {
  static constexpr llvm::StringLiteral kNames[] = {"a ray's payload", "a callable shader's data",
                                                   "a hit's attributes", "a mesh shader's payload"};
  return kNames[static_cast<size_t>(kind)];
}

Declaration OneVertex(Declaration parameter) {
  return parameter.WithType(parameter.type().element());
}

class Wrapper {
 public:
  Wrapper(Unit& unit, const Convention& convention, const Shader& shader, llvm::Function& entry)
      : unit_(unit),
        convention_(convention),
        shader_(shader),
        points_(PointsOf(shader.stage)),
        noun_(RowOf(shader.stage).noun),
        entry_(entry),
        signature_(unit),
        builder_(llvm::BasicBlock::Create(entry.getContext(), "entry", &entry)) {}

  bool Build(llvm::Function& source) {
    const Declaration declaration = shader_.source;
    Callee main = {&source, declaration, points_.input, points_.output};
    std::optional<Callee> patch_function;
    if (shader_.stage == Stage::kHull) {
      main.output_vertices = shader_.output_vertices;
      patch_function = FindPatchFunction(declaration);
      if (!patch_function) return false;
      AddInvocationId(declaration);
    }
    if (!Plan(main) || (patch_function && !Plan(*patch_function)) || !PlanClipPlanes() ||
        signature_.failed() || !CheckElements(unit_, shader_, signature_.elements()) ||
        !convention_.declare_elements(unit_, entry_, signature_.elements())) {
      return false;
    }
    convention_.declare_node_ports(shader_, entry_, node_ports_);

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
    if (clip_distances_) WriteClipDistances(*clip_distances_);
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
        // It goes once it is inlined, as the shader's own function does.
        if (!declaration->attributes().Has(Attr::kExport)) {
          function->setLinkage(llvm::Function::InternalLinkage);
        }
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
        return Fail(function, noun_ + " must return void");
      }
      callee.result = signature_.Add(function, callee.output, callee.output_vertices);
      if (callee.output == kHullPointOut) output_patch_ = {*callee.result, PatchType(callee)};
    }
    for (const auto [index, declaration] : llvm::enumerate(function.parameters())) {
      Parameter& parameter = callee.parameters.emplace_back(Parameter{declaration});
      if (!(kRayStages.Has(shader_.stage) ? PlanRayData(parameter, index)
                                          : Plan(callee, parameter))) {
        return false;
      }
    }
    if (callee.parameters.size() < RayParametersOf(shader_.stage).size()) {
      unit_.Warning(function.location(), kStageRules,
                    noun_ + " should take " +
                        Describe(RayParametersOf(shader_.stage)[callee.parameters.size()]));
    }
    return true;
  }

  // The function that gives a vertex shader's [clipplanes], or null.
  llvm::Function* ClipPlanes() const {
    const std::optional<Attribute> planes = shader_.source.attributes().Find(Attr::kClipPlanes);
    auto* function =
        planes ? llvm::dyn_cast_if_present<llvm::Function>(planes->Constant()) : nullptr;
    const bool is_usable =
        function != nullptr && function->arg_empty() && function->getReturnType()->isArrayTy();
    return shader_.stage == Stage::kVertex && is_usable ? function : nullptr;
  }

  const Element* FindOutput(spv::BuiltIn built_in) {
    const auto* found = llvm::find_if(signature_.elements(), [&](const Element& element) {
      return element.IsOutput() && element.row->built_in == built_in;
    });
    return found != signature_.elements().end() ? found : nullptr;
  }

  bool PlanClipPlanes() {
    const llvm::Function* planes = ClipPlanes();
    if (planes == nullptr || signature_.failed()) return true;
    if (!FindOutput(spv::BuiltIn::Position) || FindOutput(spv::BuiltIn::ClipDistance)) {
      return shader_.Needs(unit_, "an SV_Position and no SV_ClipDistance for its [clipplanes]");
    }
    llvm::LLVMContext& context = entry_.getContext();
    const DeclaredType type = DeclaredType::Array(DeclaredType::Scalar(context, Kind::kFloat),
                                                  planes->getReturnType()->getArrayNumElements());
    const Attributes semantic = Attributes::Get(context).With(Attr::kSemantic, {"SV_ClipDistance"});
    clip_distances_ =
        signature_.Add(Declaration::Get("", type, semantic, shader_.source.location()), kVertexOut);
    return true;
  }

  void WriteClipDistances(PortId port) {
    llvm::Value* planes = builder_.CreateCall(ClipPlanes());
    llvm::Value* position = LoadPort(builder_, FindOutput(spv::BuiltIn::Position)->declaration,
                                     llvm::FixedVectorType::get(builder_.getFloatTy(), 4));
    for (unsigned i = 0; i < planes->getType()->getArrayNumElements(); ++i) {
      llvm::Value* distance = CallOperation(builder_, IrOp::kFdot, builder_.getFloatTy(),
                                            {position, builder_.CreateExtractValue(planes, i)});
      StorePort(builder_, signature_.Port(port), distance, nullptr, {builder_.getInt32(i)});
    }
  }

  static llvm::Type* PatchType(const Callee& hull) {
    return llvm::ArrayType::get(hull.function->getReturnType(), hull.output_vertices);
  }

  bool PlanRayData(Parameter& parameter, size_t index) {
    const Declaration declaration = parameter.declaration;
    const llvm::ArrayRef<SharedData> kinds = RayParametersOf(shader_.stage);
    if (index >= kinds.size()) return Fail(declaration, "too many parameters for " + noun_);
    const bool is_returned = kinds[index] != SharedData::kHitAttributes;
    if (!declaration.attributes().Has(Attr::kIn) ||
        declaration.attributes().Has(Attr::kOut) != is_returned) {
      unit_.Warning(declaration.location(), kStageRules,
                    Describe(kinds[index]) + " should be '" + (is_returned ? "inout" : "in") + "'");
    }
    return PlanShared(parameter, kinds[index]);
  }

  bool PlanShared(Parameter& parameter, SharedData kind) {
    parameter.role = Role::kShared;
    parameter.shared = kind;
    const DeclaredType type = parameter.declaration.type();
    if (!HoldsOnlyNumbers(type)) {
      return Fail(parameter.declaration, Describe(kind) + " can hold only numbers, and '" +
                                             type.ToString() + "' holds more");
    }
    if (!type.Is(Kind::kStruct)) {
      unit_.Warning(parameter.declaration.location(), kStageRules,
                    Describe(kind) + " should be a struct");
    }
    return true;
  }

  bool Plan(const Callee& callee, Parameter& parameter) {
    const Declaration declaration = parameter.declaration;
    const Attributes attributes = declaration.attributes();
    const DeclaredType type = declaration.type();
    const auto assign = [&](Role role, Stage only) {
      parameter.role = role;
      return shader_.stage == only ||
             Fail(declaration, noun_ + " cannot take parameter '" + declaration.name() + "'");
    };
    if (AsObject(type, ObjectKind::Class::kStream) != nullptr) {
      parameter.output = signature_.Add(OneVertex(declaration), kGeometryOut);
      return assign(Role::kStream, Stage::kGeometry);
    }
    if (IsOfNode(declaration)) {
      parameter.node_port = node_ports_.size();
      node_ports_.push_back(declaration);
      return assign(Role::kOfNode, Stage::kNode);
    }
    if (attributes.Has(Attr::kPayload)) {
      return assign(Role::kShared, Stage::kMesh) && PlanShared(parameter, SharedData::kMeshPayload);
    }
    if (attributes.Has(Attr::kIndices)) return assign(Role::kIndices, Stage::kMesh);
    if (attributes.Has(Attr::kVertices) || attributes.Has(Attr::kPrimitives)) {
      if (!assign(Role::kMeshOutput, Stage::kMesh)) return false;
      const Point point = attributes.Has(Attr::kVertices) ? kMeshVertexOut : kMeshPrimitiveOut;
      parameter.output = signature_.Add(OneVertex(declaration), point, type.count());
      return true;
    }
    if (PrimitiveVertexCount(declaration) != 0) {
      return assign(Role::kVertices, Stage::kGeometry) && PlanVertices(callee, parameter);
    }
    if (IsPatch(type)) {
      const bool is_domain = IsOutputPatch(type) && callee.input != kPatchIn;
      return assign(Role::kVertices, is_domain ? Stage::kDomain : Stage::kHull) &&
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
    parameter.input = signature_.Add(OneVertex(declaration), points_.vertex_input, type.count());
    input_patch_ = {*parameter.input, type.ValueType()};
    return true;
  }

  llvm::Value* Temporary(llvm::Type* type) {
    llvm::BasicBlock& block = entry_.getEntryBlock();
    return llvm::IRBuilder<>(&block, block.begin()).CreateAlloca(type, /*AddrSpace=*/0U);
  }

  // The memory that the callee works on in place, if the parameter has any.
  llvm::Value* GlobalOf(const Parameter& parameter) {
    const Declaration declaration = parameter.declaration;
    if (parameter.role == Role::kMeshOutput && parameter.output) {
      return AddPortGlobal(*unit_.ir, declaration, signature_.Port(*parameter.output));
    }
    if (parameter.role == Role::kIndices) {
      return AddPortGlobal(*unit_.ir, declaration,
                           convention_.add_mesh_indices(entry_, declaration));
    }
    if (parameter.role != Role::kShared) return nullptr;
    return convention_.add_shared_data(entry_, declaration, parameter.shared);
  }

  // Null for a parameter that is only written.
  llvm::Value* InitialValue(const Callee& callee, const Parameter& parameter) {
    llvm::Type* type = parameter.declaration.type().ValueType();
    if (parameter.role == Role::kStream && parameter.output) {
      return PortHandle(builder_, parameter.declaration, signature_.Port(*parameter.output));
    }
    if (parameter.role == Role::kOfNode) {
      return PortHandle(builder_, parameter.declaration, node_ports_[parameter.node_port]);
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
    if (llvm::Value* global = GlobalOf(parameter)) {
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
    convention_.synchronize_patch(builder_);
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
  const Convention& convention_;
  const Shader& shader_;
  const StagePoints points_;
  const llvm::StringRef noun_;
  llvm::Function& entry_;
  Signature signature_;
  llvm::IRBuilder<> builder_;
  std::optional<PortId> invocation_id_;
  std::optional<PortId> clip_distances_;
  llvm::SmallVector<Declaration, 2> node_ports_;
  std::optional<Patch> input_patch_;
  std::optional<Patch> output_patch_;
  std::optional<UniformParameters> uniforms_;
};

}  // namespace

bool BuildWrapper(Unit& unit, const Convention& convention, const Shader& shader,
                  llvm::Function& source, llvm::Function& entry) {
  return Wrapper(unit, convention, shader, entry).Build(source);
}

}  // namespace weft::entry_points
