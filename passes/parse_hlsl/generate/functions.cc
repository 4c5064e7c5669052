#include "passes/parse_hlsl/generate/functions.h"

#include "llvm/ADT/STLExtras.h"

namespace weft::hlsl {

bool IsPassedByAddress(const Variable& parameter) {
  const Type* type = parameter.type;
  return parameter.passing != Passing::kIn || type->IsObject(ObjectKind::Class::kRayQuery) ||
         (type->IsUnbounded()) || Find(parameter.annotations, Attr::kVkExtReference) != nullptr;
}

llvm::Function* Functions::FunctionFor(const Function& function) {
  if (llvm::Function* known = functions_.lookup(&function)) return known;
  llvm::SmallVector<llvm::Type*, 8> parameters;
  if (function.object != nullptr) parameters.push_back(b_.ir().getPtrTy());
  for (const Variable* parameter : function.parameters) {
    parameters.push_back(IsPassedByAddress(*parameter) ? b_.ir().getPtrTy()
                                                       : b_.Lower(parameter->type));
  }
  llvm::Function* created =
      b_.NewFunction(llvm::FunctionType::get(b_.Lower(function.result), parameters, false),
                     QualifiedName(function));
  if (Find(function.annotations, Attr::kNoInline) != nullptr) {
    created->addFnAttr(llvm::Attribute::NoInline);
  }
  functions_[&function] = created;
  if (function.body != nullptr) {
    pending.push_back(&function);
  } else if (b_.program.options.stage == Stage::kLibrary) {
    Describe(function);
  } else {
    b_.Error("'" + QualifiedName(function) + "' is called but never defined");
    b_.program.reporter.Note(function.position, "declared here");
  }
  return created;
}

void Functions::Describe(const Function& function) {
  llvm::Function* target = FunctionFor(function);
  Declaration declaration = b_.declarations.Of(function);
  if (const auto name = declaration.attributes().String(Attr::kPatchConstantFunc)) {
    const Function* found = PatchFunctionOf(b_.program, function);
    if (found == nullptr) {
      b_.program.reporter.Error(Find(function.annotations, Attr::kPatchConstantFunc)->position,
                                "the patch constant function '" + *name + "' is not defined");
      return;
    }
    Describe(*found);
    declaration =
        declaration.WithAttributes(declaration.attributes().Without(Attr::kPatchConstantFunc))
            .With(Attr::kPatchConstantFunc, {FunctionFor(*found)->getName()});
  }
  declaration.AttachTo(*target);
  target->setLinkage(llvm::Function::ExternalLinkage);
}

llvm::Value* Functions::CallInlineSpirv(const Function& function,
                                        llvm::ArrayRef<llvm::Value*> arguments) {
  const unsigned next = inline_spirv_.size();
  auto& [number, description] = inline_spirv_.try_emplace(&function, next, nullptr).first->second;
  if (description == nullptr) {
    description = b_.NewGlobal(b_.ir().getInt8Ty(), nullptr, QualifiedName(function));
    b_.declarations.Of(function).AttachTo(*description);
  }
  llvm::SmallVector<llvm::Value*, 8> operands = {description};
  llvm::append_range(operands, arguments);
  return CallOperation(b_.ir(), "spirv.Inline." + std::to_string(number), b_.Lower(function.result),
                       operands, Effect::kConvergentWrites, b_.token());
}

}  // namespace weft::hlsl
