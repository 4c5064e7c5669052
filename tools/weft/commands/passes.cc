// `weft passes`: what the passes declare, for a terminal or as the manual's page.

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "lua/host/stock_order.h"
#include "passes/registry.h"
#include "pipeline/debug/ir_tables.h"
#include "pipeline/run/properties.h"
#include "pipeline/run/steps.h"
#include "pipeline/support/files.h"
#include "tools/weft/command.h"

namespace weft::commands {
namespace {

using llvm::StringRef;

constexpr char kHelp[] = R"(usage: weft passes [--markdown | --ir]

Lists the passes, with the forms and properties that each declares, and its options.

  --markdown   as a page of the manual, in their stock order
  --ir         list the operations, attributes and objects that passes hand to each other instead

Example, for the order in which they run:
  echo 'weft.pipeline "vulkan"' | weft script
)";

constexpr char kPageOpening[] = R"(# Passes

`weft passes --markdown` writes this page from the passes' declarations, in the order of
[the pipeline for Vulkan](../lua/vulkan.lua). [Writing a pass](writing-a-pass.md#order) explains the
columns. An option is set as `NAME(OPTION=VALUE)` in `weft opt -p`, or with `weft.pass` in [Lua](lua.md).

| pass | job | form | needs | provides | invalidates | includes |
|---|---|---|---|---|---|---|
)";

std::string Forms(const Pass& pass) {
  const StringRef takes = RowOf(pass.takes).name;
  return pass.takes == pass.gives ? takes.str() : (takes + " to " + RowOf(pass.gives).name).str();
}

std::string List(Properties properties) { return llvm::join(PropertyNames(properties), ", "); }

std::string Included(const Pass& pass) {
  return llvm::join(std::vector<StringRef>(pass.includes.begin(), pass.includes.end()), ", ");
}

void PrintText(llvm::raw_ostream& out) {
  for (const Pass* pass : StockPasses()) {
    out << pass->name << "\n    " << pass->summary << "\n    form: " << Forms(*pass);
    for (const auto& [verb, properties] :
         {std::pair("needs", pass->needs), std::pair("provides", pass->provides),
          std::pair("invalidates", pass->invalidates)}) {
      if (properties != Properties()) out << "; " << verb << ": " << List(properties);
    }
    if (!pass->includes.empty()) out << "; includes: " << Included(*pass);
    out << "\n";
    for (const PassOption& option : pass->options) {
      out << "    option " << option.name << "=" << OptionText(DefaultOf(option)) << ": "
          << option.summary << "\n";
    }
  }
}

void PrintMarkdown(llvm::raw_ostream& out) {
  out << kPageOpening;
  for (const Pass* pass : PassesInStockOrder()) {
    out << "| `" << pass->name << "` | " << pass->summary << " | " << Forms(*pass) << " | "
        << List(pass->needs) << " | " << List(pass->provides) << " | " << List(pass->invalidates)
        << " | " << Included(*pass) << " |\n";
  }
  out << "\n## Options\n\n| pass | option | default | meaning |\n|---|---|---|---|\n";
  for (const Pass* pass : PassesInStockOrder()) {
    for (const PassOption& option : pass->options) {
      out << "| `" << pass->name << "` | `" << option.name << "` | `"
          << OptionText(DefaultOf(option)) << "` | " << option.summary << " |\n";
    }
  }
  out << "\n## Properties\n\n| property | the unit has |\n|---|---|\n";
  for (const PropertyRow& row : PropertyTable()) {
    out << "| " << row.name << " | " << row.phrase << " |\n";
  }
}

ExitStatus Run(Arguments& arguments) {
  const bool markdown = arguments.TakeSwitch("--markdown");
  const bool ir = arguments.TakeSwitch("--ir");
  if (!arguments.rest().empty()) {
    return Fail(ExitStatus::kBadUsage, "unexpected '" + arguments.rest().front() + "'");
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  const auto print_passes = markdown ? PrintMarkdown : PrintText;
  (ir ? PrintIrTables : print_passes)(out);
  if (llvm::Error error = WriteFile("-", text))
    return Fail(ExitStatus::kBadInput, std::move(error));
  return ExitStatus::kDone;
}

}  // namespace

const Command& Passes() {
  static constexpr Command kCommand = {.name = "passes",
                                       .summary = "List the passes, their options and properties",
                                       .help = kHelp,
                                       .run = Run};
  return kCommand;
}

}  // namespace weft::commands
