// What a declaration's attributes ask of SPIR-V: decorations, capabilities and extensions, whether
// a pass added them or the user wrote them as [[vk::ext_*]].

#ifndef PASSES_SELECT_INSTRUCTIONS_ANNOTATIONS_H_
#define PASSES_SELECT_INSTRUCTIONS_ANNOTATIONS_H_

#include <optional>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "passes/select_instructions/module_builder.h"
#include "pipeline/ir/declaration.h"

namespace weft::selection {

// Names and decorations, whose first operand is left for their target.
using Annotations = llvm::SmallVector<spirv::Instruction, 4>;

// The id of a constant or global that an attribute names.
using IdOfConstant = llvm::function_ref<Id(llvm::Constant*)>;

// An argument that stands for an id, or null. A plain number in an attribute is a 32-bit one.
llvm::Constant* IdOperand(Attribute attribute, unsigned index);

// Declares the capabilities and extensions that the attributes list.
void RequireFeatures(ModuleBuilder& builder, Attributes attributes);

// Does that too, and adds the attributes' decorations, for a struct's member if one is given.
void CollectAnnotations(ModuleBuilder& builder, Attributes attributes,
                        std::optional<unsigned> member, IdOfConstant id_of, Annotations& out);

void Annotate(ModuleBuilder& builder, Id target, Annotations annotations);

// The literal of the first `decorate(decoration, ...)`; 0 if it has none.
std::optional<uint32_t> FindDecoration(Attributes attributes, spv::Decoration decoration);

// An enumerant and its literals, as other front ends write them in metadata; or nothing.
std::optional<llvm::SmallVector<AttributeArgument, 4>> ForeignArguments(
    llvm::ArrayRef<llvm::MDOperand> operands);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_ANNOTATIONS_H_
