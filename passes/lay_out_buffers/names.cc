#include "passes/lay_out_buffers/names.h"

#include <cassert>

#include "llvm/Support/FormatVariadic.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"

namespace weft::lay_out_buffers {
namespace {

using Class = ObjectKind::Class;
using Kind = DeclaredType::Kind;

std::string ScalarName(DeclaredType scalar) {
  if (scalar.Is(Kind::kBool)) return "bool";
  const std::string sign = scalar.Is(Kind::kUint) ? "u" : "";
  if (scalar.attributes().Has(Attr::kRelaxed)) {
    return scalar.Is(Kind::kFloat) ? "min16float" : "min16" + sign + "int";
  }
  if (!scalar.Is(Kind::kFloat)) {
    return sign + (scalar.width() == 16 ? "short" : scalar.width() == 64 ? "int64" : "int");
  }
  if (scalar.width() == 16 || scalar.attributes().Has(Attr::kHalf)) return "half";
  return scalar.width() == 64 ? "double" : "float";
}

// Empty for a type that DXC has no name for.
std::string ElementName(DeclaredType type) {
  if (type.IsScalar()) return ScalarName(type);
  if (type.Is(Kind::kStruct)) return StructName(type).str();
  if (!type.Is(Kind::kVector) && !type.Is(Kind::kMatrix)) return "";
  const std::string scalar = ScalarName(type.element());
  const unsigned rows = type.count();
  const unsigned columns = type.Is(Kind::kMatrix) ? type.columns() : 1;
  if (rows > 1 && columns > 1) return llvm::formatv("mat{0}v{1}{2}", rows, columns, scalar);
  return rows * columns > 1 ? llvm::formatv("v{0}{1}", rows * columns, scalar).str() : scalar;
}

// What stands before the name of a block's contents; empty for a plain `cbuffer`.
llvm::StringRef Prefix(Declaration buffer, const ObjectKind& kind) {
  const Attributes attributes = buffer.attributes();
  // A struct that is a block by an attribute is declared as a ConstantBuffer, but not spelled so.
  if (!attributes.Has(Attr::kSpelling)) {
    if (attributes.Has(Attr::kVkShaderRecordExt)) return "ShaderRecordBufferKHR";
    if (attributes.Has(Attr::kVkShaderRecordNv)) return "ShaderRecordBufferNV";
    if (kind.Has(ObjectKind::kUnnamed)) return "";
    if (attributes.Has(Attr::kVkPushConstant)) return "PushConstant";
  }
  return kind.name;
}

}  // namespace

llvm::StringRef StructName(DeclaredType type) {
  const llvm::StringRef name = type.name();
  size_t start = 0;
  size_t end = name.size();
  for (size_t i = 0, depth = 0; i < name.size(); ++i) {
    if (name[i] == '<' && depth++ == 0) end = i;
    if (name[i] == '>' && depth > 0) --depth;
    if (name[i] == ':' && depth == 0) start = i + 1, end = name.size();
  }
  // One without a name has a description in parentheses.
  const llvm::StringRef own = name.slice(start, end);
  return own.starts_with("(") ? "" : own;
}

std::string BlockName(Declaration buffer) {
  const DeclaredType object = buffer.type().Innermost();
  const ObjectKind& kind = *object.object();
  assert(kind.IsBuffer());
  if (kind.Is(Class::kCounter)) return "type." + kind.name.str();
  if (kind.Is(Class::kByteBuffer)) {
    return "type." + ObjectWith(Class::kByteBuffer, kind.flags & ObjectKind::kWritable).name.str();
  }
  const llvm::StringRef prefix = Prefix(buffer, kind);
  const std::string contents =
      kind.Has(ObjectKind::kUnnamed) ? buffer.name().str() : ElementName(object.element());
  return ("type." + prefix + (prefix.empty() ? "" : ".") + contents).str();
}

}  // namespace weft::lay_out_buffers
