#include "lua/host/stock_order.h"

#include <algorithm>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "lua/host/interpreter.h"
#include "lua/host/resolve.h"
#include "passes/registry.h"

namespace weft {

std::vector<const Pass*> PassesInStockOrder() {
  std::vector<const Pass*> passes(StockPasses().begin(), StockPasses().end());
  const RunOptions options;
  lua::Interpreter interpreter(options);
  lua_State* state = interpreter.state();
  lua_getglobal(state, "require");
  lua::Push(state, "weft.vulkan");
  if (!interpreter.Call(state, 1, 1)) return passes;
  const Steps steps =
      llvm::expectedToOptional(lua::Resolve(lua::Slot(state, -1), std::nullopt)).value_or(Steps());

  llvm::DenseMap<const Pass*, size_t> places;
  for (const auto [place, occurrence] : llvm::enumerate(Occurrences(steps))) {
    places[occurrence.step->pass] = place;
  }
  std::ranges::stable_sort(passes, {},
                           [&](const Pass* pass) { return places.lookup_or(pass, SIZE_MAX); });
  return passes;
}

}  // namespace weft
