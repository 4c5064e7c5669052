#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/raw_ostream.h"

int main() {
  llvm::LLVMContext context;
  llvm::Module module("weft", context);
  llvm::outs() << module;
}
