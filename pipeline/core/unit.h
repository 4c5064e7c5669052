// One compilation at one point of its pipeline. All that one pass hands to the next is here and
// prints as text, so a run can stop after any pass and resume in another process.

#ifndef PIPELINE_CORE_UNIT_H_
#define PIPELINE_CORE_UNIT_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "pipeline/core/diagnostics.h"
#include "pipeline/core/options.h"
#include "pipeline/core/pass.h"
#include "pipeline/spirv/module.h"

namespace weft {

class Memo;
struct Target;

// A file that was read. Its text is UTF-8 with "\n" line ends, however it was saved.
struct SourceFile {
  std::string path;
  std::string text;
};

// Gives the bytes at a path, or nothing if there is no such file.
using FileReader = std::function<std::optional<std::string>(llvm::StringRef path)>;

enum class Language : uint8_t { kHlsl, kIr, kSpirv };

struct Unit {
  Unit() = default;
  Unit(Unit&&) = default;
  Unit& operator=(Unit&& other) noexcept;  // lets the module go before its context

  Options options;
  llvm::Triple triple;                  // in its canonical spelling; see pipeline/core/triple.h
  Language language = Language::kHlsl;  // of the input
  Form form = Form::kSource;
  Properties properties;  // those known to hold; the runner verifies others when a pass needs them

  std::string last_pass;         // as in "simplify:2"
  std::string remaining_passes;  // only in a reproducer

  std::vector<SourceFile> files;  // the input first, then what it included
  FileReader read_file;           // for includes; the disk if empty
  Memo* memo = nullptr;           // shared with the other units of a batch

  std::unique_ptr<llvm::LLVMContext> context;  // from Form::kIr on
  std::unique_ptr<llvm::Module> ir;            // in Form::kIr
  spirv::Module spirv;                         // in Form::kSpirv
  std::vector<uint32_t> binary;                // in Form::kBinary, in the target's format

  std::vector<Diagnostic> diagnostics;

  // These return Outcome::kFailed, so that a pass can `return unit.Error(...)`. An instruction
  // without a location is named, with its function.
  Outcome Error(const Location& location, const llvm::Twine& message);
  Outcome Error(const llvm::Instruction& at, const llvm::Twine& message);
  // Obeys -Wno-FLAG, -Werror=FLAG and -WX. Returns whether the warning is shown.
  bool Warning(const Location& location, llvm::StringRef flag, const llvm::Twine& message);
  void Note(const Location& location, const llvm::Twine& message);
  bool HasErrors() const;

  // What the triple stands for. Passes ask its traits (pipeline/core/target.h), not the triple.
  const Target& target() const;

  // The environment from -fspv-target-env or else the triple, and its SPIR-V version as in the
  // module's header.
  TargetEnvironment Environment() const;
  uint32_t SpirvVersion() const;
  // Whether -fspv-extension leaves this extension allowed.
  bool AllowsExtension(llvm::StringRef name) const;
};

// The source location of an instruction, empty if it has none.
Location LocationOf(const llvm::Instruction& instruction);

}  // namespace weft

#endif  // PIPELINE_CORE_UNIT_H_
