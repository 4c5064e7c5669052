// The declarations of functions.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

// For an entry point alone.
constexpr Attr kEntryAttributes[] = {
    Attr::kNumThreads,     Attr::kWaveSize,          Attr::kEarlyDepthStencil,
    Attr::kDomain,         Attr::kPartitioning,      Attr::kOutputTopology,
    Attr::kMaxVertexCount, Attr::kPatchConstantFunc, Attr::kOutputControlPoints,
    Attr::kInstance,       Attr::kMaxTessFactor,
};

bool TakesOperands(llvm::StringRef symbol, size_t count) {
  if (symbol == "()") return true;
  if (symbol == "!" || symbol == "~") return count == 0;
  return llvm::is_contained({"+", "-", "*", "&", "++", "--"}, symbol) ? count <= 1 : count == 1;
}

void DiagnoseOperatorName(Diagnoser& d, const Function& function) {
  llvm::StringRef symbol = function.name->text;
  if (!symbol.consume_front("operator") || symbol.empty() || symbol.front() == '_' ||
      !llvm::isPunct(symbol.front())) {
    return;
  }
  const bool compares = llvm::is_contained({"==", "!=", "<=", ">="}, symbol);
  const bool is_free = function.object == nullptr && d.program.options.hlsl_version >= kHlsl202y;
  if (is_free) {
    const auto is_own = [](const Variable* it) { return AsUserRecord(it->type) != nullptr; };
    if (symbol == "()" || symbol == "[]" || function.scope->record != nullptr) {
      d.reporter.Error(function.position, Quote(function) + " must be a method that is not static");
    } else if (llvm::none_of(function.parameters, is_own)) {
      d.reporter.Error(function.position, Quote(function) + " must take a struct or an enum");
    } else if (!TakesOperands(symbol, function.parameters.size() - 1)) {
      d.reporter.Error(function.position, Quote(symbol) + " never has this many operands");
    }
  } else if (function.object == nullptr) {
    d.reporter.Tolerate(function.position, "only a method can overload an operator, so " +
                                               Quote(function) + " is never used as one");
  } else if (!TakesOperands(symbol, function.parameters.size())) {
    d.reporter.Tolerate(function.position, Quote(symbol) + " never has this many operands");
  } else if (d.program.options.hlsl_version < 2021) {
    d.reporter.Extension(function.position, "an overloaded operator before HLSL 2021");
  } else if (symbol == "++" || symbol == "--" || (symbol.ends_with("=") && !compares)) {
    d.reporter.Extension(function.position, "an overload of " + Quote(symbol));
  }
}

void DiagnoseDefaults(Diagnoser& d, const Function& function, const Function& earlier) {
  bool after_default = false;
  for (const auto [old, fresh] : llvm::zip_equal(earlier.parameters, function.parameters)) {
    if (old != fresh && old->has_default() && fresh->has_default()) {
      d.reporter.Tolerate(fresh->position, "this parameter already has a default");
    }
    const bool has_default = old->has_default() || fresh->has_default();
    if (after_default && !has_default) {
      return d.reporter.Tolerate(fresh->position,
                                 "this parameter needs a default, as the one before it has");
    }
    after_default = has_default;
  }
}

void DiagnoseStage(Diagnoser& d, const Function& function, const Function* earlier) {
  const Options& options = d.program.options;
  const Stage profile = options.stage.value_or(Stage::kLibrary);
  llvm::StringRef stage;
  if (profile != Stage::kLibrary && QualifiedName(function) == options.entry) {
    stage = RowOf(profile).name;
  } else if (const Annotation* first =
                 earlier ? Find(earlier->annotations, Attr::kShader) : nullptr) {
    stage = first->arguments[0]->text->text;
  }
  for (const Annotation& annotation : function.annotations) {
    if (annotation.id != Attr::kShader) continue;
    const llvm::StringRef named = annotation.arguments[0]->text->text;
    if (stage.empty()) stage = named;
    if (named.equals_insensitive(stage)) continue;
    d.reporter.Tolerate(annotation.position,
                        "the stage of " + Quote(function) + " is already " + Quote(stage));
  }
  if (!stage.empty() || profile != Stage::kLibrary) return;
  if (!d.program.options.exported.empty()) return;  // it may be a shader's own file
  for (const Annotation& annotation : function.annotations) {
    if (!llvm::is_contained(kEntryAttributes, annotation.id)) continue;
    d.reporter.Warning(
        annotation.position, "misplaced-attributes",
        Quote(annotation) + " is ignored, since " + Quote(function) + " has no 'shader' attribute");
  }
}

}  // namespace

void DiagnoseFunction(Diagnoser& d, const Function& function, const Function* earlier,
                      const Scope& owner) {
  DiagnoseName(d, function);
  DiagnoseOperatorName(d, function);
  DiagnoseDefaults(d, function, earlier != nullptr ? *earlier : function);
  if (earlier != nullptr && function.is_static && !earlier->is_static) {
    d.reporter.Tolerate(function.position, Quote(function) + " was declared without 'static'");
  }
  if (earlier == nullptr && owner.record != nullptr && !owner.record->is_being_defined) {
    d.reporter.Tolerate(function.position, Quote(owner.record->type) + " declares no such method");
  }
  if (function.is_const && function.object == nullptr) {
    d.reporter.Tolerate(function.position, "only a method that is not static can be 'const'");
  } else if (function.is_const && d.program.options.hlsl_version < kHlsl202y) {
    d.reporter.Extension(function.position, "a 'const' method");
  }
  if (function.annotations.empty()) return;
  DiagnosePlacement(d, function.annotations, AttributeRow::kOnFunction);
  DiagnoseStage(d, function, earlier);
  if (const Annotation* offset = Find(function.annotations, Attr::kPackOffset)) {
    d.reporter.Tolerate(offset->position, "a function has no 'packoffset'");
  }
}

}  // namespace weft::hlsl
