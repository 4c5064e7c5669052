// `weft lsp`: the front end behind the Language Server Protocol.

#include <optional>
#include <string>
#include <utility>

#include "pipeline/system/process.h"
#include "tools/editor/channel.h"
#include "tools/lsp/server.h"
#include "tools/weft/command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft lsp [--compile-commands=FILE] [--batch=LIST] [FLAGS]

Gives an editor errors, completion, hover, definitions, references and more for HLSL, by the Language
Server Protocol on standard input and output. A shader's flags come from the compile_commands.json
in its folder, in one above it, or in the `build` of one of those. FLAGS are added for every shader.

  --compile-commands=FILE  read this file instead
  --batch=LIST             read a list of `weft batch` instead

Example, for Neovim:
  vim.lsp.config("weft", { cmd = { "weft", "lsp" }, filetypes = { "hlsl" }, root_markers = { ".git" } })
  vim.lsp.enable("weft")
)";

ExitStatus Run(Arguments& arguments) {
  arguments.TakeSwitch("--stdio");  // which some editors add
  lsp::Settings settings = {
      .compile_commands = arguments.TakeValue("--compile-commands").value_or(""),
      .batch_list = arguments.TakeValue("--batch").value_or(""),
      .flags = arguments.rest()};
  llvm::Expected<CommandLine> flags = ParseCommandLine(settings.flags);
  if (!flags) return Fail(ExitStatus::kBadUsage, flags.takeError());
  if (!flags->inputs.empty())
    return Fail(ExitStatus::kBadUsage, "the editor names the files; see `weft lsp --help`");
  const std::optional<system::Streams> streams = system::TakeStandardStreams();
  if (!streams)
    return Fail(ExitStatus::kBadInput, "a language server needs standard input and output");
  editor::Channel channel(*streams);
  return lsp::Serve(channel, std::move(settings)) ? ExitStatus::kDone : ExitStatus::kBadInput;
}

}  // namespace

const Command& Lsp() {
  static constexpr Command kCommand = {.name = "lsp",
                                       .summary = "Serve an editor, as a language server for HLSL",
                                       .help = kHelp,
                                       .run = Run};
  return kCommand;
}

}  // namespace weft::commands
