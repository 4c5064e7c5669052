#include "passes/parse_hlsl/generate/builder.h"

#include <utility>

#include "llvm/IR/IntrinsicInst.h"

namespace weft::hlsl {

Builder::Builder(Program& program, llvm::Module& module,
                 std::function<llvm::Constant*(const Variable&)> global_for)
    : ValueBuilder(module.getContext(), program.types, program.options),
      program(program),
      evaluator(program),
      declarations(program, module.getContext(),
                   [this, global_for = std::move(global_for)](const Expr& argument) {
                     if (argument.Is(Expr::Kind::kReal)) {
                       return llvm::ConstantFP::get(ir().getFloatTy(), argument.real);
                     }
                     return argument.Is(Expr::Kind::kVariable) ? global_for(*argument.variable)
                                                               : evaluator.Evaluate(argument);
                   }),
      locations(program.sources, module),
      module_(module) {
  if (program.options.debug.rich || program.options.debug.variables)
    debug.emplace(module, program.options);
}

void Builder::BeginFunction(llvm::Function& function, llvm::StringRef name, Position position) {
  function_ = &function;
  locations.Enter(function, name, position);
  Enter(NewBlock());
  position_ = position;
  ir().SetCurrentDebugLocation(locations.At(position));
  set_token(ir().CreateIntrinsic(llvm::Intrinsic::experimental_convergence_entry, {}));
}

llvm::StringRef Builder::Partitioning() const {
  llvm::StringRef common;
  for (const Function* entry : program.entry_points) {
    const Annotation* given = Find(entry->annotations, Attr::kPartitioning);
    if (given == nullptr || given->arguments.empty() ||
        !given->arguments[0]->Is(Expr::Kind::kString)) {
      continue;
    }
    const llvm::StringRef own = given->arguments[0]->text->text;
    if (!common.empty() && !common.equals_insensitive(own)) return {};
    common = own;
  }
  return common;
}

void Builder::MoveTo(Position position) {
  if (position == position_ || position == Position::kNone) return;
  position_ = position;
  ir().SetCurrentDebugLocation(locations.At(position));
}

llvm::BasicBlock* Builder::NewBlock() { return llvm::BasicBlock::Create(module().getContext()); }

void Builder::Enter(llvm::BasicBlock* block) {
  if (block->use_empty() && !function_->empty()) {
    delete block;
    ir().ClearInsertionPoint();
    return;
  }
  block->insertInto(function_);
  ir().SetInsertPoint(block);
}

void Builder::Jump(llvm::BasicBlock* target) {
  if (is_reachable()) ir().CreateBr(target);
  ir().ClearInsertionPoint();
}

void Builder::Join(llvm::BasicBlock* block) {
  Jump(block);
  Enter(block);
}

llvm::Instruction* Builder::Branch(llvm::Value* condition, llvm::BasicBlock* yes,
                                   llvm::BasicBlock* no) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition);
  llvm::Instruction* branch = known != nullptr ? ir().CreateBr(known->isOne() ? yes : no)
                                               : ir().CreateCondBr(condition, yes, no);
  ir().ClearInsertionPoint();
  return branch;
}

llvm::Function* Builder::NewFunction(llvm::FunctionType* type, const llvm::Twine& name) {
  auto* function = llvm::Function::Create(type, llvm::Function::InternalLinkage, name, module());
  function->setConvergent();
  return function;
}

llvm::Value* Builder::CallFunction(llvm::Function* callee, llvm::ArrayRef<llvm::Value*> arguments) {
  return ir().CreateCall(callee, arguments, {llvm::OperandBundleDef("convergencectrl", token())});
}

llvm::GlobalVariable* Builder::NewGlobal(llvm::Type* type, llvm::Constant* initializer,
                                         const llvm::Twine& name) {
  const auto linkage = initializer != nullptr ? llvm::GlobalValue::InternalLinkage
                                              : llvm::GlobalValue::ExternalLinkage;
  return new llvm::GlobalVariable(module(), type, /*isConstant=*/false, linkage, initializer, name);
}

llvm::GlobalVariable* Builder::ConstantGlobal(llvm::Constant* value) {
  llvm::GlobalVariable*& global = constant_globals_[value];
  if (global == nullptr) {
    global = NewGlobal(value->getType(), value, "constant");
    global->setConstant(true);
  }
  return global;
}

llvm::Value* Builder::Handle(llvm::Value* resource, const Type* type, llvm::Value* index) {
  llvm::Type* handle =
      type != nullptr ? Lower(type) : llvm::cast<llvm::GlobalVariable>(resource)->getValueType();
  return CallOperation(ir(), IrOp::kHandle, handle, {resource, index});
}

llvm::Value* Builder::Spill(llvm::Value* value) {
  llvm::Value* temporary = Temporary(value->getType());
  ir().CreateAlignedStore(value, temporary, llvm::Align(4));
  return temporary;
}

void Builder::NoteFeatures(Annotations annotations) {
  for (const Annotation& annotation : annotations) {
    if (annotation.id != Attr::kVkExtCapability && annotation.id != Attr::kVkExtExtension) continue;
    const Attribute feature = declarations.Of(Annotations(annotation)).All().front();
    if (!llvm::is_contained(features_, feature)) features_.push_back(feature);
  }
}

Declaration Builder::ForDebugger(const Variable& variable) {
  const Sources::Place place = program.sources.Find(variable.position);
  return Declaration::Get(variable.name != nullptr ? variable.name->text : "",
                          Declare(variable.type), Attributes::Get(module().getContext()),
                          {place.file.str(), place.line, place.column});
}

}  // namespace weft::hlsl
