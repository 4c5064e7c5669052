// The binary interface of DXC's library, as far as weft serves or calls it. Engines keep
// using DXC's own header. The order of the methods is the interface: each is a slot in a table.

#ifndef TOOLS_DXCOMPILER_INTERFACES_H_
#define TOOLS_DXCOMPILER_INTERFACES_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "tools/dxcompiler/abi.h"

namespace weft::dxc {

// An HRESULT. The system's errors are kSystemError plus its own number.
enum Status : uint32_t {
  kOk = 0,
  kOkButShort = 1,
  // DXC's header for Linux numbers these two so, though they then do not count as failures.
  kBadStreamFunction = kIsWindows ? 0x80030001 : 1,
  kStreamIsReadOnly = kIsWindows ? 0x80030005 : 2,
  kNotImplemented = 0x80004001,
  kNoInterface = 0x80004002,
  kNullPointer = 0x80004003,
  kFailed = 0x80004005,
  kUnknownClass = 0x80040154,
  kSystemError = 0x80070000,
  kOutOfMemory = 0x8007000E,
  kBadArgument = 0x80070057,
  kBadEncoding = 0x80AA000C,
};

constexpr bool Failed(Status status) { return status >> 31 != 0; }

using Wide = const wchar_t*;

enum CodePage : uint32_t {
  kAnyBytes = 0,  // binary, or text that may start with a byte-order mark
  kUtf16 = 1200,
  kUtf16BigEndian = 1201,
  kUtf32 = 12000,
  kUtf32BigEndian = 12001,
  kUtf8 = 65001,
  kWide = kIsWindows ? kUtf16 : kUtf32,  // wchar_t's
};

enum class OutputKind : uint32_t {
  kNone = 0,
  kObject = 1,
  kErrors = 2,
  kDebugDatabase = 3,
  kDisassembly = 5,
  kHlsl = 6,
  kText = 7,
  kReflection = 8,
  kRemarks = 11,
};

struct Guid {
  // From the five groups of its usual spelling.
  constexpr Guid(uint32_t a, uint16_t b, uint16_t c, uint16_t d, uint64_t e)
      : first(a), second(b), third(c) {
    const uint64_t tail = uint64_t{d} << 48 | e;
    for (size_t i = 0; i < rest.size(); ++i) rest[i] = static_cast<uint8_t>(tail >> (56 - (8 * i)));
  }
  bool operator==(const Guid&) const = default;

  uint32_t first;
  uint16_t second;
  uint16_t third;
  std::array<uint8_t, 8> rest = {};
};

inline constexpr Guid kCompilerClass = {0x73e22d93, 0xe6ce, 0x47f3, 0xb5bf, 0xf0664f39c1b0};
inline constexpr Guid kArgumentsClass = {0x3e56ae82, 0x224d, 0x470f, 0xa1a1, 0xfe3016ee9f9d};
inline constexpr Guid kUtilsClass = {0x6245d6af, 0x66e0, 0x48fd, 0x80b4, 0x4d271796748c};
inline constexpr Guid kValidatorClass = {0x8ca3e215, 0xf728, 0x4cf3, 0x8cdd, 0x88af917587a1};

struct Buffer {
  const void* data;
  size_t size;
  CodePage code_page;
};

struct Define {
  Wide name;
  Wide value;  // may be null
};

// It has no virtual destructor, which would take slots.
struct IUnknown {
  static constexpr Guid kId = {0, 0, 0, 0xc000, 0x46};
  virtual Status QueryInterface(const Guid& id, void** out) = 0;
  virtual Count AddRef() = 0;
  virtual Count Release() = 0;
};

// An interface that adds methods to `Parent`.
template <typename Parent>
struct Extends : Parent {
  using Base = Parent;
};

struct INoMarshal : Extends<IUnknown> {
  static constexpr Guid kId = {0xecc8691b, 0xc1db, 0x4dc0, 0x855e, 0x65f6c551af49};
};

struct IMalloc : Extends<IUnknown> {
  static constexpr Guid kId = {2, 0, 0, 0xc000, 0x46};
  virtual void* Alloc(size_t size) = 0;
  virtual void* Realloc(void* memory, size_t size) = 0;
  virtual void Free(void* memory) = 0;
  // Three more follow, which weft never calls.
};

struct ISequentialStream : Extends<IUnknown> {
  static constexpr Guid kId = {0x0c733a30, 0x2a1c, 0x11ce, 0xade5, 0x00aa0044773d};
  virtual Status Read(void* bytes, Count size, Count* done) = 0;
  virtual Status Write(const void* bytes, Count size, Count* done) = 0;
};

struct IStream : Extends<ISequentialStream> {
  static constexpr Guid kId = {0xc, 0, 0, 0xc000, 0x46};
  enum Origin : uint32_t { kStart, kCurrent, kEnd };
  struct Facts {
    wchar_t* name;
    uint32_t type;
    uint64_t size;
    std::array<uint32_t, 14> times_modes_and_class;
  };
  virtual Status Seek(int64_t distance, Origin origin, uint64_t* position) = 0;
  virtual Status SetSize(uint64_t size) = 0;
  virtual Status CopyTo(IStream* other, uint64_t size, uint64_t* read, uint64_t* written) = 0;
  virtual Status Commit(uint32_t flags) = 0;
  virtual Status Revert() = 0;
  virtual Status LockRegion(uint64_t offset, uint64_t size, uint32_t kind) = 0;
  virtual Status UnlockRegion(uint64_t offset, uint64_t size, uint32_t kind) = 0;
  virtual Status Stat(Facts* facts, uint32_t flags) = 0;
  virtual Status Clone(IStream** out) = 0;
};

struct IDxcBlob : Extends<IUnknown> {
  static constexpr Guid kId = {0x8ba5fb08, 0x5195, 0x40e2, 0xac58, 0x0d989c3a0102};
  virtual const void* GetBufferPointer() = 0;
  virtual size_t GetBufferSize() = 0;
};

struct IDxcBlobEncoding : Extends<IDxcBlob> {
  static constexpr Guid kId = {0x7241d424, 0x2646, 0x4191, 0x97c0, 0x98e96e42fc68};
  virtual Status GetEncoding(Bool* is_known, CodePage* code_page) = 0;
};

// The buffer of these two is empty, or ends with a zero that the string's length leaves out.
struct IDxcBlobUtf8 : Extends<IDxcBlobEncoding> {
  static constexpr Guid kId = {0x3da636c9, 0xba71, 0x4024, 0xa301, 0x30cbf125305b};
  virtual const char* GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcBlobWide : Extends<IDxcBlobEncoding> {
  static constexpr Guid kId = {0xa3f84eab, 0x0faa, 0x497e, 0xa39c, 0xee6ed60b2d84};
  virtual Wide GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcIncludeHandler : Extends<IUnknown> {
  static constexpr Guid kId = {0x7f61fc7d, 0x950d, 0x467f, 0xb3e3, 0x3c02fb49187c};
  virtual Status LoadSource(Wide path, IDxcBlob** out) = 0;
};

struct IDxcCompilerArgs : Extends<IUnknown> {
  static constexpr Guid kId = {0x73effe2a, 0x70dc, 0x45f8, 0x9690, 0xeff64c02429d};
  virtual const Wide* GetArguments() = 0;
  virtual uint32_t GetCount() = 0;
  virtual Status AddArguments(const Wide* arguments, uint32_t count) = 0;
  virtual Status AddArgumentsUTF8(const char* const* arguments, uint32_t count) = 0;
  virtual Status AddDefines(const Define* defines, uint32_t count) = 0;
};

struct IDxcLibrary : Extends<IUnknown> {
  static constexpr Guid kId = {0xe5204dc7, 0xd18c, 0x4c3c, 0xbdfb, 0x851673980fe7};
  virtual Status SetMalloc(IMalloc* allocator) = 0;
  virtual Status CreateBlobFromBlob(IDxcBlob* blob, uint32_t offset, uint32_t size,
                                    IDxcBlob** out) = 0;
  virtual Status CreateBlobFromFile(Wide path, const CodePage* code_page,
                                    IDxcBlobEncoding** out) = 0;
  virtual Status CreateBlobWithEncodingFromPinned(const void* data, uint32_t size,
                                                  CodePage code_page, IDxcBlobEncoding** out) = 0;
  virtual Status CreateBlobWithEncodingOnHeapCopy(const void* data, uint32_t size,
                                                  CodePage code_page, IDxcBlobEncoding** out) = 0;
  virtual Status CreateBlobWithEncodingOnMalloc(void* data, IMalloc* allocator, uint32_t size,
                                                CodePage code_page, IDxcBlobEncoding** out) = 0;
  virtual Status CreateIncludeHandler(IDxcIncludeHandler** out) = 0;
  virtual Status CreateStreamFromBlobReadOnly(IDxcBlob* blob, IStream** out) = 0;
  virtual Status GetBlobAsUtf8(IDxcBlob* blob, IDxcBlobEncoding** out) = 0;
  virtual Status GetBlobAsWide(IDxcBlob* blob, IDxcBlobEncoding** out) = 0;
};

struct IDxcUtils : Extends<IUnknown> {
  static constexpr Guid kId = {0x4605c4cb, 0x2019, 0x492a, 0xada4, 0x65f20bb7d67f};
  virtual Status CreateBlobFromBlob(IDxcBlob* blob, uint32_t offset, uint32_t size,
                                    IDxcBlob** out) = 0;
  virtual Status CreateBlobFromPinned(const void* data, uint32_t size, CodePage code_page,
                                      IDxcBlobEncoding** out) = 0;
  virtual Status MoveToBlob(void* data, IMalloc* allocator, uint32_t size, CodePage code_page,
                            IDxcBlobEncoding** out) = 0;
  virtual Status CreateBlob(const void* data, uint32_t size, CodePage code_page,
                            IDxcBlobEncoding** out) = 0;
  virtual Status LoadFile(Wide path, const CodePage* code_page, IDxcBlobEncoding** out) = 0;
  virtual Status CreateReadOnlyStreamFromBlob(IDxcBlob* blob, IStream** out) = 0;
  virtual Status CreateDefaultIncludeHandler(IDxcIncludeHandler** out) = 0;
  virtual Status GetBlobAsUtf8(IDxcBlob* blob, IDxcBlobUtf8** out) = 0;
  virtual Status GetBlobAsWide(IDxcBlob* blob, IDxcBlobWide** out) = 0;
  virtual Status GetDxilContainerPart(const Buffer* container, uint32_t part, void** data,
                                      uint32_t* size) = 0;
  virtual Status CreateReflection(const Buffer* container, const Guid& id, void** out) = 0;
  virtual Status BuildArguments(Wide name, Wide entry, Wide profile, const Wide* arguments,
                                uint32_t count, const Define* defines, uint32_t define_count,
                                IDxcCompilerArgs** out) = 0;
  virtual Status GetPDBContents(IDxcBlob* database, IDxcBlob** hash, IDxcBlob** container) = 0;
};

struct IDxcOperationResult : Extends<IUnknown> {
  static constexpr Guid kId = {0xcedb484a, 0xd4e9, 0x445a, 0xb991, 0xca21ca157dc2};
  virtual Status GetStatus(Status* status) = 0;
  virtual Status GetResult(IDxcBlob** out) = 0;
  virtual Status GetErrorBuffer(IDxcBlobEncoding** out) = 0;
};

struct IDxcResult : Extends<IDxcOperationResult> {
  static constexpr Guid kId = {0x58346cda, 0xdde7, 0x4497, 0x9461, 0x6f87af5e0659};
  // On Linux DXC's BOOL is one byte. A whole word also serves the bindings that declare it as on
  // Windows.
  virtual uint32_t HasOutput(OutputKind kind) = 0;
  virtual Status GetOutput(OutputKind kind, const Guid& id, void** out, IDxcBlobWide** name) = 0;
  virtual uint32_t GetNumOutputs() = 0;
  virtual OutputKind GetOutputByIndex(uint32_t index) = 0;
  virtual OutputKind PrimaryOutput() = 0;
};

struct IDxcCompiler : Extends<IUnknown> {
  static constexpr Guid kId = {0x8c210bf3, 0x011f, 0x4422, 0x8d70, 0x6f9acb8db617};
  virtual Status Compile(IDxcBlob* source, Wide name, Wide entry, Wide profile,
                         const Wide* arguments, uint32_t count, const Define* defines,
                         uint32_t define_count, IDxcIncludeHandler* includes,
                         IDxcOperationResult** out) = 0;
  virtual Status Preprocess(IDxcBlob* source, Wide name, const Wide* arguments, uint32_t count,
                            const Define* defines, uint32_t define_count,
                            IDxcIncludeHandler* includes, IDxcOperationResult** out) = 0;
  virtual Status Disassemble(IDxcBlob* program, IDxcBlobEncoding** out) = 0;
};

struct IDxcCompiler2 : Extends<IDxcCompiler> {
  static constexpr Guid kId = {0xa005a9d9, 0xb8bb, 0x4594, 0xb5c9, 0x0e633bec4d37};
  virtual Status CompileWithDebug(IDxcBlob* source, Wide name, Wide entry, Wide profile,
                                  const Wide* arguments, uint32_t count, const Define* defines,
                                  uint32_t define_count, IDxcIncludeHandler* includes,
                                  IDxcOperationResult** out, wchar_t** debug_name,
                                  IDxcBlob** debug_blob) = 0;
};

struct IDxcCompiler3 : Extends<IUnknown> {
  static constexpr Guid kId = {0x228b4687, 0x5a6a, 0x4730, 0x900c, 0x9702b2203f54};
  virtual Status Compile(const Buffer* source, const Wide* arguments, uint32_t count,
                         IDxcIncludeHandler* includes, const Guid& id, void** out) = 0;
  virtual Status Disassemble(const Buffer* program, const Guid& id, void** out) = 0;
};

struct IDxcValidator : Extends<IUnknown> {
  static constexpr Guid kId = {0xa6e82bd2, 0x1fd7, 0x4826, 0x9811, 0x2857e797f49a};
  virtual Status Validate(IDxcBlob* container, uint32_t flags, IDxcOperationResult** out) = 0;
};

struct IDxcValidator2 : Extends<IDxcValidator> {
  static constexpr Guid kId = {0x458e1fd1, 0xb1b2, 0x4750, 0xa6e1, 0x9c10f03bed92};
  virtual Status ValidateWithDebug(IDxcBlob* container, uint32_t flags, const Buffer* bitcode,
                                   IDxcOperationResult** out) = 0;
};

struct IDxcVersionInfo : Extends<IUnknown> {
  static constexpr Guid kId = {0xb04f5b50, 0x2059, 0x4f12, 0xa8ff, 0xa1e0cde1cc7e};
  virtual Status GetVersion(uint32_t* major, uint32_t* minor) = 0;
  virtual Status GetFlags(uint32_t* flags) = 0;
};

// The caller gives the strings of these two to CoTaskMemFree().
struct IDxcVersionInfo2 : Extends<IDxcVersionInfo> {
  static constexpr Guid kId = {0xfb6904c4, 0x42f0, 0x4b62, 0x9c46, 0x983af7da7c83};
  virtual Status GetCommitInfo(uint32_t* count, char** hash) = 0;
};

struct IDxcVersionInfo3 : Extends<IUnknown> {
  static constexpr Guid kId = {0x5e13e843, 0x9d25, 0x473c, 0x9ad2, 0x03b2d0b44b1e};
  virtual Status GetCustomVersionString(char** text) = 0;
};

extern "C" {
[[gnu::visibility("default")]] Status DxcCreateInstance(const Guid& type, const Guid& id,
                                                        void** out);
[[gnu::visibility("default")]] Status DxcCreateInstance2(IMalloc* allocator, const Guid& type,
                                                         const Guid& id, void** out);
}

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_INTERFACES_H_
