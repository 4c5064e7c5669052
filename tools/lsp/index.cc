#include "tools/lsp/index.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace weft::lsp {
namespace {

using hlsl::Function;
using hlsl::Position;
using hlsl::Scope;
using hlsl::Symbol;
using hlsl::Template;
using hlsl::Transcript;
using hlsl::TypeSymbol;
using hlsl::Variable;

uint64_t KeyOf(Position position) { return static_cast<uint32_t>(position); }

// Whether it is a template's parameter as the template itself declares it, and no instance.
bool IsUnbound(Symbol& symbol) {
  if (!IsTemplateParameter(symbol)) return false;
  if (const auto* named = symbol.As<TypeSymbol>())
    return named->type->Is(hlsl::Type::Kind::kDependent);
  const auto* variable = symbol.As<Variable>();
  return variable != nullptr && variable->type->Is(hlsl::Type::Kind::kDependent);
}

class Builder {
 public:
  explicit Builder(Analysis& analysis) : analysis_(analysis) {}

  std::vector<Occurrence> Build() {
    const Transcript& transcript = analysis_.transcript();
    for (const Transcript::Choice& choice : transcript.choices)
      choices_[KeyOf(choice.position)].push_back(&choice);
    for (const Transcript::Declaration& declaration : transcript.declarations) Note(declaration);
    AddMacros();
    for (const Transcript::Declaration& declaration : transcript.declarations) Add(declaration);
    for (const Transcript::Mention& mention : transcript.mentions) Add(mention);
    AddPatchFunctions();
    return std::move(occurrences_);
  }

 private:
  // Empty if `##` made the name.
  Span Spelled(Position position, llvm::StringRef name) {
    const Span span = analysis_.WordAt(position);
    return span && span.text() == name ? span : Span();
  }

  void Note(const Transcript::Declaration& declaration) {
    Symbol& symbol = *declaration.symbol;
    if (symbol.name == nullptr) return;
    if (symbol.kind == Symbol::Kind::kFunction) first_positions_[&symbol] = declaration.position;
    if (auto* generic = symbol.As<Template>()) templates_[KeyOf(generic->position)] = generic;
    if (IsUnbound(symbol)) {
      if (const Span span = Spelled(symbol.position, symbol.name->text))
        parameters_[symbol.name].push_back(span);
    }
  }

  Span HomeOf(Symbol& symbol, const Span& use) {
    // Each instance binds a parameter anew, so the text must say whose it is.
    if (IsTemplateParameter(symbol)) {
      Span nearest;
      for (const Span& span : parameters_[symbol.name]) {
        if (span.file == use.file && span.begin <= use.begin && span.begin >= nearest.begin)
          nearest = span;
      }
      return nearest;
    }
    const auto [known, is_new] = homes_.try_emplace(&symbol);
    if (is_new) known->second = analysis_.WordAt(FirstPositionOf(symbol));
    return known->second;
  }

  // The template that a later declaration, a definition or a partial specialization belongs to.
  Template& FirstOf(Template& generic) {
    for (Symbol* symbol : generic.scope->symbols.Find(generic.name)) {
      Template* other = symbol->As<Template>();
      if (other == nullptr || other->form != generic.form) continue;
      if (other == &generic || generic.form != Template::Form::kFunction) return *other;
      // The compiler pairs a function's declaration with its definition only for an instance.
      const bool has_body = analysis_.program().sources.Measure(other->range).text.ends_with("}");
      if (!has_body && other->patterns.size() == generic.patterns.size() &&
          other->parameters.size() == generic.parameters.size()) {
        return *other;
      }
    }
    return generic;
  }

  Position FirstPositionOf(Symbol& symbol) {
    Position position = symbol.position;
    if (symbol.kind == Symbol::Kind::kFunction) position = first_positions_.lookup(&symbol);
    if (const hlsl::UserRecord* record = RecordDeclaredBy(symbol)) position = record->position;
    // An instance, and the signature that stands for all, are where their template is.
    Template* generic = templates_.lookup(KeyOf(position));
    return generic != nullptr && generic->name == symbol.name ? FirstOf(*generic).position
                                                              : position;
  }

  void AddMeaning(Occurrence occurrence, Symbol& symbol) {
    occurrence.symbol = &symbol;
    occurrence.home = HomeOf(symbol, occurrence.span);
    occurrences_.push_back(occurrence);
  }

  // Returns whether overload resolution has said what the name at the position means.
  bool AddChoices(Occurrence occurrence, Position position) {
    const auto found = choices_.find(KeyOf(position));
    if (found == choices_.end()) return false;
    bool has_added = false;
    for (const Transcript::Choice* choice : found->second) {
      occurrence.builtin = choice->builtin;
      // An operator is called at the position of its operand, at times.
      const llvm::StringRef name = choice->function != nullptr ? choice->function->name->text
                                                               : hlsl::NameOf(*choice->builtin);
      if (!name.ends_with(occurrence.span.text())) continue;
      if (choice->function != nullptr) {
        AddMeaning(occurrence, *choice->function);
      } else {
        occurrences_.push_back(occurrence);
      }
      has_added = true;
    }
    return has_added;
  }

  void Add(const Transcript::Declaration& declaration) {
    Symbol& symbol = *declaration.symbol;
    if (symbol.name == nullptr) return;
    const bool is_function = symbol.kind == Symbol::Kind::kFunction;
    const Position position = is_function ? declaration.position : symbol.position;
    const Occurrence occurrence = {.span = Spelled(position, symbol.name->text),
                                   .is_declaration = true};
    if (occurrence.span && !(is_function && AddChoices(occurrence, position)))
      AddMeaning(occurrence, symbol);
  }

  void Add(const Transcript::Mention& mention) {
    Occurrence occurrence = {.span = Spelled(mention.position, mention.name->text),
                             .is_declaration = mention.is_declaration,
                             .mention = &mention};
    if (!occurrence.span || AddChoices(occurrence, mention.position)) return;
    occurrence.is_guess = mention.found.size() > 1;
    for (Symbol* symbol : mention.found) {
      AddMeaning(occurrence, *symbol);
    }
    // A swizzle, or a member of a built-in type.
    const bool has_object =
        mention.object != nullptr && !mention.object->Is(hlsl::Type::Kind::kError);
    if (mention.found.empty() && has_object && hlsl::AsUserRecord(mention.object) == nullptr) {
      occurrences_.push_back(occurrence);
    }
  }

  void AddMacros() {
    llvm::DenseMap<uint64_t, const hlsl::DirectiveLog::Macro*> by_position;
    for (const hlsl::DirectiveLog::Macro& macro : analysis_.log().macros) {
      by_position[KeyOf(macro.range.begin)] = &macro;
      if (const Span span = Spelled(macro.range.begin, macro.name)) {
        occurrences_.push_back(
            {.span = span, .is_declaration = true, .is_macro = true, .macro = &macro});
      }
    }
    for (const hlsl::DirectiveLog::MacroUse& use : analysis_.log().macro_uses) {
      if (const Span span = Spelled(use.position, use.name)) {
        occurrences_.push_back(
            {.span = span, .is_macro = true, .macro = by_position.lookup(KeyOf(use.definition))});
      }
    }
  }

  // `[patchconstantfunc("Name")]`.
  void AddPatchFunctions() {
    for (const Function* hull : analysis_.program().functions) {
      const hlsl::Annotation* named = hlsl::Find(hull->annotations, Attr::kPatchConstantFunc);
      if (named == nullptr || named->arguments.empty() ||
          !named->arguments[0]->Is(hlsl::Expr::Kind::kString))
        continue;
      const Function* patch = hlsl::PatchFunctionOf(analysis_.program(), *hull);
      const auto inside = static_cast<Position>(KeyOf(named->arguments[0]->position) + 1);
      if (const Span span = patch != nullptr ? Spelled(inside, patch->name->text) : Span()) {
        AddMeaning({.span = span}, const_cast<Function&>(*patch));
      }
    }
  }

  Analysis& analysis_;
  std::vector<Occurrence> occurrences_;
  llvm::DenseMap<uint64_t, llvm::SmallVector<const Transcript::Choice*, 1>> choices_;
  llvm::DenseMap<uint64_t, Template*> templates_;
  llvm::DenseMap<const Symbol*, Position> first_positions_;
  llvm::DenseMap<const Symbol*, Span> homes_;
  llvm::DenseMap<const hlsl::Name*, std::vector<Span>> parameters_;
};

bool HaveOneMeaning(const Occurrence& a, const Occurrence& b) {
  return a.home == b.home && a.is_macro == b.is_macro && a.macro == b.macro;
}

}  // namespace

Index::Index(Analysis& analysis) {
  std::vector<Occurrence> all = Builder(analysis).Build();
  std::ranges::stable_sort(all, {}, &Occurrence::span);
  size_t first = 0;  // of those with the same span
  for (const Occurrence& next : all) {
    if (first < occurrences_.size() && occurrences_[first].span != next.span)
      first = occurrences_.size();
    const auto is_same = [&](const Occurrence& known) { return HaveOneMeaning(known, next); };
    if (llvm::none_of(llvm::ArrayRef(occurrences_).drop_front(first), is_same))
      occurrences_.push_back(next);
  }
}

llvm::ArrayRef<Occurrence> Index::In(const File& file) const {
  const auto found = std::ranges::equal_range(occurrences_, &file, {},
                                              [](const Occurrence& it) { return it.span.file; });
  return all().slice(found.begin() - occurrences_.begin(), found.size());
}

llvm::ArrayRef<Occurrence> Index::At(const File& file, unsigned offset) const {
  const llvm::ArrayRef<Occurrence> own = In(file);
  const Occurrence* first =
      std::ranges::lower_bound(own, offset, {}, [](const Occurrence& it) { return it.span.end; });
  return llvm::ArrayRef(first, own.end()).take_while([&](const Occurrence& it) {
    return it.span.begin <= offset;
  });
}

std::vector<Occurrence> Index::Meanings(const File& file, unsigned offset) const {
  std::vector<Occurrence> meanings = At(file, offset);
  const RawToken* word = meanings.empty() ? file.text.WordAt(offset) : nullptr;
  if (word == nullptr || (word != file.text.tokens().begin() && word[-1].text == "."))
    return meanings;
  for (Occurrence other : occurrences_) {
    if (!other.is_declaration || other.span.text() != word->text) continue;
    if (other.symbol != nullptr &&
        (IsLocal(*other.symbol) || other.symbol->scope->record != nullptr))
      continue;
    other.span = {&file, word->offset, word->end()};
    other.is_declaration = false;
    other.is_guess = true;
    if (llvm::none_of(meanings,
                      [&](const Occurrence& known) { return HaveOneMeaning(known, other); })) {
      meanings.push_back(other);
    }
  }
  return meanings;
}

bool IsTemplateParameter(Symbol& symbol) {
  if (symbol.scope == nullptr || symbol.scope->kind != Scope::Kind::kTemplateArguments)
    return false;
  const auto* variable = symbol.As<Variable>();
  return variable != nullptr
             ? variable->storage == Variable::Storage::kConstant
             : symbol.kind == Symbol::Kind::kType || symbol.kind == Symbol::Kind::kPack;
}

bool IsLocal(Symbol& symbol) {
  const auto* variable = symbol.As<Variable>();
  if ((variable != nullptr && variable->is_local()) || IsTemplateParameter(symbol)) return true;
  for (const Scope* scope = symbol.scope; scope != nullptr; scope = scope->parent) {
    if (scope->kind == Scope::Kind::kBlock) return true;
  }
  return false;
}

const hlsl::UserRecord* RecordDeclaredBy(Symbol& symbol) {
  const auto* named = symbol.As<TypeSymbol>();
  const hlsl::UserRecord* record =
      named != nullptr && named->type != nullptr ? hlsl::AsUserRecord(named->type) : nullptr;
  // Inside a struct, its own name has no position.
  return record != nullptr &&
                 llvm::is_contained({record->position, Position::kNone}, symbol.position)
             ? record
             : nullptr;
}

}  // namespace weft::lsp
