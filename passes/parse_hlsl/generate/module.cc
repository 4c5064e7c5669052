// Decides which functions the module needs, and generates each one's frame.

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/generate/generator.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"

namespace weft::hlsl {

bool IsPassedByAddress(const Variable& parameter) {
  const Type* type = parameter.type;
  return parameter.passing != Passing::kIn || type->IsObject(ObjectKind::Class::kRayQuery) ||
         (type->Is(Type::Kind::kArray) && type->count == 0) ||
         Find(parameter.annotations, Attr::kVkExtReference) != nullptr;
}

Generator::Generator(Program& program, llvm::Module& module)
    : ValueBuilder(module, program.types, program.options),
      program_(program),
      declarations_(program, module.getContext(),
                    [this](const Expr& argument) -> llvm::Constant* {
                      if (argument.Is(Expr::Kind::kVariable)) return GlobalFor(*argument.variable);
                      if (argument.Is(Expr::Kind::kReal)) {
                        return llvm::ConstantFP::get(ir().getFloatTy(), argument.real);
                      }
                      return Evaluate(argument);
                    }),
      locations_(program.sources, module) {
  if (program.options.debug.rich) debug_.emplace(module);
}

llvm::Constant* Generator::Evaluate(const Expr& expr) {
  if (!expr.is_constant) return nullptr;
  if (scratch_ == nullptr) {
    scratch_ = NewFunction(llvm::FunctionType::get(ir().getVoidTy(), false), "weft.scratch");
    llvm::BasicBlock::Create(module().getContext(), "", scratch_);
  }
  const llvm::IRBuilderBase::InsertPointGuard insertion_point(ir());
  const llvm::SaveAndRestore evaluating(is_evaluating_, true);
  const llvm::SaveAndRestore function(function_, scratch_);
  const llvm::SaveAndRestore position(position_, expr.position);
  ir().SetInsertPoint(&scratch_->back());
  auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(Emit(expr));
  return llvm::isa_and_nonnull<llvm::UndefValue>(constant) ? nullptr : constant;
}

void Generator::MoveTo(Position position) {
  if (position == position_ || position == Position::kNone) return;
  position_ = position;
  if (!is_evaluating_) ir().SetCurrentDebugLocation(locations_.At(position));
}

// For what leaves no declaration in the module. The entry points carry these instead.
void Generator::NoteFeatures(Annotations annotations) {
  for (const Annotation& annotation : annotations) {
    if (annotation.id != Attr::kVkExtCapability && annotation.id != Attr::kVkExtExtension) continue;
    const Attribute feature = declarations_.Of(Annotations(annotation)).All().front();
    if (!llvm::is_contained(features_, feature)) features_.push_back(feature);
  }
}

Declaration Generator::ForDebugger(const Variable& variable) {
  const Sources::Place place = program_.sources.Find(variable.position);
  return Declaration::Get(variable.name != nullptr ? variable.name->text : "",
                          Declare(variable.type), Attributes::Get(module().getContext()),
                          {place.file.str(), place.line, place.column});
}

void Generator::ShowLocal(const Variable& variable, unsigned parameter) {
  if (!debug_ || !is_reachable()) return;
  const Place& place = locals_[&variable];
  if (place.kind == Place::Kind::kResources) return;
  debug_->DescribeLocal(ir(), ForDebugger(variable), place.ir, parameter);
}

void Generator::ShowParameters(const Function& function) {
  const Attributes none = Attributes::Get(module().getContext());
  llvm::SmallVector<Declaration, 8> parameters;
  if (function.object != nullptr) {
    parameters.push_back(Declaration::Get("this", Declare(function.object), none));
    debug_->DescribeLocal(ir(), parameters.back(), function_->getArg(0), 1);
  }
  for (const Variable* parameter : function.parameters) {
    parameters.push_back(ForDebugger(*parameter));
    ShowLocal(*parameter, parameters.size());
  }
  debug_->DescribeSignature(*function_,
                            Declaration::Get("", Declare(function.result), none, {}, parameters));
}

llvm::Function* Generator::NewFunction(llvm::FunctionType* type, const llvm::Twine& name) {
  auto* function = llvm::Function::Create(type, llvm::Function::InternalLinkage, name, module());
  function->setConvergent();
  return function;
}

llvm::Function* Generator::FunctionFor(const Function& function) {
  if (llvm::Function* known = functions_.lookup(&function)) return known;
  llvm::SmallVector<llvm::Type*, 8> parameters;
  if (function.object != nullptr) parameters.push_back(ir().getPtrTy());
  for (const Variable* parameter : function.parameters) {
    parameters.push_back(IsPassedByAddress(*parameter) ? ir().getPtrTy() : Lower(parameter->type));
  }
  llvm::Function* created = NewFunction(
      llvm::FunctionType::get(Lower(function.result), parameters, false), QualifiedName(function));
  if (Find(function.annotations, Attr::kNoInline) != nullptr) {
    created->addFnAttr(llvm::Attribute::NoInline);
  }
  functions_[&function] = created;
  if (function.body != nullptr) {
    pending_functions_.push_back(&function);
  } else if (program_.options.stage == Stage::kLibrary) {
    Describe(function);
  } else {
    Error("'" + QualifiedName(function) + "' is called but never defined");
    program_.reporter.Note(function.position, "declared here");
  }
  return created;
}

// Makes a function visible outside the module.
void Generator::Describe(const Function& function) {
  llvm::Function* target = FunctionFor(function);
  Declaration declaration = declarations_.Of(function);
  if (const auto name = declaration.attributes().String(Attr::kPatchConstantFunc)) {
    const auto found = llvm::find_if(llvm::reverse(program_.functions), [&](const Function* other) {
      return other->name->text == *name && other->body != nullptr && other != &function &&
             Find(other->annotations, Attr::kPatchConstantFunc) == nullptr;
    });
    if (found == program_.functions.rend()) {
      program_.reporter.Error(Find(function.annotations, Attr::kPatchConstantFunc)->position,
                              "the patch constant function '" + *name + "' is not defined");
      return;
    }
    Describe(**found);
    declaration =
        declaration.WithAttributes(declaration.attributes().Without(Attr::kPatchConstantFunc))
            .With(Attr::kPatchConstantFunc, {FunctionFor(**found)->getName()});
  }
  declaration.AttachTo(*target);
  target->setLinkage(llvm::Function::ExternalLinkage);
}

void Generator::BeginFunction(llvm::Function& function, llvm::StringRef name, Position position) {
  function_ = &function;
  source_ = nullptr;
  locals_.clear();
  locations_.Enter(function, name, position);
  Enter(NewBlock());
  position_ = position;
  ir().SetCurrentDebugLocation(locations_.At(position));
  set_token(ir().CreateIntrinsic(llvm::Intrinsic::experimental_convergence_entry, {}));
}

void Generator::GenerateFunction(const Function& function) {
  BeginFunction(*FunctionFor(function), QualifiedName(function), function.position);
  source_ = &function;
  NoteFeatures(function.annotations);
  llvm::Argument* argument = function_->arg_begin() + (function.object != nullptr ? 1 : 0);
  for (const Variable* parameter : function.parameters) {
    const Type* type = parameter->type;
    if (!IsPassedByAddress(*parameter)) {
      Define(*parameter, argument);
    } else if (type->Is(Type::Kind::kArray) && type->count == 0 &&
               type->Innermost()->IsResource()) {
      locals_[parameter] = {Place::Kind::kResources, argument, type, ir().getInt32(0)};
    } else {
      locals_[parameter] = {Place::Kind::kMemory, argument, type};
    }
    ++argument;
  }
  if (debug_) ShowParameters(function);
  Emit(*function.body);
  if (!is_reachable()) return;
  if (function_->getReturnType()->isVoidTy()) {
    ir().CreateRetVoid();
  } else {
    ir().CreateRet(llvm::Constant::getNullValue(function_->getReturnType()));
  }
}

// Each initializer is a function, since they are found out of order.
void Generator::GenerateInitializer(const Variable& variable) {
  const std::string name = "initialize." + QualifiedName(variable);
  llvm::Function* function = NewFunction(llvm::FunctionType::get(ir().getVoidTy(), false), name);
  initializers_.emplace_back(variable.order, function);
  BeginFunction(*function, name, variable.position);
  Store({Place::Kind::kMemory, GlobalFor(variable), variable.type}, Emit(*variable.initializer));
  ir().CreateRetVoid();
}

void Generator::GenerateStaticInitializer() {
  if (initializers_.empty()) return;
  std::ranges::sort(initializers_, {}, &std::pair<unsigned, llvm::Function*>::first);
  llvm::Function* function =
      NewFunction(llvm::FunctionType::get(ir().getVoidTy(), false), kStaticInitializer);
  BeginFunction(*function, kStaticInitializer,
                program_.globals[initializers_.front().first]->position);
  for (const auto& [order, initializer] : initializers_) CallFunction(initializer, {});
  ir().CreateRetVoid();
}

void Generator::GenerateModule() {
  for (const Function* function : program_.entry_points) Describe(*function);
  for (const Variable* variable : program_.globals) {
    const bool has_effect = variable->storage == Variable::Storage::kStatic &&
                            variable->initializer != nullptr && variable->initializer->has_call;
    if (has_effect) GlobalFor(*variable);
  }
  while (!pending_functions_.empty() || !pending_initializers_.empty()) {
    if (!pending_functions_.empty()) {
      GenerateFunction(*pending_functions_.front());
      pending_functions_.pop_front();
    } else {
      GenerateInitializer(*pending_initializers_.front());
      pending_initializers_.pop_front();
    }
  }
  GenerateStaticInitializer();
  OrderGlobals();
  for (const Function* function : program_.entry_points) {
    llvm::Function& entry = *FunctionFor(*function);
    for (const Attribute feature : features_)
      SetAttributes(entry, AttributesOf(entry).With(feature));
  }
  if (scratch_ != nullptr) scratch_->eraseFromParent();
  for (llvm::Function& function : llvm::make_early_inc_range(module())) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace weft::hlsl
