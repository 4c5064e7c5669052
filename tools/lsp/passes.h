// What only the passes after the front end know of a shader: their errors, and its interface. The
// stock pipeline runs without optimizing, and between two passes it can be stopped.

#ifndef TOOLS_LSP_PASSES_H_
#define TOOLS_LSP_PASSES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "pipeline/core/unit.h"
#include "pipeline/layout/layout.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

// Each row is about what is declared at its location.
struct Interface {
  struct Binding {
    Location location;
    std::string name;
    int64_t set;
    int64_t binding;
  };
  struct Member {
    Location location;
    std::string name;
    std::string owner;  // its struct
    std::string buffer;
    layout::Usage usage;
    uint64_t offset;
    std::optional<uint64_t> next;  // where the next member or element starts
  };
  struct StageVariable {
    Location location;
    bool is_output;
    std::string place;  // "location 1, component 2" or "built-in FragCoord"
  };

  std::vector<Binding> bindings;
  std::vector<Member> members;
  std::vector<StageVariable> stage_variables;
};

// With the resources that the shader does not use. Empty if it has errors.
const Interface& InterfaceOf(Workspace& workspace, Document& document);

// All messages of a compilation. Nothing if the editor has sent something meanwhile.
std::optional<std::vector<Diagnostic>> CompileForMessages(Workspace& workspace,
                                                          const Shader& shader);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_PASSES_H_
