#ifndef TOOLS_DRIVER_VERSION_H_
#define TOOLS_DRIVER_VERSION_H_

namespace weft {

// The package takes its version from here, so this is the only place that states it.
inline constexpr char kVersion[] = "0.1.0";

}  // namespace weft

#endif  // TOOLS_DRIVER_VERSION_H_
