#include "passes/parse_hlsl/parse/parse.h"

#include <utility>
#include <vector>

#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/variables.h"

namespace weft::hlsl {

std::unique_ptr<Program> ParseAndCheck(Unit& unit) {
  auto program = std::make_unique<Program>(unit);
  std::vector<Token> tokens = program->sources.Tokenize(program->names);
  if (unit.HasErrors()) return program;

  Parser p(*program, std::move(tokens), unit.memo);
  ParseDeclarations(p, Tok::kEnd);
  FinishGlobals(p.sema);
  CheckUsedInstances(p.sema);
  if (program->reporter.error_count() == 0) p.known_bodies.Publish();
  return program;
}

}  // namespace weft::hlsl
