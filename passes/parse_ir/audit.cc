#include "passes/parse_ir/audit.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "passes/parse_ir/linkage.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/core/target.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::parse_ir {
namespace {

using llvm::Attribute;
using llvm::StringRef;

constexpr unsigned kInputSpace = 7;
constexpr unsigned kOutputSpace = 8;
constexpr unsigned kConstantBufferSpace = 12;

enum Api : uint8_t { kShaders = 1, kKernels = 2, kBoth = kShaders | kKernels };

struct Known {
  llvm::StringLiteral name;
  Api api = kBoth;
};

// Metadata and string attributes with these prefixes speak to a back end for SPIR-V, so one that is
// not known gets a warning, or an error if it says that it is required. LLVM lets a back end drop
// all others.
constexpr llvm::StringLiteral kAddressedToSpirv[] = {"hlsl.", "spirv."};
constexpr llvm::StringLiteral kRequired[] = {"reqd_", "intel_reqd_"};

constexpr Known kKnown[] = {
    {"hlsl.cbs", kShaders},
    {"hlsl.controlflow.hint"},
    {"hlsl.export"},
    {"hlsl.numthreads"},
    {"hlsl.shader"},
    {"hlsl.wavesize"},
    {"intel_reqd_sub_group_size", kKernels},
    {"reqd_work_group_size"},
    {"spirv.Decorations"},
    {"spirv.ExecutionMode"},
    {"spirv.Generator"},
    {"spirv.MemoryModel"},
    {"spirv.ParameterDecorations"},
    {"spirv.Source"},
    {"spirv.SourceExtension"},
    {"spirv.String"},
};

// Those of a stack, an exception or a coroutine.
constexpr Attribute::AttrKind kImpossible[] = {Attribute::InAlloca, Attribute::Preallocated,
                                               Attribute::PresplitCoroutine, Attribute::SwiftAsync,
                                               Attribute::SwiftError};

// Any other convention only says what to do with a machine's registers and stack.
bool IsOfEntryPoint(llvm::CallingConv::ID convention) {
  return !llvm::isCallableCC(convention) || convention == llvm::CallingConv::PTX_Kernel;
}

// Whether nothing but loads uses an address.
bool IsOnlyRead(const llvm::Value& address) {
  return llvm::all_of(address.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::LoadInst>(user) ||
           (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(user) && IsOnlyRead(*user));
  });
}

// A struct in `type` that has `spirv.Padding` before a field, or null. A literal one is an array.
const llvm::StructType* PaddedStructIn(const llvm::Type* type) {
  const auto* record = llvm::dyn_cast<llvm::StructType>(type);
  const auto is_padding = [](const llvm::Type* it) {
    return it->isTargetExtTy() && it->getTargetExtName() == "spirv.Padding";
  };
  if (record != nullptr && !record->isLiteral() && record->getNumElements() != 0 &&
      llvm::any_of(record->elements().drop_back(), is_padding)) {
    return record;
  }
  for (const llvm::Type* part : type->subtypes()) {
    if (const llvm::StructType* found = PaddedStructIn(part)) return found;
  }
  return nullptr;
}

// The first line of the text that `matches`, or else the file.
Location FindLine(const Unit& unit, llvm::function_ref<bool(StringRef)> matches) {
  const SourceFile& input = unit.files.front();
  unsigned number = 1;
  for (const StringRef line : llvm::split(input.text, '\n')) {
    if (matches(line)) return {input.path, number, 1};
    ++number;
  }
  return {.file = input.path};
}

Location LineOf(const Unit& unit, const llvm::GlobalValue& global) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  global.printAsOperand(stream, /*PrintType=*/false);
  return FindLine(unit, [&](StringRef line) {
    const bool is_function = line.starts_with("define ") || line.starts_with("declare ");
    return is_function ? line.contains(name + "(") : line.starts_with(name + " =");
  });
}

// As the text spells it, such as "amdgpu_kernel".
std::string ConventionName(llvm::LLVMContext& context, llvm::CallingConv::ID convention) {
  llvm::Module scratch("", context);
  auto* function =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                             llvm::Function::ExternalLinkage, "f", scratch);
  function->setCallingConv(convention);
  std::string text;
  llvm::raw_string_ostream(text) << *function;
  return StringRef(text).split("declare ").second.split(" void").first.str();
}

class Auditor {
 public:
  explicit Auditor(Unit& unit)
      : unit_(unit), module_(*unit.ir), is_kernel_(unit.target().HasPhysicalPointers()) {
    module_.getMDKindNames(kinds_);
  }

  void Run() {
    CheckModule();
    const llvm::DenseSet<const llvm::Value*> kept = FindKept(unit_);
    for (llvm::GlobalIFunc& resolved : llvm::make_early_inc_range(module_.ifuncs())) {
      if (resolved.use_empty()) {
        Warn(unit_, resolved, "the ifunc '" + resolved.getName() + "' is left out");
        resolved.eraseFromParent();
      } else {
        Refuse(unit_, resolved, "an 'ifunc'");
      }
    }
    for (const llvm::GlobalObject& global : module_.global_objects()) {
      if (unit_.HasErrors()) return;
      if (!kept.contains(&global)) {
        CheckLeftOut(global);
        continue;
      }
      CheckMetadata(global, global);
      if (const auto* function = llvm::dyn_cast<llvm::Function>(&global)) CheckFunction(*function);
      if (const auto* data = llvm::dyn_cast<llvm::GlobalVariable>(&global)) CheckVariable(*data);
    }
  }

 private:
  // Whether to refuse a name of metadata or of an attribute. Warns once of one that is not known.
  bool Objects(StringRef name, llvm::function_ref<Location()> location) {
    const auto* row = llvm::find_if(kKnown, [&](const Known& known) { return known.name == name; });
    if (row != std::end(kKnown)) return (row->api & (is_kernel_ ? kKernels : kShaders)) == 0;
    const auto starts = [&](StringRef prefix) { return name.starts_with(prefix); };
    if (llvm::any_of(kAddressedToSpirv, starts) && ignored_.insert(name).second) {
      unit_.Warning(location(), "ignored-ir", "'" + name + "' is not known, and is ignored");
    }
    return llvm::any_of(kRequired, starts);
  }

  Location LineThatStarts(StringRef start) const {
    return FindLine(unit_, [&](StringRef line) { return line.starts_with(start); });
  }

  void CheckLeftOut(const llvm::GlobalObject& global) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&global);
    if (function != nullptr && !function->isDeclaration() &&
        IsOfEntryPoint(function->getCallingConv())) {
      Warn(unit_, global,
           "'" + global.getName() + "' is left out: its calling convention '" +
               ConventionName(module_.getContext(), function->getCallingConv()) +
               "' makes no entry point of this target");
    }
  }

  void RefuseOfModule(StringRef start, const llvm::Twine& what) {
    unit_.Error(LineThatStarts(start), unit_.target().CannotExpress(what));
  }

  void CheckModule() {
    if (!StringRef(module_.getModuleInlineAsm()).trim().empty()) {
      RefuseOfModule("module asm", "'module asm'");
    }
    if (module_.getDataLayout().isBigEndian()) {
      RefuseOfModule("target datalayout", "a big-endian data layout");
    }
    for (const llvm::NamedMDNode& node : module_.named_metadata()) {
      const std::string name = "!" + node.getName().str();
      if (Objects(node.getName(), [&] { return LineThatStarts(name); }) &&
          node.getNumOperands() != 0) {
        RefuseOfModule(name, name);
      }
      if (node.getName() == "spirv.MemoryModel" &&
          !llvm::all_of(node.operands(), [&](auto* model) { return IsOwnModel(*model); })) {
        RefuseOfModule(name, "the models in " + name);
      }
    }
  }

  // Simple is the old name of GLSL450.
  bool IsOwnModel(const llvm::MDNode& pair) const {
    const auto is = [&](unsigned operand, auto enumerant) {
      const auto* number =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(pair.getOperand(operand));
      return number != nullptr && number->equalsInt(static_cast<uint32_t>(enumerant));
    };
    using enum spv::AddressingModel;
    if (pair.getNumOperands() != 2) return false;
    if (!is_kernel_) {
      return is(0, Logical) &&
             (is(1, spv::MemoryModel::GLSL450) || is(1, spv::MemoryModel::Simple));
    }
    return is(0, unit_.target().pointer_bits == 64 ? Physical64 : Physical32) &&
           is(1, spv::MemoryModel::OpenCL);
  }

  void CheckMetadata(const auto& holder, const llvm::GlobalValue& owner) {
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>, 4> attached;
    holder.getAllMetadata(attached);
    for (const unsigned kind : llvm::make_first_range(attached)) {
      if (Objects(kinds_[kind], [&] { return LineOf(unit_, owner); })) {
        Refuse(unit_, owner, "!" + kinds_[kind]);
      }
    }
  }

  void CheckVariable(const llvm::GlobalVariable& variable) {
    const bool is_shared = variable.getAddressSpace() == kGroupSharedSpace;
    if (variable.isThreadLocal() && !variable.isConstant() && (is_kernel_ || is_shared) &&
        !IsOnlyRead(variable)) {
      Refuse(unit_, variable, "'thread_local' in memory that threads share");
    }
    if (!is_kernel_ && variable.getValueType()->isPointerTy() && !variable.use_empty() &&
        variable.getAddressSpace() == kInputSpace) {
      Refuse(unit_, variable, "a pointer as an input (Clang's form of an 'out' parameter)");
    }
    // Clang counts a field's place without the padding, but not when it copies the struct.
    if (variable.getAddressSpace() == kConstantBufferSpace && IsFromClang(module_)) {
      if (const llvm::StructType* padded = PaddedStructIn(variable.getValueType())) {
        unit_.Error(LineOf(unit_, variable),
                    "Clang reads the wrong fields of '" + variable.getName() + "', since '" +
                        padded->getName() +
                        "' has padding in a cbuffer; fill the gaps with fields");
      }
    }
    // Clang gives it one location, and does not say which of its scalars belong together.
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(variable.getValueType());
    if (!is_kernel_ && vector != nullptr && vector->getNumElements() > 4 &&
        llvm::is_contained({kInputSpace, kOutputSpace}, variable.getAddressSpace())) {
      Refuse(unit_, variable, "a long vector as an input or output (Clang's form of a matrix)");
    }
  }

  void CheckFunction(const llvm::Function& function) {
    const llvm::CallingConv::ID convention = function.getCallingConv();
    // Without an API, logical SPIR-V may have kernels too.
    const bool may_be_entry = unit_.target().links || function.hasFnAttribute("hlsl.shader");
    if (IsOfEntryPoint(convention) &&
        !(may_be_entry && convention == llvm::CallingConv::SPIR_KERNEL)) {
      Refuse(unit_, function,
             "the calling convention '" + ConventionName(module_.getContext(), convention) + "'");
    }
    if (function.isDeclaration() && function.hasFnAttribute(Attribute::ReturnsTwice)) {
      Refuse(unit_, function, "the attribute 'returns_twice'");
    }
    if (function.hasPrologueData()) Refuse(unit_, function, "'prologue' data");
    for (const llvm::AttributeSet set : function.getAttributes()) {
      for (const Attribute attribute : set) CheckAttribute(function, attribute);
    }
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.hasMetadataOtherThanDebugLoc()) CheckMetadata(instruction, function);
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) CheckBundles(*call);
      if (unit_.HasErrors()) return;
    }
  }

  void CheckAttribute(const llvm::Function& function, Attribute attribute) {
    const bool is_text = attribute.isStringAttribute();
    const StringRef name = is_text ? attribute.getKindAsString()
                                   : Attribute::getNameFromAttrKind(attribute.getKindAsEnum());
    if (is_text ? Objects(name, [&] { return LineOf(unit_, function); })
                : llvm::is_contained(kImpossible, attribute.getKindAsEnum())) {
      Refuse(unit_, function, "the attribute '" + name + "'");
    } else if (name == "hlsl.wavesize") {
      unit_.Warning(
          LineOf(unit_, function), "ignored-attributes",
          "'hlsl.wavesize' has no SPIR-V form; require the size when creating the pipeline");
    }
  }

  // Those of an assumption are only more promises.
  void CheckBundles(const llvm::CallBase& call) {
    if (llvm::isa<llvm::AssumeInst>(call)) return;
    for (unsigned i = 0; i < call.getNumOperandBundles(); ++i) {
      const llvm::OperandBundleUse bundle = call.getOperandBundleAt(i);
      if (bundle.getTagID() == llvm::LLVMContext::OB_convergencectrl) continue;
      unit_.Error(call,
                  unit_.target().CannotExpress("the operand bundle '" + bundle.getTagName() + "'"));
    }
  }

  Unit& unit_;
  llvm::Module& module_;
  const bool is_kernel_;
  llvm::SmallVector<StringRef, 64> kinds_;
  llvm::DenseSet<StringRef> ignored_;
};

}  // namespace

void Refuse(Unit& unit, const llvm::GlobalValue& global, const llvm::Twine& what) {
  unit.Error(LineOf(unit, global),
             unit.target().CannotExpress(what + ", which '" + global.getName() + "' has"));
}

void Warn(Unit& unit, const llvm::GlobalValue& global, const llvm::Twine& message) {
  unit.Warning(LineOf(unit, global), "ignored-ir", message);
}

bool IsFromClang(const llvm::Module& module) {
  const llvm::NamedMDNode* producers = module.getNamedMetadata("llvm.ident");
  return producers != nullptr && llvm::any_of(producers->operands(), [](const llvm::MDNode* node) {
           return llvm::cast<llvm::MDString>(node->getOperand(0))->getString().contains("clang");
         });
}

void Audit(Unit& unit) { Auditor(unit).Run(); }

}  // namespace weft::parse_ir
