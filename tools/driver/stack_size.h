#ifndef TOOLS_DRIVER_STACK_SIZE_H_
#define TOOLS_DRIVER_STACK_SIZE_H_

namespace weft {

// The stack of each thread that compiles. Only the part that is used takes memory.
inline constexpr unsigned kStackSize = 64 << 20;

}  // namespace weft

#endif  // TOOLS_DRIVER_STACK_SIZE_H_
