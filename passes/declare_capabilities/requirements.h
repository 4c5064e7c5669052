// What a module asks of a device. Needs are collected first and resolved together, since one that
// any of several capabilities meets should take one that is needed anyway.

#ifndef PASSES_DECLARE_CAPABILITIES_REQUIREMENTS_H_
#define PASSES_DECLARE_CAPABILITIES_REQUIREMENTS_H_

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "pipeline/core/unit.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/module.h"

namespace weft::passes {

class Requirements {
 public:
  // Starts from what the module declares already.
  explicit Requirements(Unit& unit);

  // `at` is the instruction to blame, which must stay in place until Resolve().
  void Use(const spirv::Entry* entry, const spirv::Instruction& at) {
    if (entry && (entry->capabilities.size != 0 || entry->version > unit_.spirv.version)) {
      used_.insert({entry, &at});
    }
  }
  void Need(spv::Capability capability, const spirv::Instruction& at);
  void NeedExtension(std::string_view name, const spirv::Instruction& at);
  void NeedVersion(uint32_t version, const spirv::Instruction& at);

  // Chooses the capabilities and extensions, and raises a version that nobody has named. Fails with
  // an error if the target cannot have what is needed.
  bool Resolve();
  bool Has(spv::Capability capability) const { return enabled_.contains(capability); }

  // Rewrites the module's first two sections, in a fixed order.
  void Declare();

 private:
  struct Want {
    std::string_view name;  // of what needs it
    const spirv::Instruction* at;
  };

  void Enable(spv::Capability capability, Want want);
  void Imply(spv::Capability capability);
  spv::Capability Choose(const spirv::Entry& entry) const;
  bool Allows(std::string_view extension) const;
  std::string_view AllowedExtension(const spirv::Entry& entry) const;
  bool Provide(const spirv::Entry& entry, Want want);
  bool AddExtension(std::string_view name, Want want);
  bool MayRaiseVersion() const;
  bool RaiseVersion(uint32_t version, Want want);

  Unit& unit_;
  llvm::MapVector<const spirv::Entry*, const spirv::Instruction*> used_;
  std::vector<Want> named_extensions_;
  std::vector<std::pair<uint32_t, Want>> versions_;
  llvm::MapVector<uint64_t, Want> declared_;  // by capability
  std::set<spv::Capability> enabled_;         // those, and what they imply
  std::set<std::string, std::less<>> extensions_;
};

}  // namespace weft::passes

#endif  // PASSES_DECLARE_CAPABILITIES_REQUIREMENTS_H_
