// How a pipeline is run and watched. Unlike Options, none of this is recorded in a unit.

#ifndef PIPELINE_RUN_OPTIONS_H_
#define PIPELINE_RUN_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft {

struct RunOptions {
  std::string pipeline;  // a Lua file; if empty, the target's stock pipeline
  std::string stop_after;
  std::vector<std::string> print_before;  // names of passes, or "all"
  std::vector<std::string> print_after;
  bool print_changed = false;
  bool verify_each = false;
  bool time_passes = false;
  std::string report;  // an HTML file to write
};

enum class DiagnosticFormat : uint8_t { kClang, kMsvc, kSarif };

struct DiagnosticStyle {
  DiagnosticFormat format = DiagnosticFormat::kClang;
  std::optional<bool> color;  // if unset, on a terminal, unless NO_COLOR is set
  bool show_flag = true;      // as in [-Wconversion]
};

}  // namespace weft

#endif  // PIPELINE_RUN_OPTIONS_H_
