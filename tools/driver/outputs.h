// Turns a compilation into the files that its command line names. No output replaces a file that
// was read, or another output.

#ifndef TOOLS_DRIVER_OUTPUTS_H_
#define TOOLS_DRIVER_OUTPUTS_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/support/files.h"
#include "tools/driver/compile.h"
#include "tools/driver/input_files.h"

namespace weft::driver {

llvm::StringRef BytesOf(llvm::ArrayRef<uint32_t> words);

// All that is to be written. Of a compilation that failed, that is only -Fe's file and the report.
llvm::Expected<std::vector<OutputFile>> OutputFiles(const Compilation& compilation,
                                                    const CommandLine& command_line);

// What -M prints.
std::string Depfile(const Compilation& compilation, const CommandLine& command_line);

// What -H prints.
std::string IncludeListing(const Compilation& compilation, const CommandLine& command_line);

// Writes all of the files or none.
llvm::Error WriteOutputs(llvm::ArrayRef<OutputFile> files, const InputFiles& inputs);

// For a command with outputs of its own making: writes those, and the report.
llvm::Error WriteWithReport(std::vector<OutputFile> files, const Compilation& compilation,
                            const CommandLine& command_line);

// Writes a lone compilation's outputs. What is meant for standard error goes to `log`.
ExitStatus Deliver(const Compilation& compilation, const CommandLine& command_line,
                   llvm::raw_ostream& log);

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_OUTPUTS_H_
