// Reflection as JSON, in HLSL's terms. Struct types are listed once and named by their position, so
// the text grows only as the module does.

#include <cmath>
#include <string>
#include <string_view>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/reflection.h"
#include "pipeline/spirv/scalars.h"

namespace weft::spirv {
namespace {

using spv::Op;

constexpr int kFormatVersion = 1;

// In the order of VariableKind.
constexpr char kDescriptorNames[][24] = {"sampler",
                                         "combined_image_sampler",
                                         "sampled_image",
                                         "storage_image",
                                         "uniform_texel_buffer",
                                         "storage_texel_buffer",
                                         "uniform_buffer",
                                         "storage_buffer",
                                         "input_attachment",
                                         "acceleration_structure"};

// A SPIR-V column is an HLSL row.
std::string TypeName(const Type& type) {
  const std::string bits = std::to_string(type.width);
  switch (type.opcode) {
    case Op::OpTypeBool:
      return "bool";
    case Op::OpTypeInt:
      return (type.is_signed ? "int" : "uint") + (type.width == 32 ? "" : bits + "_t");
    case Op::OpTypeFloat:
      return type.width == 16 ? "half" : type.width == 32 ? "float" : "double";
    case Op::OpTypeVector:
    case Op::OpTypeMatrix: {
      std::string name = TypeName(*type.element);
      if (type.Is(Op::OpTypeVector) && type.count > 4)
        return "vector<" + name + ", " + std::to_string(type.count) + ">";
      if (type.Is(Op::OpTypeVector) || type.element->count == 0)
        return name + std::to_string(type.count);
      name.pop_back();
      return name + std::to_string(type.count) + "x" + std::to_string(type.element->count);
    }
    case Op::OpTypeStruct:
      return "struct";
    case Op::OpTypePointer:
      return "pointer";
    default:
      return "opaque";
  }
}

class Writer {
 public:
  Writer(const Reflection& reflection, llvm::raw_ostream& out)
      : reflection_(reflection), json_(out, /*IndentSize=*/2) {}

  void Write() {
    json_.object([&] {
      json_.attribute("version", kFormatVersion);
      Text("spirv_version", "1." + std::to_string(reflection_.version >> 8 & 0xFF));
      Names("capabilities", OperandKind::kCapability, reflection_.capabilities);
      Array("extensions", [&] {
        for (const std::string& name : reflection_.extensions) json_.value(Utf8(name));
      });
      Array("entry_points", [&] {
        for (const EntryPoint& entry : reflection_.entry_points)
          json_.object([&] { Write(entry); });
      });
      Variables("bindings", [](const Variable& it) { return it.IsDescriptor() && !it.heap; });
      const auto is_in_heap = [](const Variable& it) { return it.heap.has_value(); };
      if (llvm::any_of(reflection_.variables, is_in_heap)) Variables("heaps", is_in_heap);
      Variables("push_constants", VariableKind::kPushConstant);
      Variables("shader_records", VariableKind::kShaderRecord);
      Variables("specialization_constants", VariableKind::kSpecializationConstant);
      if (!reflection_.graph.nodes.empty()) {
        Array("node_outputs", [&] {
          for (const Records& output : reflection_.graph.outputs) {
            json_.object([&] {
              Write(output.first_node);
              Write(output);
            });
          }
        });
      }
      Array("structs", [&] {
        // Writing one may add more.
        for (size_t i = 0; i < structs_.size(); ++i)
          json_.object([&] { WriteStruct(*structs_[i]); });
      });
    });
  }

 private:
  static std::string Utf8(llvm::StringRef text) {
    return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  }
  void Text(llvm::StringRef key, std::string_view text) { json_.attribute(key, Utf8(text)); }

  // OStream's own attributeArray() and attributeObject() have a lambda that an LLVM built by GCC
  // lays out differently under the same symbol, so they crash unless they are inlined.
  void Array(llvm::StringRef key, llvm::function_ref<void()> contents) {
    json_.attributeBegin(key);
    json_.array(contents);
    json_.attributeEnd();
  }
  void Object(llvm::StringRef key, llvm::function_ref<void()> contents) {
    json_.attributeBegin(key);
    json_.object(contents);
    json_.attributeEnd();
  }

  template <typename Enum>
  void Names(llvm::StringRef key, OperandKind kind, const std::vector<Enum>& values) {
    Array(key, [&] {
      for (const Enum value : values)
        json_.value(llvm::StringRef(EnumerantName(kind, Word(value))));
    });
  }

  void Variables(llvm::StringRef key, llvm::function_ref<bool(const Variable&)> wanted) {
    Array(key, [&] {
      for (const Variable& variable : reflection_.variables) {
        if (wanted(variable)) json_.object([&] { Write(variable); });
      }
    });
  }
  void Variables(llvm::StringRef key, VariableKind kind, const EntryPoint* entry = nullptr) {
    Variables(key, [&](const Variable& it) {
      return it.kind == kind && (!entry || llvm::is_contained(entry->interface, it.id));
    });
  }

  void Write(const EntryPoint& entry) {
    Text("name", entry.name);
    llvm::StringRef model = EnumerantName(OperandKind::kExecutionModel, Word(entry.model));
    Text("execution_model", model);
    Names("execution_modes", OperandKind::kExecutionMode, entry.modes);
    if (entry.workgroup_size)
      json_.attribute("workgroup_size", llvm::json::Array(*entry.workgroup_size));
    Variables("inputs", VariableKind::kInput, &entry);
    Variables("outputs", VariableKind::kOutput, &entry);
    if (const Node* node = reflection_.graph.NodeOf(entry.function))
      Object("node", [&] { Write(*node); });
  }

  void Write(const Node& node) {
    Write(node.id);
    json_.attribute("coalescing", node.is_coalescing);
    if (node.grid) json_.attribute("grid", llvm::json::Array(*node.grid));
    if (node.max_grid) json_.attribute("max_grid", llvm::json::Array(*node.max_grid));
    json_.attribute("max_recursion", node.max_recursion);
    if (node.shares_input_of) Object("shares_input_of", [&] { Write(*node.shares_input_of); });
    if (node.input) Object("input", [&] { Write(*node.input); });
  }

  void Write(const NodeId& id) {
    Text("name", id.name);
    json_.attribute("index", id.index);
  }

  void Write(const Records& records) {
    json_.attribute("max_records", records.most);
    WriteType(*records.array->element);
  }

  void Write(const Variable& variable) {
    Text("name", variable.name);
    if (variable.IsDescriptor()) {
      if (!variable.heap) {
        json_.attribute("set", variable.set);
        json_.attribute("binding", variable.binding);
      }
      Text("kind", kDescriptorNames[static_cast<size_t>(variable.kind)]);
      json_.attribute("count", variable.count);
      json_.attribute("writable", variable.writable);
    }
    if (variable.input_attachment_index) {
      json_.attribute("input_attachment_index", *variable.input_attachment_index);
    }
    if (!variable.semantic.empty()) Text("semantic", variable.semantic);
    if (variable.built_in)
      Text("built_in", EnumerantName(OperandKind::kBuiltIn, Word(*variable.built_in)));
    if (variable.location) {
      json_.attribute("location", *variable.location);
      json_.attribute("component", variable.component);
      if (variable.index != 0) json_.attribute("index", variable.index);
    }
    if (variable.kind == VariableKind::kSpecializationConstant) WriteDefault(variable);

    const Type& type =
        variable.type->Is(Op::OpTypeSampledImage) ? *variable.type->element : *variable.type;
    if (type.Is(Op::OpTypeImage)) {
      Object("image", [&] { WriteImage(type); });
    } else if (!variable.IsDescriptor() || type.Is(Op::OpTypeStruct)) {
      WriteType(type);
    }
  }

  void WriteDefault(const Variable& constant) {
    const Type& type = *constant.type;
    json_.attribute("id", constant.constant_id);
    if (type.width <= 1) return json_.attribute("default", constant.default_bits != 0);
    const uint64_t bits = constant.default_bits & llvm::maxUIntN(type.width);
    if (type.Is(Op::OpTypeFloat) && !std::isfinite(FloatValue(bits, type.width))) {
      return Text("default", FormatScalar(bits, type));
    }
    json_.attributeBegin("default");
    json_.rawValue(FormatScalar(bits, type));
    json_.attributeEnd();
  }

  void WriteImage(const Type& type) {
    Text("dim", EnumerantName(OperandKind::kDim, Word(type.image.dim)));
    json_.attribute("arrayed", type.image.arrayed);
    json_.attribute("multisampled", type.image.multisampled);
    Text("format", EnumerantName(OperandKind::kImageFormat, Word(type.image.format)));
    Text("component_type", TypeName(*type.element));
  }

  void WriteType(const Type& type) {
    const Type& inner = type.WithoutArrays();
    Text("type", TypeName(inner));
    if (inner.Is(Op::OpTypeStruct)) json_.attribute("struct", IndexOf(inner));
    if (!type.IsArray()) return;
    Array("array", [&] {
      for (const Type* array = &type; array->IsArray(); array = array->element) {
        json_.object([&] {
          json_.attribute("count", array->count);
          json_.attribute("stride", array->stride);
        });
      }
    });
  }

  size_t IndexOf(const Type& type) {
    const auto [found, is_new] = indices_.try_emplace(&type, structs_.size());
    if (is_new) structs_.push_back(&type);
    return found->second;
  }

  void WriteStruct(const Type& type) {
    Text("name", type.name);
    json_.attribute("size", type.size);
    Array("members", [&] {
      for (const Member& member : type.members) json_.object([&] { Write(member); });
    });
  }

  void Write(const Member& member) {
    Text("name", member.name);
    json_.attribute("offset", member.offset);
    WriteType(*member.type);
    if (member.matrix_stride == 0) return;
    json_.attribute("matrix_stride", member.matrix_stride);
    json_.attribute("row_major", !member.row_major);
  }

  const Reflection& reflection_;
  llvm::json::OStream json_;
  std::vector<const Type*> structs_;
  llvm::DenseMap<const Type*, size_t> indices_;
};

}  // namespace

std::string ToJson(const Reflection& reflection) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Writer(reflection, out).Write();
  return text + "\n";
}

llvm::Expected<std::string> ReflectAsJson(llvm::ArrayRef<uint32_t> words) {
  llvm::Expected<Module> module = Decode(words);
  if (!module) return module.takeError();
  llvm::Expected<Reflection> reflection = Reflect(*module);
  if (!reflection) return reflection.takeError();
  return ToJson(*reflection);
}

}  // namespace weft::spirv
