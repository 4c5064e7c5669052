// weft-llvm PASSES <in.ll >out.ll: runs LLVM's passes for weft; see pipeline/run/llvm_passes.h. It
// is `opt` with one difference: it tells the passes that branches diverge.

#include <memory>
#include <string>

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"

namespace weft {
namespace {

struct DivergentTarget : llvm::TargetTransformInfoImplCRTPBase<DivergentTarget> {
  explicit DivergentTarget(const llvm::DataLayout& layout)
      : TargetTransformInfoImplCRTPBase(layout) {}

  bool hasBranchDivergence(const llvm::Function*) const override { return true; }
};

llvm::Error RunPasses(llvm::Module& module, llvm::StringRef text) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  functions.registerPass([] {
    return llvm::TargetIRAnalysis([](const llvm::Function& function) {
      return llvm::TargetTransformInfo(std::make_unique<DivergentTarget>(function.getDataLayout()));
    });
  });
  llvm::PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, text)) return error;
  passes.run(module, modules);
  return llvm::Error::success();
}

llvm::Error Run(llvm::StringRef passes) {
  auto input = llvm::MemoryBuffer::getSTDIN();
  if (!input) return llvm::errorCodeToError(input.getError());
  const llvm::StringRef source = (*input)->getBuffer();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*input), {});
  llvm::LLVMContext context;
  llvm::Module module("", context);
  llvm::SMDiagnostic failure;
  // An upgrade would strip locations that lack the rest of LLVM's debug information.
  if (llvm::LLParser(source, sources, failure, &module, nullptr, context).Run(false)) {
    return llvm::createStringError(failure.getMessage());
  }
  if (llvm::Error error = RunPasses(module, passes)) return error;
  llvm::outs() << module;
  return llvm::Error::success();
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  if (argc != 2) {
    llvm::errs() << "weft runs this program; see `weft opt --help`\n";
    return 2;
  }
  if (llvm::Error error = weft::Run(argv[1])) {
    llvm::errs() << llvm::toString(std::move(error)) << "\n";
    return 1;
  }
  return 0;
}
