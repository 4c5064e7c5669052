// The Language Server Protocol for HLSL; docs/editors.md is its manual. One thread does all the
// work. A request comes first, and messages about a document are made when the editor is quiet.

#ifndef TOOLS_LSP_SERVER_H_
#define TOOLS_LSP_SERVER_H_

#include "tools/editor/channel.h"
#include "tools/lsp/project.h"

namespace weft::lsp {

// Returns once the editor has gone, and tells whether it asked for a shutdown first. What the
// editor gives as its `initializationOptions` replaces the settings.
bool Serve(editor::Channel& channel, Settings settings);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_SERVER_H_
