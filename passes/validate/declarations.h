// The part of a digest that lies outside functions.
//
// A type or constant that weft has proved right is left out, unless something in the digest names
// it. A struct that is named, but that nothing in the digest looks into, is *hollow*: it has one
// member for each kind of scalar that was anywhere inside.
//
//   %Light  = OpTypeStruct %v3float %float %v4float
//   %Lights = OpTypeArray %Light %64                    =>
//   %Scene  = OpTypeStruct %mat4 %Lights %uint %uint         %Scene = OpTypeStruct %float %uint

#ifndef PASSES_VALIDATE_DECLARATIONS_H_
#define PASSES_VALIDATE_DECLARATIONS_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "passes/validate/blocks.h"
#include "passes/validate/marks.h"
#include "passes/validate/plain_types.h"

namespace weft::validate {

// Reads the decorations, and singles out what else is said of an id from outside functions. Says no
// to a module that is wrong in a way that leaving something out would hide.
bool Survey(const Module& module, const Definitions& definitions, Marks& marks);

class Declarations {
 public:
  Declarations(const Module& module, const Definitions& definitions, const Marks& marks,
               const PlainTypes& types, Module& digest);

  // Notes what an instruction of the module needs in order to stand in the digest.
  void Serve(const Instruction& kept);
  // A value of that type, which is nothing more to the validator.
  Id Undefined(Id type);
  // Says that a function's value is not in the digest.
  void LeaveOut(Id value) { needs_[value] = Need::kLeftOut; }

  // Fills the digest's sections, once the functions are there.
  void Finish();

 private:
  // A constant that only initializes variables is kBlank: a null of its type does as well.
  enum class Need : uint8_t { kNone, kBlank, kNamed, kWhole, kLeftOut };

  void Raise(Id id, Need need);
  void Serve(const Instruction& kept, Need need);
  bool StartsFromProvedTable(const Instruction& variable) const;
  bool LooksIntoStructs(const Instruction& instruction) const;

  void FindNeeds();
  void AddGlobals();
  void AddHollow(const Instruction& type);

  const Module& module_;
  const Definitions& definitions_;
  const Marks& marks_;
  const PlainTypes& types_;
  Module& digest_;
  std::vector<Need> needs_;  // by id
  llvm::SmallDenseMap<Id, Id, 16> undefined_by_type_;
  std::vector<Instruction> undefined_;
  llvm::SmallVector<spv::StorageClass, 8> storage_seen_;  // by the validator, on variables
};

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_DECLARATIONS_H_
