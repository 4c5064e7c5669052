// A library in the place of DXC's own. Each method of its objects does nothing but return a status
// that tells which interface and slot it was. Only GetCommitInfo works, and gives $FAKE_COMMIT.

#ifndef TOOLS_DXCOMPILER_TESTS_FAKE_DXC_H_
#define TOOLS_DXCOMPILER_TESTS_FAKE_DXC_H_

#include <cstdint>

#include "tools/dxcompiler/interfaces.h"

namespace weft::dxc {

// Slots count from the first after IUnknown's.
constexpr Status FakeStatus(const Guid& id, uint32_t slot) {
  return static_cast<Status>(0x80000000 | id.first << 8 | slot);
}

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_TESTS_FAKE_DXC_H_
