#include "tools/weft/help.h"

#include <string>

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "spirv-tools/libspirv.h"
#include "tools/driver/version.h"
#include "tools/weft/command.h"

namespace weft {
namespace {

constexpr llvm::StringLiteral kUsage =
    R"(weft compiles HLSL and LLVM IR to SPIR-V, with the flags of `dxc -spirv`.

usage: weft [FLAGS] FILE         HLSL, LLVM IR (.ll, .bc) or a saved unit; - is standard input
       weft COMMAND [ARGUMENTS]  see `weft COMMAND --help`

Examples:
  weft -T cs_6_5 -Fo blur.spv blur.hlsl
  weft -T ps_6_0 -E shade -D FOG=1 -Fo sky.spv -Fre sky.json -MD sky.hlsl
  weft @flags.txt --stop-after=structurize blur.hlsl
)";

constexpr llvm::StringLiteral kExitStatus = R"(
Exit status: 0 done, 1 bad input or an unmet expectation, 2 bad usage, 70 a fault in weft.
)";

void PrintRow(llvm::raw_ostream& out, llvm::StringRef left, llvm::StringRef right) {
  constexpr unsigned kWidth = 30;
  if (right.empty()) {
    out << "  " << left << "\n";
  } else if (left.size() > kWidth) {
    (out << "  " << left << "\n").indent(kWidth + 4) << right << "\n";
  } else {
    out << "  " << llvm::left_justify(left, kWidth) << "  " << right << "\n";
  }
}

}  // namespace

std::string HelpText(bool hidden) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << kUsage << "\nCommands:\n";
  for (const Command* command : Commands()) PrintRow(out, command->name, command->summary);
  llvm::StringRef group;
  for (const FlagDescription& flag : DescribeFlags()) {
    if (flag.hidden && !hidden) continue;
    if (flag.group != group) out << "\n" << (group = flag.group) << ":\n";
    PrintRow(out, flag.usage, flag.help);
  }
  out << kExitStatus;
  return text;
}

std::string VersionText() {
#ifndef WEFT_LINKED_LLVM  // Only the build for Windows links another than its headers'.
#define WEFT_LINKED_LLVM LLVM_VERSION_STRING
#endif
  return std::string("weft ") + kVersion + "\nLLVM " WEFT_LINKED_LLVM "\nSPIRV-Tools " +
         llvm::StringRef(spvSoftwareVersionString()).ltrim('v').str() + "\n";
}

}  // namespace weft
