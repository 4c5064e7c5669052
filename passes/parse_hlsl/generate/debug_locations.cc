#include "passes/parse_hlsl/generate/debug_locations.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DIBuilder.h"

namespace weft::hlsl {

DebugLocations::DebugLocations(const Sources& sources, llvm::Module& module)
    : sources_(sources), context_(module.getContext()) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  unit_ = llvm::DIBuilder(module).createCompileUnit(
      llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C_plus_plus),
      llvm::DIFile::get(context_, module.getSourceFileName(), ""), "weft", /*isOptimized=*/false,
      /*Flags=*/"", /*RV=*/0);
}

llvm::DIFile* DebugLocations::File(llvm::StringRef path) {
  llvm::DIFile*& file = files_[path.data()];
  if (file == nullptr) file = llvm::DIFile::get(context_, path, "");
  return file;
}

void DebugLocations::Enter(llvm::Function& function, llvm::StringRef name, Position position) {
  const Sources::Place place = sources_.Find(position);
  llvm::DIFile* file = File(place.file);
  auto* type = llvm::DISubroutineType::get(context_, llvm::DINode::FlagZero, 0,
                                           llvm::MDTuple::get(context_, {}));
  auto* subprogram = llvm::DISubprogram::getDistinct(
      context_, file, name, /*LinkageName=*/"", file, place.line, type, place.line,
      /*ContainingType=*/nullptr, /*VirtualIndex=*/0, /*ThisAdjustment=*/0, llvm::DINode::FlagZero,
      llvm::DISubprogram::SPFlagDefinition, unit_);
  function.setSubprogram(subprogram);
  scope_ = subprogram;
}

void DebugLocations::EnterBlock(Position position) {
  const Sources::Place place = sources_.Find(position);
  scope_ = llvm::DILexicalBlock::getDistinct(context_, scope_, File(place.file), place.line,
                                             place.column);
}

void DebugLocations::LeaveBlock() { scope_ = llvm::cast<llvm::DILexicalBlock>(scope_)->getScope(); }

llvm::DebugLoc DebugLocations::At(Position position) {
  const Sources::Place place = sources_.Find(position);
  llvm::DILocalScope* scope = scope_;
  if (llvm::DIFile* file = File(place.file); file != scope->getFile()) {
    scope = llvm::DILexicalBlockFile::get(context_, scope, file, /*Discriminator=*/0);
  }
  return llvm::DILocation::get(context_, place.line, place.column, scope);
}

}  // namespace weft::hlsl
