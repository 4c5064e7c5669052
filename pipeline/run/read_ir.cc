#include "pipeline/run/read_ir.h"

#include <memory>
#include <string>
#include <utility>

#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "pipeline/ir/verify.h"
#include "pipeline/support/source_text.h"

namespace weft {
namespace {

using llvm::StringRef;

// LLVM's default handler prints warnings, and exits on an error.
struct SilentHandler : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo&) override { return true; }
};

Location LocationAt(StringRef path, StringRef text, size_t offset) {
  const StringRef before = text.take_front(offset);
  return {path.str(), static_cast<unsigned>(before.count('\n') + 1),
          static_cast<unsigned>(before.size() - before.rfind('\n'))};
}

// The offset of the first bracket past the limit, if any.
size_t FindExcessNesting(StringRef text) {
  unsigned depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == ';' || c == '"') {
      i = text.find(c == ';' ? '\n' : '"', i + 1);
      if (i == StringRef::npos) break;
    } else if (c == '(' || c == '[' || c == '{' || c == '<') {
      if (++depth > kMaxIrNesting) return i;
    } else if ((c == ')' || c == ']' || c == '}' || c == '>') && depth > 0) {
      --depth;
    }
  }
  return StringRef::npos;
}

std::unique_ptr<llvm::Module> ParseText(Unit& unit, StringRef path, StringRef text) {
  if (const size_t at = FindExcessNesting(text); at != StringRef::npos) {
    unit.Error(LocationAt(path, text, at),
               "brackets nest deeper than the limit of " + llvm::Twine(kMaxIrNesting));
    return nullptr;
  }
  llvm::SourceMgr sources;
  sources.setDiagHandler([](const llvm::SMDiagnostic&, void*) {});
  const unsigned id = sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text), {});
  auto module = std::make_unique<llvm::Module>("", *unit.context);
  llvm::SMDiagnostic failure;
  // Upgrading debug information aborts if the module is broken.
  if (!llvm::LLParser(sources.getMemoryBuffer(id)->getBuffer(), sources, failure, module.get(),
                      nullptr, *unit.context)
           .Run(/*UpgradeDebugInfo=*/false)) {
    return module;
  }
  const Location location = {path.str(), static_cast<unsigned>(std::max(failure.getLineNo(), 0)),
                             static_cast<unsigned>(failure.getColumnNo() + 1)};
  const std::string stray =
      DescribeStrayCharacter(failure.getLineContents().substr(failure.getColumnNo()));
  unit.Error(location, stray.empty() ? failure.getMessage().str() : "unexpected " + stray);
  return nullptr;
}

// Reading the last part aborts if the module is broken, so the functions are verified before that.
llvm::Expected<std::unique_ptr<llvm::Module>> ParseBitcode(StringRef bytes,
                                                           llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bytes, ""), context);
  if (!module) return module;
  if (llvm::Error error = (*module)->materializeMetadata()) return error;
  for (llvm::Function& function : **module) {
    if (llvm::Error error = function.materialize()) return error;
  }
  if (llvm::Error error = VerifyIr(**module)) return error;
  if (llvm::Error error = (*module)->materializeAll()) return error;
  return module;
}

// The verifier's message quotes the instruction on its second line, which may be in the text too.
Location LocateFlaw(StringRef path, StringRef text, StringRef message) {
  const StringRef quoted = message.split('\n').second.split('\n').first.split(", !").first.trim();
  const size_t at = quoted.empty() ? StringRef::npos : text.find(quoted);
  if (at == StringRef::npos || at != text.rfind(quoted)) return {.file = path.str()};
  return LocationAt(path, text, at);
}

llvm::Error VerifyForLlvm(const llvm::Module& module, bool& broken_debug_info) {
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (llvm::verifyModule(module, &stream, &broken_debug_info)) {
    return llvm::createStringError(StringRef(message).take_front(2000).rtrim());
  }
  return llvm::Error::success();
}

}  // namespace

bool IsBitcode(StringRef bytes) {
  return bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

Outcome ReadIr(Unit& unit, StringRef path, StringRef contents,
               llvm::function_ref<void(llvm::Module&)> migrate) {
  // A new context, since an old one would rename the types that it already has.
  unit.ir.reset();
  unit.context = std::make_unique<llvm::LLVMContext>();
  unit.context->setDiagnosticHandler(std::make_unique<SilentHandler>());
  std::unique_ptr<llvm::Module> module;
  if (!IsBitcode(contents)) {
    module = ParseText(unit, path, contents);
  } else if (llvm::Error error = ParseBitcode(contents, *unit.context).moveInto(module)) {
    unit.Error({.file = path.str()}, "invalid bitcode: " + llvm::toString(std::move(error)));
  }
  if (module == nullptr) return Outcome::kFailed;

  // As with LLVM's tools, broken debug information is dropped rather than refused.
  bool broken_debug_info = false;
  llvm::Error error = VerifyForLlvm(*module, broken_debug_info);
  if (!error) {
    if (migrate) migrate(*module);
    error = VerifyAgainstTables(*module);
  }
  if (error) {
    const std::string message = llvm::toString(std::move(error));
    return unit.Error(LocateFlaw(path, contents, message), "invalid IR: " + message);
  }
  if (broken_debug_info) {
    unit.Warning({.file = path.str()}, "invalid-debug-info", "ignoring invalid debug information");
    llvm::StripDebugInfo(*module);
  }
  unit.ir = std::move(module);
  return Outcome::kChanged;
}

llvm::Error VerifyIr(const llvm::Module& module) {
  bool broken_debug_info = false;
  if (llvm::Error error = VerifyForLlvm(module, broken_debug_info)) return error;
  return VerifyAgainstTables(module);
}

}  // namespace weft
