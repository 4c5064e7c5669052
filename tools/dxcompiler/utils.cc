// IDxcUtils and the older IDxcLibrary, which are one object with two sets of names.

#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tools/dxcompiler/arguments.h"
#include "tools/dxcompiler/blobs.h"
#include "tools/dxcompiler/classes.h"
#include "tools/dxcompiler/real_dxc.h"
#include "tools/dxcompiler/stream.h"
#include "tools/dxcompiler/text.h"

namespace weft::dxc {
namespace {

llvm::StringRef Bytes(const void* data, size_t size) {
  return {static_cast<const char*>(data), data == nullptr ? 0 : size};
}

Status SystemError(std::error_code error) {
  constexpr int kFileNotFound = 2;  // Windows' numbers
  constexpr int kAccessDenied = 5;
  const int number = !kIsWindows                                     ? error.value()
                     : error == std::errc::no_such_file_or_directory ? kFileNotFound
                                                                     : kAccessDenied;
  return static_cast<Status>(kSystemError | number);
}

template <typename Interface>
Status Load(Wide wide_path, std::optional<CodePage> code_page, Interface** out) {
  if (wide_path == nullptr || out == nullptr) return kNullPointer;
  *out = nullptr;
  const std::optional<std::string> path = Narrow(wide_path);
  if (!path) return kBadEncoding;
  // A device or a pipe may never end.
  if (bool is_device = false; !llvm::sys::fs::is_other(*path, is_device) && is_device)
    return SystemError(std::make_error_code(std::errc::invalid_argument));
  // Volatile, so that it is read and not mapped: an editor may cut it short at any time.
  auto file = llvm::MemoryBuffer::getFile(*path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  if (!file) return SystemError(file.getError());
  const std::shared_ptr<const llvm::MemoryBuffer> buffer = std::move(*file);
  return Give(ViewBlob(buffer->getBuffer(), code_page, buffer), out);
}

// `String` is IDxcBlobUtf8 or IDxcBlobWide.
template <typename String, typename Interface>
Status Convert(IDxcBlob* blob, CodePage code_page, Interface** out) {
  if (blob == nullptr || out == nullptr) return kNullPointer;
  *out = nullptr;
  if (Ref<String> same = As<String>(blob)) return Give(std::move(same), out);
  const std::optional<std::string> text = TextOf(blob);
  if (!text) return kBadEncoding;
  return Give(As<String>(TextBlob(*text, code_page).get()), out);
}

class DiskIncludes final : public Object<IDxcIncludeHandler> {
 public:
  Status LoadSource(Wide path, IDxcBlob** out) override { return Load(path, std::nullopt, out); }
};

class Utils final : public Object<IDxcUtils, IDxcLibrary> {
 public:
  explicit Utils(IMalloc* allocator) : allocator_(allocator) {}

  // Of both interfaces.
  Status CreateBlobFromBlob(IDxcBlob* blob, uint32_t offset, uint32_t size,
                            IDxcBlob** out) override {
    if (out == nullptr) return kNullPointer;
    *out = nullptr;
    if (blob == nullptr) return kNullPointer;
    const llvm::StringRef bytes = BytesOf(blob);
    if (uint64_t{offset} + size > bytes.size()) return kBadArgument;
    const auto owner = std::make_shared<Ref<IDxcBlob>>(blob);
    if (offset == 0 && size == 0) return Give(ViewBlob(bytes, EncodingOf(blob), owner), out);
    return Give(ViewBlob(bytes.substr(offset, size), std::nullopt, owner), out);
  }

  // IDxcUtils.

  Status CreateBlobFromPinned(const void* data, uint32_t size, CodePage code_page,
                              IDxcBlobEncoding** out) override {
    return out == nullptr ? kBadArgument : Give(ViewBlob(Bytes(data, size), code_page), out);
  }

  Status MoveToBlob(void* data, IMalloc* allocator, uint32_t size, CodePage code_page,
                    IDxcBlobEncoding** out) override {
    if (out == nullptr) return kBadArgument;
    const Ref<IMalloc> maker(allocator != nullptr ? allocator : allocator_.get());
    const std::shared_ptr<void> owner(data, [maker](void* memory) {
      if (memory != nullptr) maker ? maker->Free(memory) : CoTaskMemFree(memory);
    });
    return Give(ViewBlob(Bytes(data, size), code_page, owner), out);
  }

  Status CreateBlob(const void* data, uint32_t size, CodePage code_page,
                    IDxcBlobEncoding** out) override {
    return out == nullptr ? kBadArgument : Give(CopyBlob(Bytes(data, size), code_page), out);
  }

  Status LoadFile(Wide path, const CodePage* code_page, IDxcBlobEncoding** out) override {
    return Load(path, code_page == nullptr ? std::nullopt : std::optional(*code_page), out);
  }

  Status CreateReadOnlyStreamFromBlob(IDxcBlob* blob, IStream** out) override {
    return blob == nullptr || out == nullptr ? kNullPointer : Give(MakeStream(blob), out);
  }

  Status CreateDefaultIncludeHandler(IDxcIncludeHandler** out) override {
    return out == nullptr ? kNullPointer : Give(Make<DiskIncludes>(), out);
  }

  Status GetBlobAsUtf8(IDxcBlob* blob, IDxcBlobUtf8** out) override {
    return Convert<IDxcBlobUtf8>(blob, kUtf8, out);
  }

  Status GetBlobAsWide(IDxcBlob* blob, IDxcBlobWide** out) override {
    return Convert<IDxcBlobWide>(blob, kWide, out);
  }

  Status BuildArguments(Wide name, Wide entry, Wide profile, const Wide* arguments, uint32_t count,
                        const Define* defines, uint32_t define_count,
                        IDxcCompilerArgs** out) override {
    return JoinArguments(name, entry, profile, arguments, count, defines, define_count, out);
  }

  Status GetDxilContainerPart(const Buffer* container, uint32_t part, void** data,
                              uint32_t* size) override {
    return Forward(&IDxcUtils::GetDxilContainerPart, container, part, data, size);
  }

  Status CreateReflection(const Buffer* container, const Guid& id, void** out) override {
    return Forward(&IDxcUtils::CreateReflection, container, id, out);
  }

  Status GetPDBContents(IDxcBlob* database, IDxcBlob** hash, IDxcBlob** container) override {
    return Forward(&IDxcUtils::GetPDBContents, database, hash, container);
  }

  // IDxcLibrary.

  Status SetMalloc(IMalloc*) override { return kNotImplemented; }  // as in DXC

  Status CreateBlobFromFile(Wide path, const CodePage* code_page, IDxcBlobEncoding** out) override {
    return LoadFile(path, code_page, out);
  }

  Status CreateBlobWithEncodingFromPinned(const void* data, uint32_t size, CodePage code_page,
                                          IDxcBlobEncoding** out) override {
    return CreateBlobFromPinned(data, size, code_page, out);
  }

  Status CreateBlobWithEncodingOnHeapCopy(const void* data, uint32_t size, CodePage code_page,
                                          IDxcBlobEncoding** out) override {
    return CreateBlob(data, size, code_page, out);
  }

  Status CreateBlobWithEncodingOnMalloc(void* data, IMalloc* allocator, uint32_t size,
                                        CodePage code_page, IDxcBlobEncoding** out) override {
    return MoveToBlob(data, allocator, size, code_page, out);
  }

  Status CreateIncludeHandler(IDxcIncludeHandler** out) override {
    return CreateDefaultIncludeHandler(out);
  }

  Status CreateStreamFromBlobReadOnly(IDxcBlob* blob, IStream** out) override {
    return CreateReadOnlyStreamFromBlob(blob, out);
  }

  Status GetBlobAsUtf8(IDxcBlob* blob, IDxcBlobEncoding** out) override {
    return Convert<IDxcBlobUtf8>(blob, kUtf8, out);
  }

  Status GetBlobAsWide(IDxcBlob* blob, IDxcBlobEncoding** out) override {
    return Convert<IDxcBlobWide>(blob, kWide, out);
  }

 private:
  template <typename Method, typename... Arguments>
  Status Forward(Method method, const Arguments&... arguments) {
    const auto real =
        llvm::expectedToOptional(FromRealDxc<IDxcUtils>(allocator_.get(), kUtilsClass));
    return real ? (real->get()->*method)(arguments...) : kNotImplemented;
  }

  const Ref<IMalloc> allocator_;
};

}  // namespace

Ref<IDxcUtils> MakeUtils(IMalloc* allocator) { return Make<Utils>(allocator); }

}  // namespace weft::dxc
