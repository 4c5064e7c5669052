// Uses dxcompiler.dll as an engine built with MSVC does, and writes a module to standard output.
// Microsoft's SDK is not at hand, so this declares what it needs, with the SDK's types, and has no
// C library. A failed check ends the process with its line as the status.

using HRESULT = long;
using ULONG = unsigned long;
using BOOL = int;
using UINT32 = unsigned;
using SIZE_T = unsigned long long;
using LPCWSTR = const wchar_t*;
static_assert(sizeof(wchar_t) == 2 && sizeof(ULONG) == 4);

struct GUID {
  ULONG first;
  unsigned short second, third;
  unsigned char rest[8];
};

extern "C" {
[[noreturn]] void ExitProcess(UINT32 status);
void* LoadLibraryW(LPCWSTR name);
BOOL FreeLibrary(void* library);
void* GetProcAddress(void* library, const char* name);
void* GetStdHandle(ULONG which);
BOOL WriteFile(void* file, const void* data, ULONG size, ULONG* written, void* overlapped);
int lstrcmpW(LPCWSTR a, LPCWSTR b);
void* CoTaskMemAlloc(SIZE_T size);
void CoTaskMemFree(void* memory);
int _purecall() { ExitProcess(__LINE__); }
}

#define CHECK(condition) ((condition) ? void() : ExitProcess(__LINE__))

namespace {

constexpr GUID kCompilerClass = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID kUtilsClass = {
    0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
constexpr GUID kCompiler3 = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr GUID kUtils = {
    0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
constexpr GUID kResult = {
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
constexpr GUID kVersionInfo3 = {
    0x5e13e843, 0x9d25, 0x473c, {0x9a, 0xd2, 0x03, 0xb2, 0xd0, 0xb4, 0x4b, 0x1e}};
constexpr UINT32 kUtf8 = 65001;
constexpr UINT32 kUtf16 = 1200;
constexpr auto kFileNotFound = static_cast<HRESULT>(0x80070002);

}  // namespace

// Outside the unnamed namespace, where the compiler would know that nothing implements them.

struct IUnknown {
  virtual HRESULT QueryInterface(const GUID& id, void* out) = 0;
  virtual ULONG AddRef() = 0;
  virtual ULONG Release() = 0;
};

// IDxcBlob, IDxcBlobEncoding and IDxcBlobWide, of which each extends the one before.
struct IDxcBlob : IUnknown {
  virtual void* GetBufferPointer() = 0;
  virtual SIZE_T GetBufferSize() = 0;
  virtual HRESULT GetEncoding(BOOL* known, UINT32* code_page) = 0;
  virtual LPCWSTR GetStringPointer() = 0;
  virtual SIZE_T GetStringLength() = 0;
};

struct IDxcIncludeHandler : IUnknown {
  virtual HRESULT LoadSource(LPCWSTR path, IDxcBlob** out) = 0;
};

struct IDxcUtils : IUnknown {
  virtual HRESULT CreateBlobFromBlob() = 0;
  virtual HRESULT CreateBlobFromPinned(const void*, UINT32 size, UINT32 code_page, IDxcBlob**) = 0;
  virtual HRESULT MoveToBlob(void*, IUnknown* allocator, UINT32 size, UINT32 code_page,
                             IDxcBlob**) = 0;
  virtual HRESULT CreateBlob() = 0;
  virtual HRESULT LoadFile(LPCWSTR path, UINT32* code_page, IDxcBlob** out) = 0;
  virtual HRESULT CreateReadOnlyStreamFromBlob() = 0;
  virtual HRESULT CreateDefaultIncludeHandler() = 0;
  virtual HRESULT GetBlobAsUtf8() = 0;
  virtual HRESULT GetBlobAsWide(IDxcBlob* blob, IDxcBlob** out) = 0;
};

struct IDxcResult : IUnknown {
  virtual HRESULT GetStatus(HRESULT* status) = 0;
  virtual HRESULT GetResult(IDxcBlob** out) = 0;
  virtual HRESULT GetErrorBuffer(IDxcBlob** out) = 0;
};

struct DxcBuffer {
  const void* data;
  SIZE_T size;
  UINT32 code_page;
};

struct IDxcCompiler3 : IUnknown {
  virtual HRESULT Compile(const DxcBuffer* source, const LPCWSTR* arguments, UINT32 count,
                          IDxcIncludeHandler* includes, const GUID& id, void* out) = 0;
};

struct IDxcVersionInfo3 : IUnknown {
  virtual HRESULT GetCustomVersionString(char** text) = 0;
};

namespace {

// It knows its one file by DXC's spelling on Windows, and leaves the rest to the disk.
struct Includes : IDxcIncludeHandler {
  explicit Includes(IDxcUtils* utils) : utils(utils) {}

  HRESULT QueryInterface(const GUID&, void*) override { return static_cast<HRESULT>(0x80004002); }
  ULONG AddRef() override { return 1; }
  ULONG Release() override { return 1; }

  HRESULT LoadSource(LPCWSTR path, IDxcBlob** out) override {
    static constexpr wchar_t kText[] = L"#define ONES 2";
    if (lstrcmpW(path, L"C:\\engine\\影\\𝔴.hlsli") != 0) return utils->LoadFile(path, nullptr, out);
    return utils->CreateBlobFromPinned(kText, sizeof(kText), kUtf16, out);
  }

  IDxcUtils* utils;
};

template <SIZE_T kSize>
IDxcResult* Compile(IDxcCompiler3* compiler, IDxcUtils* utils, const wchar_t (&text)[kSize]) {
  static constexpr LPCWSTR kArguments[] = {L"é.hlsl", L"/T", L"cs_6_0",
                                           L"-spirv", L"-I", L"C:\\engine"};
  const DxcBuffer source = {text, sizeof(text), kUtf16};
  Includes includes(utils);
  IDxcResult* result = nullptr;
  CHECK(compiler->Compile(&source, kArguments, 6, &includes, kResult, &result) == 0);
  return result;
}

void CheckModule(IDxcCompiler3* compiler, IDxcUtils* utils) {
  IDxcResult* result = Compile(compiler, utils,
                               LR"(
      #include "on disk é.hlsli"
      #include "影/𝔴.hlsli"
      RWStructuredBuffer<uint> values;
      [numthreads(1, 1, 1)] void main() { values[0] = TENS + ONES; })");
  HRESULT status = -1;
  IDxcBlob* module = nullptr;
  CHECK(result->GetStatus(&status) == 0 && status == 0 && result->GetResult(&module) == 0);
  CHECK(result->Release() == 0);
  ULONG written = 0;
  CHECK(WriteFile(GetStdHandle(-11), module->GetBufferPointer(), module->GetBufferSize(), &written,
                  nullptr));
  CHECK(module->Release() == 0);
}

void CheckError(IDxcCompiler3* compiler, IDxcUtils* utils) {
  IDxcResult* result = Compile(compiler, utils, L"#error no");
  HRESULT status = 0;
  IDxcBlob* errors = nullptr;
  IDxcBlob* wide = nullptr;
  CHECK(result->GetStatus(&status) == 0 && status < 0 && result->GetErrorBuffer(&errors) == 0);
  CHECK(utils->GetBlobAsWide(errors, &wide) == 0 && wide->GetStringPointer()[0] == L'é');
  CHECK(wide->GetBufferSize() == 2 * (wide->GetStringLength() + 1));
  // All four bytes of a BOOL are written.
  BOOL known = -1;
  UINT32 code_page = 0;
  CHECK(wide->GetEncoding(&known, &code_page) == 0 && known == 1 && code_page == kUtf16);
  CHECK(utils->LoadFile(L"absent", nullptr, &wide) == kFileNotFound);
}

void CheckMemory(IDxcCompiler3* compiler, IDxcUtils* utils) {
  IDxcVersionInfo3* version = nullptr;
  char* text = nullptr;
  CHECK(compiler->QueryInterface(kVersionInfo3, &version) == 0);
  CHECK(version->GetCustomVersionString(&text) == 0 && text[0] == 'w');
  CoTaskMemFree(text);
  CHECK(version->Release() == 1);

  auto* bytes = static_cast<char*>(CoTaskMemAlloc(1));
  *bytes = 'x';
  IDxcBlob* blob = nullptr;
  CHECK(utils->MoveToBlob(bytes, nullptr, 1, kUtf8, &blob) == 0 && blob->Release() == 0);
}

}  // namespace

extern "C" void Start() {
  // The second round shows that the library can be unloaded.
  for (int round = 0; round < 2; ++round) {
    void* const library = LoadLibraryW(L"dxcompiler.dll");
    const auto create = reinterpret_cast<HRESULT (*)(const GUID&, const GUID&, void*)>(
        GetProcAddress(library, "DxcCreateInstance"));
    IDxcCompiler3* compiler = nullptr;
    IDxcUtils* utils = nullptr;
    CHECK(create != nullptr && create(kCompilerClass, kCompiler3, &compiler) == 0);
    CHECK(create(kUtilsClass, kUtils, &utils) == 0);
    if (round == 1) CheckModule(compiler, utils);
    CheckError(compiler, utils);
    CheckMemory(compiler, utils);
    CHECK(compiler->Release() == 0 && utils->Release() == 0 && FreeLibrary(library));
  }
  ExitProcess(0);
}
