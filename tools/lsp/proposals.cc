#include "tools/lsp/proposals.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "pipeline/ir/attributes.h"
#include "tools/lsp/descriptions.h"

namespace weft::lsp {
namespace {

using hlsl::Scope;
using hlsl::Symbol;
using hlsl::Type;

bool IsPlainName(llvm::StringRef name) { return llvm::all_of(name, IsWordCharacter); }

std::string WithOverloads(std::string first, size_t count) {
  return count <= 1 ? first : first + " (+" + std::to_string(count - 1) + " more)";
}

}  // namespace

json::Object* Proposals::Add(llvm::StringRef name, const Role& role, llvm::StringRef detail,
                             llvm::StringRef documentation) {
  if (!Wants(name)) return nullptr;
  names_.insert(name);
  json::Object item{
      {"label", Utf8(name)}, {"kind", role.completion_kind}, {"sortText", group_ + Utf8(name)}};
  if (!detail.empty()) item["detail"] = Utf8(detail);
  if (!documentation.empty()) item["documentation"] = Utf8(documentation);
  items_.push_back(std::move(item));
  return items_.back().getAsObject();
}

json::Value Proposals::Finish() && {
  return json::Object{{"isIncomplete", depends_on_word_}, {"items", std::move(items_)}};
}

void Proposals::AddScope(Analysis& analysis, const Scope& scope,
                         llvm::function_ref<bool(Symbol&)> is_wanted) {
  if (!scopes_.insert(&scope).second) return;
  std::vector<std::pair<llvm::StringRef, llvm::ArrayRef<Symbol*>>> entries;
  for (const auto& [name, symbols] : scope.symbols.entries()) {
    if (IsPlainName(name->text) && Wants(name->text)) entries.emplace_back(name->text, symbols);
  }
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [name, symbols] : entries) {
    Symbol& first = *symbols.front();
    // A built-in is in its scope only once it has been named.
    if (first.position == hlsl::Position::kNone || !is_wanted(first)) continue;
    const bool is_member = scope.record != nullptr;
    Add(name, RoleOf(first), WithOverloads(Declaration(analysis, first), symbols.size()),
        is_member ? CommentOn(analysis.WordAt(first.position), ExtentOf(analysis, first)) : "");
  }
  for (const Scope* other : scope.also) AddScope(analysis, *other, is_wanted);
}

void Proposals::AddSwizzles(const Type& type, llvm::StringRef word) {
  const auto add = [&](const llvm::Twine& letters) { Add(letters.str(), roles::kField); };
  depends_on_word_ = true;
  if (type.Is(Type::Kind::kMatrix)) {
    const llvm::StringRef done = word.take_front(word.contains('_') ? word.rfind('_') : 0);
    for (unsigned i = 0; i < type.components(); ++i) {
      const unsigned row = i / type.columns;
      const unsigned column = i % type.columns;
      add(done + "_m" + llvm::Twine(row) + llvm::Twine(column));
      add(done + "_" + llvm::Twine(row + 1) + llvm::Twine(column + 1));
    }
    return;
  }
  if (type.IsLongVector()) return;
  for (const llvm::StringRef all : {"xyzw", "rgba"}) {
    const llvm::StringRef letters = all.take_front(type.columns);
    const bool goes_on =
        word.size() <= all.size() && word.find_first_not_of(letters) == llvm::StringRef::npos;
    if (goes_on && !word.empty()) add(word);
    for (const auto [i, letter] : llvm::enumerate(letters)) {
      add(llvm::Twine(letter));
      add(letters.take_front(i + 1));
      if (goes_on && word.size() < all.size()) add(word + llvm::Twine(letter));
    }
    ++group_;
  }
}

void Proposals::AddMembers(Analysis& analysis, const Type& object, llvm::StringRef word) {
  if (object.IsNumeric()) return AddSwizzles(object, word);
  if (object.Is(Type::Kind::kObject)) {
    for (llvm::StringRef name : hlsl::BuiltinNames(&object)) {
      const std::vector<std::string> forms = hlsl::DescribeBuiltin(name, &object);
      const llvm::StringRef meaning = DescribeIntrinsic(name, /*is_method=*/true);
      name.consume_back("[][]");
      if (IsPlainName(name) && name != "constructor")
        Add(name, roles::kMethod, WithOverloads(forms.front(), forms.size()), meaning);
    }
  } else if (const hlsl::UserRecord* record =
                 object.Is(Type::Kind::kStruct) ? hlsl::AsUserRecord(&object) : nullptr) {
    AddScope(analysis, *record->members, [](Symbol& member) {
      return member.kind == Symbol::Kind::kVariable || RoleOf(member) == roles::kMethod;
    });
  } else if (object.Is(Type::Kind::kStruct)) {
    for (const hlsl::Field& field : object.record->fields)
      Add(field.name, roles::kField, field.type->ToString());
  }
}

void Proposals::AddBuiltins(hlsl::Program& program, llvm::StringRef qualifier) {
  // Of "vk::Name" only "vk" is proposed, until that is typed.
  const auto add = [&](llvm::StringRef name, const Role& role) {
    const llvm::StringRef full = name;
    if (!name.consume_front(qualifier) || name.starts_with("__")) return;
    if (name.contains("::")) {
      Add(name.split("::").first, roles::kNamespace);
    } else if (role != roles::kFunction) {
      Add(name, role);
    } else if (Wants(name)) {
      const std::vector<std::string> forms = hlsl::DescribeBuiltin(full);
      Add(name, role, WithOverloads(forms.front(), forms.size()),
          DescribeIntrinsic(full, /*is_method=*/false));
    }
  };
  for (const llvm::StringRef name : hlsl::BuiltinTypeNames()) add(name, roles::kType);
  for (const llvm::StringRef name : hlsl::BuiltinNames()) add(name, roles::kFunction);
  for (const llvm::StringRef name : hlsl::BuiltinConstantNames()) add(name, roles::kConstant);
  for (const llvm::StringRef name :
       {"void", "vector", "matrix", "vk::SpirvType", "vk::SpirvOpaqueType"})
    add(name, roles::kType);
  for (const llvm::StringRef name : {"ResourceDescriptorHeap", "SamplerDescriptorHeap"})
    add(name, roles::kVariable);
  for (const llvm::StringRef name : program.names.Keywords()) add(name, roles::kKeyword);
  for (const llvm::StringRef scalar : program.types.ScalarNames()) {
    for (const llvm::StringRef shape : {"", "2", "3", "4"})
      add((scalar + shape).str(), roles::kType);
    if (scalar != "float" && scalar != "half") continue;
    for (const llvm::StringRef shape :
         {"2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"})
      add((scalar + shape).str(), roles::kType);
  }
}

void Proposals::AddNames(Analysis& analysis, const hlsl::Transcript::Mention& mention) {
  llvm::DenseSet<const Symbol*> later;
  for (const auto& declaration :
       llvm::drop_begin(analysis.transcript().declarations, mention.declared))
    later.insert(declaration.symbol);
  for (const Scope* scope = mention.scope; scope != nullptr;
       scope = mention.is_qualified ? nullptr : scope->parent) {
    group_ = scope->kind == Scope::Kind::kNamespace ? 'b' : 'a';
    AddScope(analysis, *scope, [&](Symbol& symbol) { return !later.contains(&symbol); });
  }
  group_ = 'c';
  AddBuiltins(analysis.program(), mention.is_qualified ? mention.scope->prefix : "");
}

void Proposals::AddMacros(const hlsl::DirectiveLog& log) {
  group_ = 'd';
  for (const hlsl::DirectiveLog::Macro& macro : log.macros) {
    if (!macro.name.starts_with("__") || typed_.starts_with("_"))
      Add(macro.name, roles::kMacro, "macro");
  }
}

void Proposals::AddSemantics() {
  for (const Description& semantic : Semantics())
    Add(semantic.name, roles::kEnumerator, "", semantic.text);
  for (const llvm::StringRef word : {"register", "packoffset"}) Add(word, roles::kKeyword);
}

void Proposals::AddAttributes(llvm::StringRef qualifier) {
  for (const AttributeRow& row : AttributeTable()) {
    // DXC minds the case of this one.
    llvm::StringRef name = row.id == Attr::kVkCombinedImageSampler
                               ? llvm::StringRef("vk::combinedImageSampler")
                               : llvm::StringRef(row.name);
    if (row.origin < AttributeRow::kModifier && name.consume_front(qualifier))
      Add(name, roles::kKeyword, "", DescribeAttribute(row));
  }
}

void Proposals::AddDirectives() {
  for (const llvm::StringRef word : {"define", "elif", "else", "endif", "error", "if", "ifdef",
                                     "ifndef", "include", "line", "pragma", "undef"}) {
    Add(word, roles::kKeyword);
  }
}

void Proposals::AddFiles(llvm::StringRef folder, const json::Value& range) {
  namespace fs = llvm::sys::fs;
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end && !error;
       entry.increment(error))
    paths.push_back(entry->path());
  std::ranges::sort(paths);
  for (const std::string& path : paths) {
    const llvm::StringRef name = llvm::sys::path::filename(path);
    const bool is_folder = fs::is_directory(path);
    const std::string extension = llvm::sys::path::extension(name).lower();
    const bool is_source = extension.ends_with("h") || extension.starts_with(".h") ||
                           extension == ".inc" || extension == ".inl" || LooksLikeShader(name);
    if (name.starts_with(".") || (!is_folder && !is_source)) continue;
    const std::string label = name.str() + (is_folder ? "/" : "");
    if (json::Object* item = Add(label, is_folder ? roles::kFolder : roles::kFile)) {
      (*item)["textEdit"] = json::Object{{"range", range}, {"newText", Utf8(label)}};
    }
  }
}

}  // namespace weft::lsp
