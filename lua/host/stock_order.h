// The program's passes in the order of the stock pipeline, for lists that people read.

#ifndef LUA_HOST_STOCK_ORDER_H_
#define LUA_HOST_STOCK_ORDER_H_

#include <vector>

#include "pipeline/core/pass.h"

namespace weft {

// Each at its last place in the pipeline for Vulkan, and those that it lacks at the end.
std::vector<const Pass*> PassesInStockOrder();

}  // namespace weft

#endif  // LUA_HOST_STOCK_ORDER_H_
