#include "passes/parse_hlsl/sema/symbol_table.h"

#include <limits>
#include <string_view>
#include <utility>

#include "llvm/ADT/SetVector.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "passes/parse_hlsl/syntax/limits.h"
#include "pipeline/support/near_name.h"

namespace weft::hlsl {
namespace {

using Form = BuiltinTemplate::Form;

constexpr std::pair<std::string_view, Form> kTemplates[] = {
    {"vector", Form::kVector},
    {"matrix", Form::kMatrix},
    {"vk::SpirvType", Form::kSpirvType},
    {"vk::SpirvOpaqueType", Form::kSpirvOpaqueType},
    {"vk::integral_constant", Form::kIntegralConstant},
    {"vk::Literal", Form::kLiteral},
    {"vk::ext_type", Form::kExtType},
    {"vk::ext_result_id", Form::kExtResultId},
};

constexpr TokenIndex kEnd = std::numeric_limits<TokenIndex>::max();

bool Encloses(const Scope* outer, const Scope* inner) {
  while (inner != nullptr && inner != outer) inner = inner->parent;
  return inner != nullptr;
}

bool IsFunction(Symbol* symbol) {
  const auto* generic = symbol->As<Template>();
  return symbol->kind == Symbol::Kind::kFunction ||
         symbol->kind == Symbol::Kind::kBuiltinFunction ||
         (generic != nullptr && generic->form == Template::Form::kFunction);
}

}  // namespace

SymbolTable::SymbolTable(Program& program, const TokenIndex& cursor)
    : program_(program),
      cursor_(cursor),
      builtins_(NewScope(Scope::Kind::kNamespace, nullptr)),
      global_(NewScope(Scope::Kind::kNamespace, builtins_)),
      vk_(NewScope(Scope::Kind::kNamespace, global_, "vk::")),
      dx_(NewScope(Scope::Kind::kNamespace, global_, "dx::")),
      hit_object_(NewScope(Scope::Kind::kNamespace, dx_, "dx::HitObject::")) {
  for (Scope* scope : {builtins_, vk_, dx_, hit_object_}) scope->has_builtins = true;
  for (const auto& [name, members] :
       {std::pair("vk", vk_), std::pair("dx", dx_), std::pair("hlsl", builtins_)}) {
    auto* space =
        program_.NewSymbol<Namespace>(program_.names.Get(name), Position::kNone, builtins_);
    space->members = members;
    Declare(builtins_, space);
  }
}

Scope* SymbolTable::NewScope(Scope::Kind kind, Scope* parent, llvm::StringRef prefix) {
  Scope* scope = program_.arena.New<Scope>();
  scope->kind = kind;
  scope->parent = parent;
  if (!prefix.empty()) scope->prefix = program_.names.Get(prefix)->text;
  return scope;
}

void SymbolTable::Declare(Scope* scope, Symbol* symbol) {
  if (symbol->name == nullptr) return;
  if (scope->kind == Scope::Kind::kNamespace) symbol->since = cursor_;
  // A built-in function of this name is an overload, whether or not it has been called yet.
  if (scope->has_builtins) (void)FindDeclared(scope, symbol->name, kEnd);
  Journal& journal = program_.journal;
  const bool is_earlier = scope->kind != Scope::Kind::kBlock && journal.Change(*scope);
  if (is_earlier || scope->kind == Scope::Kind::kNamespace) journal.Affect(symbol->name);
  if (is_earlier && scope->kind != Scope::Kind::kNamespace) journal.ReachFar();
  const Overloads known = scope->symbols.Find(symbol->name);
  if (known.empty() || (IsFunction(known.front()) && IsFunction(symbol))) {
    return scope->symbols.Add(program_.arena, symbol->name, symbol);
  }
  if (scope->kind == Scope::Kind::kNamespace) journal.ReachFar();
  const auto* old_type = known.front()->As<TypeSymbol>();
  const auto* new_type = symbol->As<TypeSymbol>();
  if (old_type != nullptr && new_type != nullptr &&
      old_type->type->plain == new_type->type->plain) {
    return;
  }
  // As in C, `struct Light {...} Light;` is legal, and the variable hides the struct.
  const bool hides_struct =
      old_type != nullptr && new_type == nullptr && AsUserRecord(old_type->type) != nullptr;
  if (!hides_struct && known.front()->position != Position::kNone) {
    program_.reporter.Error(symbol->position, "redefinition of '" + symbol->name->text + "'");
    program_.reporter.Note(known.front()->position, "the previous definition is here");
  }
  scope->symbols.Set(program_.arena, symbol->name, symbol);
}

std::optional<llvm::ArrayRef<Symbol*>> SymbolTable::FindTaking(const Scope* scope, const Name* name,
                                                               llvm::ArrayRef<const Type*> types) {
  const Overloads all = scope->symbols.Find(name);
  // An error may change the type of a parameter that is indexed already.
  if (all.size() < OverloadIndex::kMinOverloads || program_.reporter.error_count() > 0) {
    return std::nullopt;
  }
  return indexes_[{scope, all.front()}].Find(all, types);
}

bool SymbolTable::IsAllOf(Overloads found, const Scope* scope, const Name* name) {
  const Overloads all = scope->symbols.Find(name);
  if (all.size() != found.size()) return false;
  return all.size() < OverloadIndex::kMinOverloads ? all == found : all.data() == found.data();
}

// Functions from several namespaces overload each other. Of anything else, the first counts.
Overloads SymbolTable::Join(Overloads first, Overloads second) {
  if (first.empty()) return second;
  if (second.empty() || !IsFunction(first.front()) || !IsFunction(second.front())) return first;
  llvm::SmallSetVector<Symbol*, 8> both(first.begin(), first.end());
  both.insert_range(second);
  return program_.arena.Copy(llvm::to_vector(both));
}

Overloads SymbolTable::FindDeclared(Scope* scope, const Name* name, TokenIndex until,
                                    unsigned depth) {
  Overloads found = scope->symbols.Find(name);
  if (found.empty() && scope->has_builtins && !not_built_in_.contains({scope, name})) {
    if (Symbol* builtin = MakeBuiltin(scope, name)) {
      scope->symbols.Add(program_.arena, name, builtin);
      return scope->symbols.Find(name);
    }
    not_built_in_.insert({scope, name});
  }
  while (!found.empty() && found.back()->since > until) found = found.drop_back();
  const bool hides = !found.empty() && (scope->record != nullptr || !IsFunction(found.front()));
  if (hides || scope->also.empty() || scope->is_being_searched || depth == kMaxTypeNesting) {
    return found;
  }
  // Namespaces may use each other.
  scope->is_being_searched = true;
  for (Scope* other : scope->also) found = Join(found, FindDeclared(other, name, until, depth + 1));
  scope->is_being_searched = false;
  return found;
}

Overloads SymbolTable::Search(Scope* scope, const Name* name, TokenIndex until) {
  Overloads found;
  for (; scope != nullptr && (found.empty() || scope != builtins_); scope = scope->parent) {
    const Overloads here = FindDeclared(scope, name, until);
    found = found.empty() ? here : Join(found, here);
    if (found.empty()) continue;
    // What `using namespace` brings in counts as declared in the namespace around both.
    if (!IsFunction(found.front()) || scope->record != nullptr ||
        !scope->symbols.Find(name).empty() || Encloses(scope, found.front()->scope)) {
      break;
    }
  }
  return found;
}

// A declaration's key covers only what is declared before it.
Overloads SymbolTable::Late(Overloads found) {
  if (!found.empty()) program_.journal.Spoil();
  return found;
}

Overloads SymbolTable::FindInEarnest(Scope* scope, const Name* name) {
  const Overloads found = Search(scope, name, cursor_);
  return found.empty() ? Late(Search(scope, name, kEnd)) : found;
}

Overloads SymbolTable::FindMember(Scope* scope, const Name* name) {
  if (scope == global_) return Find(scope, name);
  const Overloads found = FindDeclared(scope, name, cursor_);
  return found.empty() ? Late(FindDeclared(scope, name, kEnd)) : found;
}

bool SymbolTable::IsIntrinsic(const Name* name) {
  const auto [entry, is_new] = intrinsics_.try_emplace(name);
  if (is_new) entry->second = IsBuiltin(name->text);
  return entry->second;
}

const Type* SymbolTable::BuiltinType(llvm::StringRef name) {
  TypeTable& types = program_.types;
  if (const Type* numeric = types.ParseNumericName(name)) return numeric;
  if (name == "void") return types.Void();
  if (name == "string") return types.String();
  if (name == "auto") {
    auto* pattern = program_.arena.New<Pattern>();
    pattern->name = name;
    pattern->kind = Pattern::Kind::kAuto;
    return types.Dependent(pattern);
  }
  if (name == "sampler") return types.Object(FindObjectKind("SamplerState"), nullptr);
  return FindBuiltinType(types, name);
}

Symbol* SymbolTable::MakeBuiltin(Scope* scope, const Name* name) {
  const llvm::StringRef full = scope != builtins_
                                   ? program_.names.Get((scope->prefix + name->text).str())->text
                                   : name->text;
  if (const Type* type = BuiltinType(full)) {
    auto* symbol = program_.NewSymbol<TypeSymbol>(name, Position::kNone, scope);
    symbol->type = type;
    return symbol;
  }
  if (IsBuiltin(full)) {
    auto* symbol = program_.NewSymbol<BuiltinFunction>(name, Position::kNone, scope);
    symbol->full_name = full;
    return symbol;
  }
  const ObjectKind* object = FindObjectKind(full);
  const auto* row = llvm::find_if(
      kTemplates, [&](const auto& row) { return full == llvm::StringRef(row.first); });
  if (object != nullptr || row != std::end(kTemplates)) {
    auto* symbol = program_.NewSymbol<BuiltinTemplate>(name, Position::kNone, scope);
    symbol->form = object != nullptr ? Form::kObject : row->second;
    symbol->object = object;
    return symbol;
  }
  if (const std::optional<uint32_t> value = FindBuiltinConstant(full)) {
    auto* symbol = program_.NewSymbol<Variable>(name, Position::kNone, scope);
    symbol->type = program_.types.Get(Scalar::kUint);
    symbol->storage = Variable::Storage::kConstant;
    symbol->is_const = true;
    symbol->initializer = program_.arena.New(Expr{.kind = Expr::Kind::kInteger,
                                                  .is_constant = true,
                                                  .type = symbol->type,
                                                  .integer = *value});
    return symbol;
  }
  if (const bool holds_samplers = full == "SamplerDescriptorHeap";
      holds_samplers || full == "ResourceDescriptorHeap") {
    auto* symbol = program_.NewSymbol<Heap>(name, Position::kNone, scope);
    symbol->holds_samplers = holds_samplers;
    return symbol;
  }
  return nullptr;
}

std::string SymbolTable::ExplainMissing(Scope* scope, const Name* name, bool is_member) {
  if (const llvm::StringRef feature = UnsupportedFeature(name->text); !feature.empty()) {
    return "; weft does not support " + feature.str();
  }
  if (TypeTable(/*enable_16bit_types=*/true).ParseNumericName(name->text) != nullptr &&
      !is_member) {
    return "; it needs -enable-16bit-types";
  }
  // Each search goes through all names, and for an editor no number of errors stops the parser.
  constexpr unsigned kMaxSuggestions = 200;
  if (program_.reporter.error_count() > kMaxSuggestions) return "";
  std::vector<llvm::StringRef> candidates;
  if (!is_member) {
    candidates = BuiltinNames();
    llvm::append_values(candidates, "float", "float2", "float3", "float4", "float4x4", "uint",
                        "int", "bool", "void", "return", "struct", "const", "static");
  }
  for (; scope != nullptr; scope = is_member ? nullptr : scope->parent) {
    for (const auto& entry : scope->symbols.entries()) candidates.push_back(entry.name->text);
  }
  return DidYouMean(name->text, candidates);
}

UserRecord* EnclosingRecord(const Scope* scope) {
  while (scope->kind == Scope::Kind::kTemplateArguments) scope = scope->parent;
  return scope->record;
}

Scope* EnclosingNamespace(Scope* scope) {
  while (scope->kind != Scope::Kind::kNamespace) scope = scope->parent;
  return scope;
}

bool IsInInstance(const Scope* scope) {
  for (; scope != nullptr; scope = scope->parent) {
    if (scope->kind == Scope::Kind::kTemplateArguments) return true;
  }
  return false;
}

}  // namespace weft::hlsl
