#include "tools/lsp/passes.h"

#include <memory>
#include <set>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "lua/host/compile.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/layout/bindings.h"
#include "pipeline/spirv/grammar.h"

namespace weft::lsp {
namespace {

using Kind = DeclaredType::Kind;
using spv::Decoration;

Unit Load(Workspace& workspace, const Shader& shader) {
  Unit unit =
      LoadShader(shader, [&](llvm::StringRef path) { return workspace.files().Read(path); });
  unit.options.optimization_level = 0;
  unit.options.debug = {};
  unit.memo = workspace.memo();
  return unit;
}

std::optional<int64_t> NumberOf(Attributes attributes, Decoration decoration) {
  const std::optional<Attribute> found = FindDecoration(attributes, decoration);
  return found ? found->Int(1) : std::nullopt;
}

// Reads the declarations around `lay-out-buffers`, and ends the run there.
class InterfaceReader : public RunObserver {
 public:
  explicit InterfaceReader(Interface& found) : found_(found) {}

  bool Before(const Unit& unit, const PassRun& run) override {
    if (run.label != kPass) return true;
    for (const llvm::GlobalVariable& global : unit.ir->globals()) {
      const std::optional<Declaration> declaration = Declaration::Of(global);
      const ObjectKind* kind = declaration ? declaration->type().Innermost().object() : nullptr;
      if (kind != nullptr && kind->IsBuffer()) buffers_.try_emplace(&global, *declaration);
    }
    return true;
  }

  bool After(const Unit& unit, const PassRun& run) override {
    if (run.label != kPass || run.outcome == Outcome::kFailed) return true;
    for (const llvm::GlobalVariable& global : unit.ir->globals()) {
      const std::optional<Declaration> declaration = Declaration::Of(global);
      if (!declaration) continue;
      AddBinding(*declaration);
      const bool is_output = HasStorage(global, spv::StorageClass::Output);
      if (is_output || HasStorage(global, spv::StorageClass::Input))
        AddStageVariable(*declaration, is_output);
      if (const auto buffer = buffers_.find(&global); buffer != buffers_.end()) {
        // A block is renamed for its buffer.
        const DeclaredType contents = buffer->second.type().Innermost().element();
        AddMembers(declaration->type().Innermost(), buffer->second,
                   contents.Is(Kind::kStruct) ? contents.name() : "");
      }
    }
    return false;
  }

 private:
  static constexpr llvm::StringLiteral kPass = "lay-out-buffers";

  void AddBinding(Declaration resource) {
    const std::optional<int64_t> set = NumberOf(resource.attributes(), Decoration::DescriptorSet);
    const std::optional<int64_t> binding = NumberOf(resource.attributes(), Decoration::Binding);
    if (set && binding)
      found_.bindings.push_back({resource.location(), resource.name().str(), *set, *binding});
  }

  void AddStageVariable(Declaration variable, bool is_output) {
    std::string place;
    for (const auto& [decoration, word] : {std::pair(Decoration::Location, "location "),
                                           std::pair(Decoration::Component, ", component "),
                                           std::pair(Decoration::Index, ", index ")}) {
      if (const auto number = NumberOf(variable.attributes(), decoration))
        place += word + std::to_string(*number);
    }
    if (const auto built_in = NumberOf(variable.attributes(), Decoration::BuiltIn)) {
      place =
          "built-in " + std::string(spirv::EnumerantName(spirv::OperandKind::kBuiltIn, *built_in));
    }
    if (!place.empty())
      found_.stage_variables.push_back({variable.location(), is_output, std::move(place)});
  }

  void AddMembers(DeclaredType type, Declaration buffer, llvm::StringRef owner = "") {
    std::optional<uint64_t> stride;
    for (; type.Is(Kind::kArray); type = type.element())
      stride = NumberOf(type.attributes(), Decoration::ArrayStride);
    if (!type.Is(Kind::kStruct) || !seen_.insert({type.node(), buffer.node()}).second) return;
    std::set<uint64_t> starts;
    if (stride) starts.insert(*stride);
    for (const Declaration field : type.fields())
      starts.insert(NumberOf(field.attributes(), Decoration::Offset).value_or(0));
    for (const Declaration field : type.fields()) {
      const uint64_t offset = NumberOf(field.attributes(), Decoration::Offset).value_or(0);
      const auto next = starts.upper_bound(offset);
      found_.members.push_back({field.location(), field.name().str(),
                                (owner.empty() ? type.name() : owner).str(), buffer.name().str(),
                                layout::UsageOf(buffer), offset,
                                next != starts.end() ? std::optional(*next) : std::nullopt});
      AddMembers(field.type(), buffer);
    }
  }

  Interface& found_;
  llvm::DenseMap<const llvm::GlobalVariable*, Declaration> buffers_;
  llvm::DenseSet<std::pair<const llvm::MDNode*, const llvm::MDNode*>> seen_;
};

// The validator finds weft's faults rather than the user's, and cannot be stopped.
class Interrupter : public RunObserver {
 public:
  explicit Interrupter(Endpoint& endpoint) : endpoint_(endpoint) {}

  bool Before(const Unit& unit, const PassRun&) override {
    if (unit.form == Form::kBinary) return false;
    has_interrupted = endpoint_.HasInput();
    return !has_interrupted;
  }

  bool has_interrupted = false;

 private:
  Endpoint& endpoint_;
};

}  // namespace

const Interface& InterfaceOf(Workspace& workspace, Document& document) {
  if (document.shader_interface != nullptr) return *document.shader_interface;
  auto found = std::make_shared<Interface>();
  // A resource that nothing uses may be one that cannot be laid out.
  for (const bool with_unused : {true, false}) {
    if (document.analysis->unit().HasErrors()) break;
    Unit unit = Load(workspace, *document.analysis->shader());
    unit.options.enable_16bit_types = document.analysis->unit().options.enable_16bit_types;
    unit.options.preserve_bindings = with_unused;
    unit.options.warnings_as_errors = false;
    InterfaceReader reader(*found);
    if (Compile(unit, {}, &reader) == ExitStatus::kDone) break;
  }
  return *(document.shader_interface = std::move(found));
}

std::optional<std::vector<Diagnostic>> CompileForMessages(Workspace& workspace,
                                                          const Shader& shader) {
  Unit unit = Load(workspace, shader);
  Interrupter interrupter(workspace.endpoint());
  Compile(unit, {}, &interrupter);
  return interrupter.has_interrupted ? std::nullopt : std::optional(std::move(unit.diagnostics));
}

}  // namespace weft::lsp
