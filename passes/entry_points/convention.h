// How a target's entry points meet the application and the other stages. The rest of this pass is
// the same for every target, and writes nothing that belongs to one.

#ifndef PASSES_ENTRY_POINTS_CONVENTION_H_
#define PASSES_ENTRY_POINTS_CONVENTION_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/entry_points/shader.h"
#include "passes/entry_points/signature.h"
#include "pipeline/core/unit.h"

namespace weft::entry_points {

// What one shader hands to another in place, with no semantics.
enum class SharedData : uint8_t { kRayPayload, kCallableData, kHitAttributes, kMeshPayload };

// Those that return a bool fail after reporting an error.
struct Convention {
  // Runs before any shader is wrapped.
  Outcome (*prepare)(Unit& unit);
  // Gives `entry` its declaration.
  bool (*declare_entry)(Unit& unit, const Shader& shader, llvm::Function& entry);
  // Gives the elements variables, and makes each one's declaration the leaf of a port.
  bool (*declare_elements)(Unit& unit, llvm::Function& entry,
                           llvm::MutableArrayRef<Element> elements);
  llvm::GlobalVariable* (*add_shared_data)(llvm::Function& entry, Declaration parameter,
                                           SharedData kind);
  // The port of one primitive's indices, in a mesh shader.
  Declaration (*add_mesh_indices)(llvm::Function& entry, Declaration parameter);
  // Makes a node's parameters that are its input and its outputs their ports.
  void (*declare_node_ports)(const Shader& node, llvm::Function& entry,
                             llvm::MutableArrayRef<Declaration> ports);
  // Waits until all of a patch's control points are written.
  void (*synchronize_patch)(llvm::IRBuilderBase& builder);
  // Runs after all shaders are wrapped. Returns whether it changed anything.
  bool (*finish)(llvm::Module& module);
};

// Storage classes, locations, built-ins and execution modes.
const Convention& SpirvConvention();

// Variables that keep their semantics, for a target whose signatures are made of those.
const Convention& NeutralConvention();

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_CONVENTION_H_
