#include "tools/dxcompiler/result.h"

#include <iterator>
#include <utility>

#include "tools/dxcompiler/blobs.h"

namespace weft::dxc {
namespace {

class Result final : public Object<IDxcResult> {
 public:
  Result(Status status, OutputKind primary, Outputs outputs)
      : status_(status), primary_(primary), outputs_(std::move(outputs)) {}

  Status GetStatus(Status* status) override {
    if (status == nullptr) return kBadArgument;
    *status = status_;
    return kOk;
  }

  Status GetResult(IDxcBlob** out) override { return GetIfAny(primary_, out); }

  Status GetErrorBuffer(IDxcBlobEncoding** out) override {
    return GetIfAny(OutputKind::kErrors, out);
  }

  uint32_t HasOutput(OutputKind kind) override { return outputs_.count(kind); }

  Status GetOutput(OutputKind kind, const Guid& id, void** out, IDxcBlobWide** name) override {
    if (out == nullptr) return kBadArgument;
    *out = nullptr;
    if (name != nullptr) *name = nullptr;
    const auto found = outputs_.find(kind);
    if (found == outputs_.end()) return kBadArgument;
    const Output& output = found->second;
    const Status status = output.blob->QueryInterface(id, out);
    if (Failed(status) || name == nullptr || output.name.empty()) return status;
    return Give(As<IDxcBlobWide>(TextBlob(output.name, kWide).get()), name);
  }

  uint32_t GetNumOutputs() override { return outputs_.size(); }

  OutputKind GetOutputByIndex(uint32_t index) override {
    return index < outputs_.size() ? std::next(outputs_.begin(), index)->first : OutputKind::kNone;
  }

  OutputKind PrimaryOutput() override { return primary_; }

 private:
  template <typename Interface>
  Status GetIfAny(OutputKind kind, Interface** out) {
    if (out == nullptr) return kBadArgument;
    *out = nullptr;
    if (!outputs_.contains(kind)) return kOk;
    return GetOutput(kind, Interface::kId, reinterpret_cast<void**>(out), nullptr);
  }

  const Status status_;
  const OutputKind primary_;
  const Outputs outputs_;
};

}  // namespace

Ref<IDxcResult> MakeResult(Status status, OutputKind primary, Outputs outputs) {
  return Make<Result>(status, primary, std::move(outputs));
}

Ref<IDxcResult> MakeRefusal(Status status, llvm::StringRef reason, CodePage code_page) {
  const Output error = {.blob = TextBlob(("weft: error: " + reason + "\n").str(), code_page)};
  return MakeResult(status, OutputKind::kNone, {{OutputKind::kErrors, error}});
}

}  // namespace weft::dxc
