#include "pipeline/core/unit.h"

#include <memory>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/core/triple.h"
#include "pipeline/core/warnings.h"

namespace weft {
namespace {

constexpr llvm::StringLiteral kExpectAssume = "SPV_KHR_expect_assume";

// DXC knows neither, so naming one only adds it, and rules out no other.
constexpr llvm::StringLiteral kAdditions[] = {kExpectAssume, "SPV_EXT_long_vector"};

// Each has a rival that is preferred, or changes what the code does.
constexpr llvm::StringLiteral kOnlyWhenNamed[] = {
    kExpectAssume,
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_NV_compute_shader_derivatives",
    "SPV_NV_ray_tracing",
};

}  // namespace

Unit& Unit::operator=(Unit&& other) noexcept {
  if (this != &other) {
    std::destroy_at(this);
    std::construct_at(this, std::move(other));
  }
  return *this;
}

Outcome Unit::Error(const Location& location, const llvm::Twine& message) {
  diagnostics.push_back({Severity::kError, location, message.str(), "", 0});
  return Outcome::kFailed;
}

Outcome Unit::Error(const llvm::Instruction& at, const llvm::Twine& message) {
  if (const Location location = LocationOf(at); location.line != 0) return Error(location, message);
  const Location input = {.file = files.empty() ? "" : files.front().path};
  Error(input, message);
  if (at.getParent() != nullptr && at.getFunction() != nullptr) {
    std::string text;
    llvm::raw_string_ostream(text) << at;
    Note(input, "in '" + at.getFunction()->getName() + "': " + llvm::StringRef(text).trim());
  }
  return Outcome::kFailed;
}

bool Unit::Warning(const Location& location, llvm::StringRef flag, const llvm::Twine& message) {
  const std::optional<Severity> severity = SeverityOfWarning(options, flag);
  if (severity) diagnostics.push_back({*severity, location, message.str(), flag.str(), 0});
  return severity.has_value();
}

void Unit::Note(const Location& location, const llvm::Twine& message) {
  diagnostics.push_back({Severity::kNote, location, message.str(), "", 0});
}

bool Unit::HasErrors() const {
  return llvm::any_of(diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::kError;
  });
}

TargetEnvironment Unit::Environment() const {
  return options.environment ? *options.environment : EnvironmentOf(triple);
}

uint32_t Unit::SpirvVersion() const {
  return options.environment ? SpirvVersionOf(*options.environment) : SpirvVersionOf(triple);
}

bool Unit::AllowsExtension(llvm::StringRef name) const {
  if (llvm::is_contained(options.extensions, name)) return true;
  if (llvm::is_contained(kOnlyWhenNamed, name)) return false;
  if (name == "SPV_KHR_non_semantic_info" && options.debug.rich) return true;
  if (name == "SPV_KHR_vulkan_memory_model" && options.vulkan_memory_model) return true;
  if (name.starts_with("SPV_KHR_") && llvm::is_contained(options.extensions, "KHR")) return true;
  const bool restricted = llvm::any_of(options.extensions, [](const std::string& extension) {
    return !llvm::is_contained(kAdditions, extension);
  });
  return !restricted && (name != "SPV_EXT_mesh_shader" || SpirvVersion() >= 0x00010400);
}

Location LocationOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (location == nullptr || location->getLine() == 0) return {};
  return {location->getFilename().str(), location->getLine(), location->getColumn()};
}

}  // namespace weft
