#include "passes/parse_ir/audit.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/core/target.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::parse_ir {
namespace {

using llvm::Attribute;
using llvm::StringRef;

constexpr unsigned kInputSpace = 7;

enum Api : uint8_t { kShaders = 1, kKernels = 2, kBoth = kShaders | kKernels };

struct Known {
  llvm::StringLiteral name;
  Api api = kBoth;
};

// Metadata and string attributes with these prefixes speak to a back end for SPIR-V, so one that is
// not known may ask for anything. LLVM lets a back end drop all others.
constexpr llvm::StringLiteral kAddressedToSpirv[] = {"hlsl.", "spirv.", "reqd_", "intel_reqd_"};

constexpr Known kKnown[] = {
    {"hlsl.cbs", kShaders},
    {"hlsl.controlflow.hint"},
    {"hlsl.export"},
    {"hlsl.numthreads"},
    {"hlsl.shader"},
    {"hlsl.wavesize", kShaders},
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
constexpr Attribute::AttrKind kImpossible[] = {
    Attribute::InAlloca,          Attribute::Naked,        Attribute::Preallocated,
    Attribute::PresplitCoroutine, Attribute::ReturnsTwice, Attribute::SwiftAsync,
    Attribute::SwiftError};

// These differ only in what they do with a machine's registers and stack.
constexpr llvm::CallingConv::ID kOrdinary[] = {llvm::CallingConv::C,
                                               llvm::CallingConv::Cold,
                                               llvm::CallingConv::Fast,
                                               llvm::CallingConv::PreserveAll,
                                               llvm::CallingConv::PreserveMost,
                                               llvm::CallingConv::PreserveNone,
                                               llvm::CallingConv::SPIR_FUNC,
                                               llvm::CallingConv::Tail};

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
    for (const llvm::GlobalIFunc& resolved : module_.ifuncs())
      Refuse(unit_, resolved, "an 'ifunc'");
    for (const llvm::GlobalObject& global : module_.global_objects()) {
      if (unit_.HasErrors()) return;
      if (global.isDeclaration() && global.use_empty()) continue;
      CheckMetadata(global, global);
      if (const auto* function = llvm::dyn_cast<llvm::Function>(&global)) CheckFunction(*function);
      if (const auto* data = llvm::dyn_cast<llvm::GlobalVariable>(&global)) CheckVariable(*data);
    }
  }

 private:
  bool IsUnknown(StringRef name) const {
    const auto* row = llvm::find_if(kKnown, [&](const Known& known) { return known.name == name; });
    if (row != std::end(kKnown)) return (row->api & (is_kernel_ ? kKernels : kShaders)) == 0;
    return llvm::any_of(kAddressedToSpirv, [&](StringRef it) { return name.starts_with(it); });
  }

  void RefuseOfModule(StringRef start, const llvm::Twine& what) {
    unit_.Error(FindLine(unit_, [&](StringRef line) { return line.starts_with(start); }),
                unit_.target().CannotExpress(what));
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
      if (IsUnknown(node.getName())) RefuseOfModule(name, name);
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
      if (IsUnknown(kinds_[kind])) Refuse(unit_, owner, "!" + kinds_[kind]);
    }
  }

  void CheckVariable(const llvm::GlobalVariable& variable) {
    const bool is_shared = variable.getAddressSpace() == kGroupSharedSpace;
    if (variable.isThreadLocal() && !variable.isConstant() && (is_kernel_ || is_shared)) {
      Refuse(unit_, variable, "'thread_local' in memory that threads share");
    }
    if (!is_kernel_ && variable.getValueType()->isPointerTy() && !variable.use_empty() &&
        variable.getAddressSpace() == kInputSpace) {
      Refuse(unit_, variable, "a pointer as an input (Clang's form of an 'out' parameter)");
    }
    if (!is_kernel_ && is_shared && variable.hasInitializer() &&
        !llvm::isa<llvm::UndefValue>(variable.getInitializer()) &&
        !variable.getInitializer()->isNullValue()) {
      Refuse(unit_, variable, "a first value in the memory of a group");
    }
  }

  void CheckFunction(const llvm::Function& function) {
    const llvm::CallingConv::ID convention = function.getCallingConv();
    const bool may_be_entry = is_kernel_ || function.hasFnAttribute("hlsl.shader");
    if (!llvm::is_contained(kOrdinary, convention) &&
        !(may_be_entry && convention == llvm::CallingConv::SPIR_KERNEL)) {
      Refuse(unit_, function,
             "the calling convention '" + ConventionName(module_.getContext(), convention) + "'");
    }
    if (function.hasGC()) Refuse(unit_, function, "a garbage collector");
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
    if (is_text ? IsUnknown(name) : llvm::is_contained(kImpossible, attribute.getKindAsEnum())) {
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
};

}  // namespace

void Refuse(Unit& unit, const llvm::GlobalValue& global, const llvm::Twine& what) {
  unit.Error(LineOf(unit, global),
             unit.target().CannotExpress(what + ", which '" + global.getName() + "' has"));
}

void Audit(Unit& unit) { Auditor(unit).Run(); }

}  // namespace weft::parse_ir
