#include "passes/parse_hlsl/parse/parse.h"

#include <utility>
#include <vector>

#include "passes/parse_hlsl/parse/open_braces.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/entry_points.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/unused_templates.h"
#include "passes/parse_hlsl/sema/variables.h"

namespace weft::hlsl {
namespace {

// Returns false if it has left declarations out, and the result may not be that of reading all.
bool Parse(Program& program, Unit& unit, llvm::ArrayRef<Token> tokens, bool may_skip) {
  // An editor wants every declaration.
  Parser p(program, tokens, program.transcript == nullptr ? unit.memo : nullptr, may_skip);
  ParseDeclarations(p, Tok::kEnd);
  const bool is_confirmed = p.known.Confirm();
  FinishGlobals(p.sema);
  CheckUsedInstances(p.sema);
  if (program.transcript != nullptr) {
    const size_t shown = unit.diagnostics.size();
    ReadUnusedTemplates(p.sema);
    unit.diagnostics.resize(shown);
  }
  if (p.known.is_idle()) return true;
  // An error may suggest a name that nothing mentions, and in a library a function that nothing
  // mentions may lead to a warning of recursion.
  const bool is_clean =
      is_confirmed && program.reporter.error_count() == 0 && !MayWarnOfRecursion(program);
  if (is_clean) p.known.Publish();
  return !p.known.has_skipped() || (is_clean && !LacksEntryPoint(program));
}

}  // namespace

std::unique_ptr<Program> ParseAndCheck(Unit& unit, Transcript* transcript) {
  const auto text =
      std::make_shared<SourceText>(unit, transcript != nullptr ? transcript->log : nullptr);
  std::vector<Token> tokens = text->sources.Tokenize(text->names);
  auto program = std::make_unique<Program>(unit, text, transcript);
  if (unit.HasErrors() && transcript == nullptr) return program;
  if (transcript != nullptr) CloseOpenBraces(tokens, program->reporter);
  tokens.resize(tokens.size() + Cursor::kMaxAhead, Token(tokens.back()));

  const size_t earlier = unit.diagnostics.size();
  if (Parse(*program, unit, tokens, /*may_skip=*/true)) return program;
  unit.diagnostics.resize(earlier);
  program = std::make_unique<Program>(unit, text, transcript);
  Parse(*program, unit, tokens, /*may_skip=*/false);
  return program;
}

}  // namespace weft::hlsl
