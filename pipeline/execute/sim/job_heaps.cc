// A shader takes resources of many types from one heap. A job has an array of descriptors for each
// type, a view, so `ResourceDescriptorHeap[2]` has to find the view that the shader means there.

#include <map>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/heaps.h"

namespace weft {
namespace {

using spirv::Variable;
using spv::Op;

// "Texture2D.float", "RWStructuredBuffer.v4float": an image in the manner of a block's own name.
std::string NameOfView(const Variable& view) {
  const spirv::Type& type = *view.type;
  if (!type.Is(Op::OpTypeImage)) {
    llvm::StringRef name = type.name;
    name.consume_front("type.");
    return name.empty() ? "%" + std::to_string(type.id) : name.str();
  }
  const spirv::ImageTraits& image = type.image;
  const std::string shape(spirv::EnumerantName(spirv::OperandKind::kDim, spirv::Word(image.dim)));
  std::string name = image.storage ? "RW" : "";
  name += image.dim == spv::Dim::Buffer ? shape : "Texture" + shape;
  if (image.multisampled) name += "MS";
  if (image.arrayed) name += "Array";
  return name + (type.element->Is(Op::OpTypeFloat) ? ".float"
                 : type.element->is_signed         ? ".int"
                                                   : ".uint");
}

}  // namespace

// Without SPV_EXT_descriptor_heap, the views are unbounded arrays with one name.
void Job::FindViews() {
  std::map<llvm::StringRef, std::vector<const Variable*>> arrays;
  for (const Variable& variable : reflection.variables) {
    if (variable.count != 0) continue;
    arrays[variable.name].push_back(&variable);
    indices_.try_emplace(variable.id);
  }
  llvm::StringSet<> names;
  for (const auto& [heap, variables] : arrays) {
    if (!variables.front()->heap && (heap.empty() || variables.size() == 1)) continue;
    for (const Variable* variable : variables) {
      std::string name = NameOfView(*variable);
      while (!names.insert(name).second) name += "_";
      views_[variable->id] = name;
    }
  }
  if (arrays.empty()) return;

  const spirv::Definitions definitions(module);
  for (const spirv::Instruction& it : module[spirv::Section::kFunctions]) {
    const std::optional<spirv::HeapAccess> access = spirv::AsHeapAccess(it, definitions);
    if (!access && it.opcode != Op::OpAccessChain) continue;
    const auto array = indices_.find(access ? access->type : spirv::OperandAt(it, 0));
    if (array == indices_.end()) continue;
    const spirv::Id index = access ? access->index : spirv::OperandAt(it, 1);
    if (definitions[index].opcode == Op::OpConstant) {
      array->second.constants.insert(*definitions.Constant(index));
    } else {
      array->second.is_dynamic = true;
    }
  }
}

Resource::Taken Job::Indices::TakenAt(uint32_t element) const {
  using enum Resource::Taken;
  return constants.contains(element) ? kYes : is_dynamic ? kPerhaps : kNo;
}

llvm::Expected<const Variable*> Job::FindView(llvm::StringRef name, uint32_t element) const {
  std::vector<const Variable*> best;
  std::pair<bool, Resource::Taken> best_claim;
  for (const Variable& variable : reflection.variables) {
    const auto view = views_.find(variable.id);
    if (view == views_.end()) continue;
    if (name == view->second) return &variable;
    if (name != variable.name) continue;
    const bool is_set = llvm::any_of(resources, [&](const Resource& it) {
      return it.variable.id == variable.id && it.element == element && it.is_set;
    });
    const std::pair claim = {is_set, indices_.at(variable.id).TakenAt(element)};
    if (best.empty() || claim > best_claim) {
      best.clear();
      best_claim = claim;
    }
    if (claim == best_claim) best.push_back(&variable);
  }
  if (best.empty()) return nullptr;
  if (!best.front()->heap || best_claim.first || best_claim.second == Resource::Taken::kYes)
    return best.front();

  const std::string subscript = "[" + std::to_string(element) + "]";
  if (best_claim.second == Resource::Taken::kNo)
    return llvm::createStringError("the shader never takes " + name + subscript);
  if (best.size() == 1) return best.front();
  const auto choices =
      llvm::map_range(best, [&](const Variable* it) { return views_.at(it->id) + subscript; });
  return llvm::createStringError("the shader may take " + name + subscript +
                                 " as several types; name one of " + llvm::join(choices, ", "));
}

}  // namespace weft
