#include "tools/lsp/placement.h"

#include <map>
#include <optional>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "passes/parse_hlsl/types/layout.h"
#include "tools/lsp/index.h"
#include "tools/lsp/passes.h"

namespace weft::lsp {
namespace {

using hlsl::Type;
using hlsl::Variable;
using layout::Usage;
using Lines = std::vector<std::string>;
using Storage = Variable::Storage;

constexpr std::pair<Usage, llvm::StringLiteral> kUsages[] = {
    {Usage::kConstantBuffer, "a constant buffer"}, {Usage::kStorageBuffer, "a structured buffer"}};

bool operator==(const Location& a, const Location& b) {
  return a.line == b.line && a.column == b.column && a.file == b.file;
}

// Whether the rules alone say where its parts lie.
bool HasPlainLayout(const Type* type) {
  return !hlsl::Contains(type, [](const Type* part) {
    if (!part->Is(Type::Kind::kStruct)) {
      return !part->IsNumeric() && !part->Is(Type::Kind::kArray) && !part->Is(Type::Kind::kEnum);
    }
    return !part->record->is_complete ||
           llvm::any_of(part->record->fields, [](const hlsl::Field& field) {
             const hlsl::Annotations own = field.declaration != nullptr
                                               ? field.declaration->annotations
                                               : hlsl::Annotations();
             return llvm::any_of(own, [](const hlsl::Annotation& it) {
               return llvm::is_contained({Attr::kVkOffset, Attr::kPackOffset, Attr::kRegister},
                                         it.id);
             });
           });
  });
}

class Placer {
 public:
  explicit Placer(Query& query) : query_(query), program_(query.analysis().program()) {}

  void AddBindings(const Variable& resource) {
    const llvm::StringRef name = resource.name->text;
    for (const Interface::Binding& row : interface().bindings) {
      // A macro may declare several in one place. A counter and the parts of a struct or an array
      // are named after the whole.
      llvm::SmallVector<llvm::StringRef> parts;
      llvm::SplitString(row.name, parts, ".:[");
      if (!(row.location == Where(resource)) || !llvm::is_contained(parts, name)) continue;
      const bool is_itself = row.name == name && name == subject_;
      lines_.push_back(llvm::formatv("{0}set {1}, binding {2}", is_itself ? "" : row.name + ": ",
                                     row.set, row.binding));
    }
  }

  void AddStagePlaces(const hlsl::Symbol& symbol) {
    for (const Interface::StageVariable& row : interface().stage_variables) {
      const std::string line = (row.is_output ? "output: " : "input: ") + row.place;
      if (row.location == Where(symbol) && !llvm::is_contained(lines_, line))
        lines_.push_back(line);
    }
  }

  void AddOffsets(const hlsl::Record& owner, const hlsl::Field& field) {
    // Bit-fields that share a word are one member, under the first one's name.
    const hlsl::Field& first = *llvm::find_if(
        owner.fields, [&](const hlsl::Field& it) { return it.index == field.index; });
    std::map<std::string, Lines> buffers;  // by what is said of them
    for (const Interface::Member& row : interface().members) {
      if (row.location == Where(*first.declaration) && row.name == first.name &&
          row.owner == owner.name) {
        buffers[Offset(field, row.usage, row.offset, row.next)].push_back(row.buffer);
      }
    }
    constexpr size_t kMaxNamed = 3;
    for (const auto& [text, names] : buffers) {
      lines_.push_back(text + " in " +
                       llvm::join(llvm::ArrayRef(names).take_front(kMaxNamed), ", ") +
                       (names.size() > kMaxNamed ? " and others" : ""));
    }
  }

  // For a struct that is in no buffer, or while the shader has errors.
  void AddWouldBeOffsets(const Type* owner, const hlsl::Field& field, bool is_constant_buffer) {
    if (!HasPlainLayout(owner)) return;
    for (const auto& [usage, words] :
         llvm::ArrayRef(kUsages).take_front(is_constant_buffer ? 1 : 2)) {
      const layout::StructLayout laid_out = hlsl::LayoutOf(*owner->record, RulesFor(usage));
      const bool is_last = field.index + 1 == laid_out.offsets.size();
      lines_.push_back(
          Offset(field, usage, laid_out.offsets[field.index],
                 is_last ? std::nullopt : std::optional(laid_out.offsets[field.index + 1])) +
          " in " + words.str());
    }
  }

  void AddSizes(const Type* type, bool is_constant_buffer) {
    if (!HasPlainLayout(type)) return;
    for (const auto& [usage, words] :
         llvm::ArrayRef(kUsages).take_front(is_constant_buffer ? 1 : 2)) {
      const layout::Extent extent = hlsl::ExtentOf(type, RulesFor(usage));
      lines_.push_back(
          llvm::formatv("size {0}, alignment {1} in {2}", extent.size, extent.alignment, words));
    }
  }

  void Add(const Variable& variable) {
    if (variable.storage == Storage::kParameter) return AddStagePlaces(variable);
    if (variable.storage == Storage::kField) {
      const hlsl::UserRecord* owner = variable.scope->record;
      if (owner == nullptr || variable.index >= owner->fields.size()) return;
      AddStagePlaces(variable);
      AddOffsets(*owner, owner->fields[variable.index]);
      if (lines_.empty() && hlsl::Find(variable.annotations, Attr::kSemantic) == nullptr)
        AddWouldBeOffsets(owner->type, owner->fields[variable.index], /*is_constant_buffer=*/false);
    } else if (variable.storage == Storage::kUniform && variable.block != nullptr) {
      const hlsl::BufferBlock& block = *variable.block;
      AddOffsets(block.record, block.record.fields[variable.index]);
      if (lines_.empty() && !block.is_texture) {
        AddWouldBeOffsets(block.variable->type, block.record.fields[variable.index],
                          /*is_constant_buffer=*/true);
      }
      AddBindings(*block.variable);
    } else if (llvm::is_contained({Storage::kResource, Storage::kBundle, Storage::kBlock},
                                  variable.storage)) {
      AddBindings(variable);
      if (variable.block != nullptr && variable.block->variable == &variable &&
          !variable.block->is_texture) {
        AddSizes(variable.type, /*is_constant_buffer=*/true);
      }
    } else if (variable.storage == Storage::kSpecialization) {
      const hlsl::Annotation& id = *hlsl::Find(variable.annotations, Attr::kVkConstantId);
      if (!id.arguments.empty())
        lines_.push_back("specialization constant " + std::to_string(id.arguments[0]->integer));
    }
  }

  Lines Describe(hlsl::Symbol& symbol) && {
    subject_ = symbol.name->text;
    if (const auto* variable = symbol.As<Variable>()) {
      // Most parameters are no entry point's, and need no compilation.
      if (variable->storage != Storage::kParameter ||
          hlsl::Find(variable->annotations, Attr::kSemantic) != nullptr)
        Add(*variable);
    } else if (const auto* function = symbol.As<hlsl::Function>()) {
      if (hlsl::Find(function->annotations, Attr::kSemantic) != nullptr) AddStagePlaces(*function);
    } else if (const hlsl::UserRecord* record = RecordDeclaredBy(symbol);
               record != nullptr && record->type->Is(Type::Kind::kStruct)) {
      AddSizes(record->type, /*is_constant_buffer=*/false);
    }
    return std::move(lines_);
  }

 private:
  const Interface& interface() { return InterfaceOf(query_.workspace, query_.document); }
  Location Where(const hlsl::Symbol& symbol) const {
    return program_.sources.Locate(symbol.position);
  }
  layout::Rules RulesFor(Usage usage) const {
    return layout::RulesFor(program_.options.layout, usage);
  }

  std::string Offset(const hlsl::Field& field, Usage usage, uint64_t offset,
                     std::optional<uint64_t> next) const {
    const layout::Extent extent = hlsl::ExtentOf(field.member_type(), RulesFor(usage));
    std::string text = llvm::formatv("offset {0}, size {1}", offset, extent.size);
    if (extent.stride != 0) text += llvm::formatv(", stride {0}", extent.stride);
    if (field.bit_width != 0)
      text += llvm::formatv(", bits {0} to {1}", unsigned{field.bit_offset},
                            field.bit_offset + field.bit_width - 1);
    if (next > offset + extent.size)
      text += llvm::formatv(", padding {0}", *next - offset - extent.size);
    return text;
  }

  Query& query_;
  const hlsl::Program& program_;
  llvm::StringRef subject_;
  Lines lines_;
};

}  // namespace

Lines PlacementOf(Query& query, hlsl::Symbol& symbol) { return Placer(query).Describe(symbol); }

}  // namespace weft::lsp
