#include "passes/parse_hlsl/parse/parse.h"

#include <utility>
#include <vector>

#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/unused_templates.h"
#include "passes/parse_hlsl/sema/variables.h"

namespace weft::hlsl {

std::unique_ptr<Program> ParseAndCheck(Unit& unit, Transcript* transcript) {
  auto program = std::make_unique<Program>(unit, transcript);
  std::vector<Token> tokens = program->sources.Tokenize(program->names);
  if (unit.HasErrors() && transcript == nullptr) return program;

  const bool reads_all = transcript != nullptr && transcript->log != nullptr;
  Parser p(*program, std::move(tokens), reads_all ? nullptr : unit.memo);
  ParseDeclarations(p, Tok::kEnd);
  FinishGlobals(p.sema);
  CheckUsedInstances(p.sema);
  if (transcript != nullptr) {
    const size_t shown = unit.diagnostics.size();
    ReadUnusedTemplates(p.sema);
    unit.diagnostics.resize(shown);
  } else if (program->reporter.error_count() == 0) {
    p.known_bodies.Publish();
  }
  return program;
}

}  // namespace weft::hlsl
