// A unit's SPIR-V instructions, as Lua reads and edits them, before or after `emit`.

#ifndef LUA_BINDINGS_SPIRV_HANDLES_H_
#define LUA_BINDINGS_SPIRV_HANDLES_H_

#include <memory>
#include <optional>

#include "lua/bindings/binding.h"
#include "lua/bindings/unit_handle.h"

namespace weft::lua {

struct SpirvPlace;

struct SpirvHandle {
  static const Class& Descriptor();
  llvm::Error Check() const;
  const void* Identity() const { return place.get(); }
  spirv::Instruction& operator*() const;
  spirv::Instruction* operator->() const { return &**this; }

  std::shared_ptr<UnitState> state;
  std::shared_ptr<SpirvPlace> place;
};

// Members of a unit.
llvm::Expected<Iterator> SpirvInstructions(Call& call, const UnitHandle& unit,
                                           std::optional<llvm::StringRef> opcode);
llvm::Expected<Datum> Definition(Call& call, const UnitHandle& unit, uint32_t id);
llvm::Expected<Datum> Reflect(Call& call, const UnitHandle& unit);
llvm::Expected<std::vector<Record>> Bindings(Call& call, const UnitHandle& unit);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_SPIRV_HANDLES_H_
