// Diagnostics as text, for people, editors and CI.

#ifndef PIPELINE_RUN_RENDER_DIAGNOSTICS_H_
#define PIPELINE_RUN_RENDER_DIAGNOSTICS_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "pipeline/core/diagnostics.h"
#include "pipeline/core/unit.h"
#include "pipeline/flags/run_options.h"

namespace weft {

// Source lines are quoted from `files`. A style that leaves colour open gets it if standard error
// is a terminal. SARIF is one whole log, even of no diagnostics.
std::string RenderDiagnostics(llvm::ArrayRef<Diagnostic> diagnostics,
                              llvm::ArrayRef<SourceFile> files, const DiagnosticStyle& style = {});

// The same in two steps, for a caller that has the diagnostics of several units. A message is an
// error or a warning with its notes: lines of text, or one of SARIF's results.
std::vector<std::string> RenderMessages(llvm::ArrayRef<Diagnostic> diagnostics,
                                        llvm::ArrayRef<SourceFile> files,
                                        const DiagnosticStyle& style);
std::string JoinMessages(llvm::ArrayRef<std::string> messages, DiagnosticFormat format);

// Whether standard error is a terminal with colours, and NO_COLOR is not set.
bool StandardErrorWantsColor();

// Renders the unit's diagnostics to standard error.
void PrintDiagnostics(const Unit& unit, const DiagnosticStyle& style = {});

}  // namespace weft

#endif  // PIPELINE_RUN_RENDER_DIAGNOSTICS_H_
