#include "tools/dxcompiler/tests/fake_dxc.h"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "tools/dxcompiler/object.h"

namespace weft::dxc {
namespace {

// Whatever arguments a caller passes, a method that takes none leaves them alone.
struct IAny : Extends<IUnknown> {
  static constexpr Guid kId = {1, 2, 3, 4, 5};
  virtual Status Slot0() { return FakeStatus(id, 0); }
  virtual Status Slot1() { return FakeStatus(id, 1); }
  virtual Status Slot2() { return FakeStatus(id, 2); }
  virtual Status Slot3() { return FakeStatus(id, 3); }
  virtual Status Slot4() { return FakeStatus(id, 4); }
  virtual Status Slot5() { return FakeStatus(id, 5); }
  virtual Status Slot6() { return FakeStatus(id, 6); }
  virtual Status Slot7() { return FakeStatus(id, 7); }
  virtual Status Slot8() { return FakeStatus(id, 8); }
  virtual Status Slot9() { return FakeStatus(id, 9); }
  virtual Status Slot10() { return FakeStatus(id, 10); }
  virtual Status Slot11() { return FakeStatus(id, 11); }
  virtual Status Slot12() { return FakeStatus(id, 12); }

  Guid id = kId;
};

struct Commit final : Object<IDxcVersionInfo2> {
  Status GetVersion(uint32_t*, uint32_t*) override { return kNotImplemented; }
  Status GetFlags(uint32_t*) override { return kNotImplemented; }
  Status GetCommitInfo(uint32_t* count, char** hash) override {
    *count = 1;
    *hash = strdup(std::getenv("FAKE_COMMIT"));
    return kOk;
  }
};

Status Create(const Guid& id, void** out) {
  if (id == IDxcVersionInfo2::kId) return Give(Make<Commit>(), out);
  Ref<IAny> object = Make<Object<IAny>>();
  object->id = id;
  return Give(std::move(object), out);
}

}  // namespace

Status DxcCreateInstance(const Guid&, const Guid& id, void** out) { return Create(id, out); }

// It shows that it got the allocator by using it.
Status DxcCreateInstance2(IMalloc* allocator, const Guid&, const Guid& id, void** out) {
  allocator->Free(nullptr);
  return Create(id, out);
}

}  // namespace weft::dxc
