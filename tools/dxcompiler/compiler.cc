// The compiler of both generations. It decides who gets a request: weft if it is about SPIR-V, and
// otherwise DXC's own library, through the very method that the client called.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/spirv/text.h"
#include "tools/dxcompiler/arguments.h"
#include "tools/dxcompiler/blobs.h"
#include "tools/dxcompiler/classes.h"
#include "tools/dxcompiler/real_dxc.h"
#include "tools/dxcompiler/request.h"
#include "tools/dxcompiler/result.h"
#include "tools/dxcompiler/text.h"
#include "tools/dxcompiler/versioned.h"

namespace weft::dxc {
namespace {

bool IsResult(const Guid& id) { return id == IDxcResult::kId || id == IDxcOperationResult::kId; }

llvm::StringRef BytesOf(const Buffer& buffer) {
  return {static_cast<const char*>(buffer.data), buffer.data == nullptr ? 0 : buffer.size};
}

Buffer BufferOf(IDxcBlob* blob) {
  return {blob->GetBufferPointer(), blob->GetBufferSize(), EncodingOf(blob).value_or(kAnyBytes)};
}

// Nothing if one of them is null or is not Unicode.
std::optional<std::vector<std::string>> WordsOf(llvm::ArrayRef<Wide> arguments) {
  std::vector<std::string> words;
  for (const Wide argument : arguments) {
    std::optional<std::string> word = Narrow(argument);
    if (!word) return std::nullopt;
    words.push_back(std::move(*word));
  }
  return SeparateValues(words);
}

class Compiler final : public Versioned<IDxcCompiler3, IDxcCompiler2> {
 public:
  explicit Compiler(IMalloc* allocator) : allocator_(allocator) {}

  // IDxcCompiler3.

  Status Compile(const Buffer* source, const Wide* arguments, uint32_t count,
                 IDxcIncludeHandler* includes, const Guid& id, void** out) override {
    if (source == nullptr || out == nullptr || (count != 0 && arguments == nullptr) ||
        !IsResult(id)) {
      return kBadArgument;
    }
    return Route<IDxcCompiler3>(*source, {arguments, count}, includes, out, [&](auto& real) {
      return real.Compile(source, arguments, count, includes, id, out);
    });
  }

  Status Disassemble(const Buffer* program, const Guid& id, void** out) override {
    if (program == nullptr || out == nullptr || !IsResult(id)) return kBadArgument;
    if (const llvm::StringRef bytes = BytesOf(*program); spirv::IsBinary(bytes)) {
      return Give(DisassembleSpirv(bytes), out);
    }
    auto real = FromRealDxc<IDxcCompiler3>(allocator_.get(), kCompilerClass);
    if (real) return (*real)->Disassemble(program, id, out);
    return Give(MakeRefusal(kFailed, "this is not SPIR-V, and weft does not disassemble DXIL; " +
                                         llvm::toString(real.takeError())),
                out);
  }

  // IDxcCompiler and IDxcCompiler2.

  Status Compile(IDxcBlob* source, Wide name, Wide entry, Wide profile, const Wide* arguments,
                 uint32_t count, const Define* defines, uint32_t define_count,
                 IDxcIncludeHandler* includes, IDxcOperationResult** out) override {
    return CompileWithDebug(source, name, entry, profile, arguments, count, defines, define_count,
                            includes, out, nullptr, nullptr);
  }

  // SPIR-V has its debug information inside, so weft gives no blob of it.
  Status CompileWithDebug(IDxcBlob* source, Wide name, Wide entry, Wide profile,
                          const Wide* arguments, uint32_t count, const Define* defines,
                          uint32_t define_count, IDxcIncludeHandler* includes,
                          IDxcOperationResult** out, wchar_t** debug_name,
                          IDxcBlob** debug_blob) override {
    Ref<IDxcCompilerArgs> all;
    if (profile == nullptr || !AreSound(source, arguments, count, defines, define_count, out) ||
        Failed(JoinArguments(name, entry, profile, arguments, count, defines, define_count,
                             all.Out()))) {
      return kBadArgument;
    }
    if (debug_name != nullptr) *debug_name = nullptr;
    if (debug_blob != nullptr) *debug_blob = nullptr;
    return Route<IDxcCompiler2>(BufferOf(source), Listed(all), includes, out, [&](auto& real) {
      return real.CompileWithDebug(source, name, entry, profile, arguments, count, defines,
                                   define_count, includes, out, debug_name, debug_blob);
    });
  }

  Status Preprocess(IDxcBlob* source, Wide name, const Wide* arguments, uint32_t count,
                    const Define* defines, uint32_t define_count, IDxcIncludeHandler* includes,
                    IDxcOperationResult** out) override {
    Ref<IDxcCompilerArgs> all;
    if (!AreSound(source, arguments, count, defines, define_count, out) ||
        Failed(JoinArguments(name, nullptr, nullptr, arguments, count, defines, define_count,
                             all.Out()))) {
      return kBadArgument;
    }
    constexpr Wide kFlags[] = {L"-P", L"-Fi", L"preprocessed.hlsl"};
    all->AddArguments(kFlags, std::size(kFlags));
    return Route<IDxcCompiler>(BufferOf(source), Listed(all), includes, out, [&](auto& real) {
      return real.Preprocess(source, name, arguments, count, defines, define_count, includes, out);
    });
  }

  Status Disassemble(IDxcBlob* program, IDxcBlobEncoding** out) override {
    if (program == nullptr || out == nullptr) return kBadArgument;
    *out = nullptr;
    const Buffer buffer = BufferOf(program);
    Ref<IDxcResult> result;
    Status status = Disassemble(&buffer, IDxcResult::kId, result.AnyOut());
    if (!Failed(status)) result->GetStatus(&status);
    if (Failed(status)) return status;
    return result->GetOutput(OutputKind::kDisassembly, IDxcBlobEncoding::kId,
                             reinterpret_cast<void**>(out), nullptr);
  }

  // An engine chooses DXIL's features by this too, so DXC's own library has the say.
  Status GetVersion(uint32_t* major, uint32_t* minor) override {
    const auto real =
        llvm::expectedToOptional(FromRealDxc<IDxcVersionInfo>(allocator_.get(), kCompilerClass));
    return real ? (*real)->GetVersion(major, minor) : Versioned::GetVersion(major, minor);
  }

 private:
  static bool AreSound(IDxcBlob* source, const Wide* arguments, uint32_t count,
                       const Define* defines, uint32_t define_count, IDxcOperationResult** out) {
    return source != nullptr && out != nullptr && (count == 0 || arguments != nullptr) &&
           (define_count == 0 || defines != nullptr);
  }

  static llvm::ArrayRef<Wide> Listed(const Ref<IDxcCompilerArgs>& all) {
    return {all->GetArguments(), all->GetCount()};
  }

  // `forward` makes the client's call on an `Interface` of DXC's.
  template <typename Interface, typename Out>
  Status Route(const Buffer& source, llvm::ArrayRef<Wide> arguments, IDxcIncludeHandler* includes,
               Out** out, auto forward) {
    *out = nullptr;
    std::optional<std::vector<std::string>> words = WordsOf(arguments);
    if (!words) return kBadArgument;
    if (!llvm::is_contained(*words, "-spirv")) {
      auto real = FromRealDxc<Interface>(allocator_.get(), kCompilerClass);
      if (real) return forward(*real->get());
      const std::string reason = llvm::toString(real.takeError());
      if (!llvm::is_contained(*words, "-P")) {
        return Give(MakeRefusal(kFailed, "without -spirv, this asks for DXIL; " + reason), out);
      }
      // Engines seldom say -spirv when they only preprocess. The target leaves __spirv__ undefined.
      words->push_back("--target=dxil-unknown-shadermodel6.0-library");
    }
    return Give(Answer({BytesOf(source), source.code_page, std::move(*words), includes}), out);
  }

  const Ref<IMalloc> allocator_;
};

}  // namespace

Ref<IDxcCompiler3> MakeCompiler(IMalloc* allocator) { return Make<Compiler>(allocator); }

}  // namespace weft::dxc
