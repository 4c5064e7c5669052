#include <string>
#include <utility>

#include "tools/dxcompiler/classes.h"
#include "tools/dxcompiler/result.h"
#include "tools/dxcompiler/versioned.h"

namespace weft::dxc {
namespace {

class AbsentValidator final : public Versioned<IDxcValidator2> {
 public:
  explicit AbsentValidator(std::string reason) : reason_(std::move(reason)) {}

  Status Validate(IDxcBlob* container, uint32_t, IDxcOperationResult** out) override {
    if (out == nullptr) return kBadArgument;
    *out = nullptr;
    if (container == nullptr) return kBadArgument;
    return Give(MakeRefusal(kNotImplemented, "weft does not validate DXIL; " + reason_), out);
  }

  Status ValidateWithDebug(IDxcBlob* container, uint32_t flags, const Buffer*,
                           IDxcOperationResult** out) override {
    return Validate(container, flags, out);
  }

 private:
  const std::string reason_;
};

}  // namespace

Ref<IDxcValidator2> MakeAbsentValidator(std::string reason) {
  return Make<AbsentValidator>(std::move(reason));
}

}  // namespace weft::dxc
