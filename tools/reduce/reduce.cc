#include "tools/reduce/reduce.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include "lua/host/compile.h"
#include "pipeline/debug/diff.h"
#include "pipeline/run/load.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/spirv/text.h"
#include "pipeline/support/files.h"
#include "pipeline/support/source_text.h"
#include "tools/driver/input_files.h"
#include "tools/reduce/reductions.h"

namespace weft {
namespace {

using llvm::StringRef;
using Clock = std::chrono::steady_clock;

// An error's words, without the place, numbers and value names that change as the input shrinks.
std::string FirstError(StringRef errors) {
  std::string words;
  bool in_name = false;
  for (const char c : errors.split("error: ").second.split('\n').first) {
    in_name = c == '%' || (in_name && c != ' ');
    if (!in_name && !llvm::isDigit(c)) words += c;
  }
  return words;
}

// Says how an input goes wrong. Everything runs in other processes, which may crash or hang.
class Examiner {
 public:
  Examiner(const CommandLine& command_line, const Test& test, Workshop& workshop)
      : command_line_(command_line), test_(test), workshop_(workshop) {
    const StringRef input = command_line.inputs.front();
    const StringRef extension = llvm::sys::path::extension(input);
    file_ = workshop.Path("case" + (extension == ".bc"    ? ".ll"
                                    : extension == ".spv" ? ".spvasm"
                                                          : extension.str()));
    const StringRef folder = llvm::sys::path::parent_path(input);
    compile_ = {
        "weft", file_, "-Fo", workshop.Path("case.spv"), "-I", folder.empty() ? "." : folder.str()};
    llvm::append_range(compile_, command_line.options.arguments);
  }

  // Empty if it does not, or not in a way that can be trusted.
  llvm::Expected<std::string> Symptom(StringRef text) {
    if (llvm::Error error = WriteFile(file_, text)) return error;
    const bool compiles_itself = test_.kind == Test::Kind::kCommand && !test_.Mentions("{spv}");
    llvm::Expected<Ending> compiled = Compile(compiles_itself ? "-fsyntax-only" : "");
    if (!compiled) return compiled.takeError();
    std::string symptom;
    if (compiled->status != 0) {
      symptom = "the compiler ends with status " + llvm::itostr(compiled->status) + ": " +
                FirstError(compiled->errors);
      if (!compiles_itself || (parses_ && *parses_)) return symptom;
    }
    parses_ = parses_.value_or(compiled->status == 0);
    if (test_.kind == Test::Kind::kNone) return "";
    llvm::Expected<Ending> tested = RunTest();
    if (!tested) return tested.takeError();
    if (test_.kind == Test::Kind::kSimulation) return CompareWithReference(*tested);
    if (tested->status == 0) return "";
    return "the test ends with status " + llvm::itostr(tested->status) +
           (symptom.empty() ? "" : ", and " + symptom);
  }

 private:
  llvm::Expected<Ending> Compile(StringRef flag) const {
    std::vector<std::string> command = compile_;
    const RunOptions& run = command_line_.run;
    if (!flag.empty()) command.push_back(flag.str());
    if (flag == "-O0") return workshop_.Run(command);
    if (!run.pipeline.empty()) command.push_back("--pipeline=" + run.pipeline);
    if (!run.start_after.empty()) command.push_back("--start-after=" + run.start_after);
    if (run.verify_each) command.emplace_back("--verify-each");
    for (const std::string& pass : run.skip) command.push_back("--skip=" + pass);
    return workshop_.Run(command);
  }

  llvm::Expected<Ending> RunTest() const {
    return workshop_.Run(test_.Command(file_, workshop_.Path("case.spv")));
  }

  // A fixed expectation would be missed by an empty shader too, so the reference says what is
  // right. It must run without findings, or a reduction could trade the fault for undefined
  // behaviour.
  llvm::Expected<std::string> CompareWithReference(const Ending& ours) const {
    llvm::Expected<Ending> reference = Compile("-O0");
    if (reference && reference->status == 0) reference = RunTest();
    if (!reference) return reference.takeError();
    if (reference->status != 0) return "";
    if (ours.status != 0) return "the simulator reports: " + FirstError(ours.errors);
    return ours.output == reference->output ? "" : "the results differ from those of -O0";
  }

  const CommandLine& command_line_;
  const Test& test_;
  Workshop& workshop_;
  std::string file_;
  std::vector<std::string> compile_;
  std::optional<bool> parses_;  // the original
};

class Reducer {
 public:
  Reducer(Examiner& examiner, std::string text, std::string symptom, const std::string& output)
      : examiner_(examiner),
        text_(std::move(text)),
        symptom_(std::move(symptom)),
        output_(output) {}

  llvm::Error Run(llvm::ArrayRef<Reduction> reductions) {
    for (size_t size = 0; size != text_.size();) {
      size = text_.size();
      for (const Reduction& reduction : reductions) {
        if (llvm::Error error = Sweep(reduction)) return error;
      }
    }
    ShowProgress("done");
    llvm::errs() << (on_terminal_ ? "\n" : "");
    return WriteFile(output_, text_);
  }

  // Keeps the candidate if it has the symptom.
  llvm::Expected<bool> Try(std::string candidate, StringRef name) {
    // Never one of DenseSet's reserved keys.
    if (candidate.empty() || !tried_.insert(llvm::xxh3_64bits(candidate) >> 1).second) return false;
    llvm::Expected<std::string> symptom = examiner_.Symptom(candidate);
    if (!symptom) return symptom.takeError();
    const bool kept = *symptom == symptom_;
    if (kept) text_ = std::move(candidate);
    if (kept || on_terminal_) ShowProgress(name);
    if (!kept) return false;
    if (llvm::Error error = WriteFile(output_, text_)) return error;
    return true;
  }

 private:
  // From the end, since uses follow definitions; in chunks of all the places, then half, and so on.
  llvm::Error Sweep(const Reduction& reduction) {
    const auto places = [&] { return reduction.apply(text_, 0, 0).places; };
    for (size_t chunk = places(); chunk > 0; chunk /= 2) {
      for (size_t end = places(); end > 0; end -= std::min(end, chunk)) {
        const size_t count = std::min(end, chunk);
        std::string candidate = reduction.apply(text_, end - count, count).text;
        if (candidate.size() > text_.size()) continue;
        if (llvm::Error error = Try(std::move(candidate), reduction.name).takeError()) return error;
      }
    }
    return llvm::Error::success();
  }

  // One line that is overwritten on a terminal, and elsewhere a line each time that lines go.
  void ShowProgress(StringRef name) {
    const size_t lines = SplitLines(text_).size();
    if (!on_terminal_ && lines == std::exchange(shown_lines_, lines) && name != "done") return;
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_);
    llvm::errs() << (on_terminal_ ? "\r\033[K" : "") << lines << " lines, " << text_.size()
                 << " bytes after " << tried_.size() << " tries and " << seconds.count()
                 << " s: " << name << (on_terminal_ ? "" : "\n");
  }

  Examiner& examiner_;
  std::string text_;
  std::string symptom_;
  const std::string& output_;
  llvm::DenseSet<uint64_t> tried_;
  const Clock::time_point start_ = Clock::now();
  const bool on_terminal_ = llvm::sys::Process::StandardErrIsDisplayed();
  size_t shown_lines_ = 0;
};

std::string AsText(Unit& unit, std::string bytes) {
  if (IsBitcode(bytes) && ReadIr(unit, "", bytes) != Outcome::kFailed) unit.form = Form::kIr;
  return IsBitcode(bytes) || spirv::IsBinary(bytes) ? UnitBody(unit)
                                                    : DecodeSourceText(std::move(bytes));
}

std::vector<Reduction> ReductionsFor(const Unit& unit) {
  if (unit.form >= Form::kSpirv) return {LineReduction()};
  return unit.form == Form::kSource && unit.language == Language::kHlsl ? HlslReductions()
                                                                        : IrReductions();
}

}  // namespace

llvm::Error Reduce(const CommandLine& command_line, const Test& test, const std::string& output,
                   Workshop& workshop) {
  llvm::Expected<std::string> bytes = ReadFile(command_line.inputs.front());
  if (!bytes) return bytes.takeError();
  Unit unit = CreateUnit(command_line.inputs.front(), *bytes, command_line.options);
  if (unit.HasErrors()) {
    return llvm::createStringError("cannot load the input:\n" +
                                   RenderDiagnostics(unit.diagnostics, unit.files));
  }
  std::string text = AsText(unit, std::move(*bytes));
  const std::vector<Reduction> reductions = ReductionsFor(unit);

  const bool has_includes = unit.form == Form::kSource && unit.language == Language::kHlsl &&
                            StringRef(text).contains("include");
  if (has_includes) Compile(unit, {.syntax_only = true, .catch_faults = true});
  driver::InputFiles inputs;
  inputs.Add(command_line);
  for (const SourceFile& file : unit.files) inputs.Add(file.path);
  if (llvm::Error error = inputs.CheckKept(output)) return error;

  Examiner examiner(command_line, test, workshop);
  const Clock::time_point start = Clock::now();
  llvm::Expected<std::string> symptom = examiner.Symptom(text);
  if (!symptom) return symptom.takeError();
  if (symptom->empty()) {
    return llvm::createStringError(
        test.kind == Test::Kind::kNone ? "the input compiles, and there is no test to fail"
        : test.kind == Test::Kind::kCommand
            ? "the test passes on the input, so there is nothing to keep"
            : "the input gives the results of -O0, or those are undefined");
  }
  // A smaller input that takes far longer has lost the end of a loop.
  if (workshop.timeout_seconds == 0) {
    workshop.timeout_seconds =
        1 + std::chrono::duration_cast<std::chrono::seconds>((Clock::now() - start) * 10).count();
  }
  llvm::errs() << "reducing while " << *symptom << "\n";

  Reducer reducer(examiner, text, *symptom, output);
  if (has_includes) {
    if (llvm::Error error = reducer.Try(WithIncludesInlined(unit), "includes").takeError())
      return error;
  }
  return reducer.Run(reductions);
}

}  // namespace weft
