// A client that loads the library which $LIBRARY names, as an engine would.
//
// The tests of the suites called LikeDxc... hold for DXC's own library too. Running them on it is
// what checks interfaces.h.

#ifndef TOOLS_DXCOMPILER_TESTS_CLIENT_H_
#define TOOLS_DXCOMPILER_TESTS_CLIENT_H_

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "tools/dxcompiler/interfaces.h"
#include "tools/dxcompiler/object.h"

namespace weft::dxc {

inline void* Load(const std::filesystem::path& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW);
  EXPECT_NE(library, nullptr) << dlerror();
  return library;
}

inline void* Library() {
  static void* const kLibrary = Load(std::getenv("LIBRARY"));
  return kLibrary;
}

inline Status CreateInstance(const Guid& type, const Guid& id, void** out,
                             void* library = Library()) {
  void* const create = dlsym(library, "DxcCreateInstance");
  return reinterpret_cast<decltype(&DxcCreateInstance)>(create)(type, id, out);
}

template <typename Interface>
Ref<Interface> Create(const Guid& type, void* library = Library()) {
  Ref<Interface> object;
  EXPECT_EQ(CreateInstance(type, Interface::kId, object.AnyOut(), library), kOk);
  return object;
}

template <typename T>
Count References(const Ref<T>& object) {
  object->AddRef();
  return object->Release();
}

template <typename T>
std::string Bytes(const Ref<T>& blob) {
  const size_t size = blob->GetBufferSize();
  return size == 0 ? "" : std::string(static_cast<const char*>(blob->GetBufferPointer()), size);
}

inline Ref<IDxcBlobEncoding> Copy(std::string_view bytes, CodePage code_page = kAnyBytes) {
  Ref<IDxcBlobEncoding> blob;
  Create<IDxcUtils>(kUtilsClass)->CreateBlob(bytes.data(), bytes.size(), code_page, blob.Out());
  return blob;
}

template <typename T>
Status StatusOf(const Ref<T>& result) {
  Status status = kOkButShort;
  EXPECT_EQ(result->GetStatus(&status), kOk);
  return status;
}

template <typename T>
std::string Primary(const Ref<T>& result) {
  Ref<IDxcBlob> blob;
  EXPECT_EQ(result->GetResult(blob.Out()), kOk);
  return blob ? Bytes(blob) : "(none)";
}

template <typename T>
std::string Errors(const Ref<T>& result) {
  Ref<IDxcBlobEncoding> blob;
  EXPECT_EQ(result->GetErrorBuffer(blob.Out()), kOk);
  return Bytes(blob);
}

inline Ref<IDxcResult> Compile(const Buffer& source, const std::vector<Wide>& arguments,
                               IDxcIncludeHandler* includes = nullptr, void* library = Library()) {
  Ref<IDxcResult> result;
  EXPECT_EQ(Create<IDxcCompiler3>(kCompilerClass, library)
                ->Compile(&source, arguments.data(), arguments.size(), includes, IDxcResult::kId,
                          result.AnyOut()),
            kOk);
  return result;
}

inline Buffer Text(std::string_view text) { return {text.data(), text.size(), kUtf8}; }

// Has files in memory, and records what it is asked for.
struct Includes final : Object<IDxcIncludeHandler> {
  Status LoadSource(Wide path, IDxcBlob** out) override {
    EXPECT_EQ(std::this_thread::get_id(), thread);
    asked.emplace_back(path);
    const auto file = files.find(path);
    return file == files.end() ? kFailed : Give(Copy(file->second), out);
  }

  std::map<std::wstring, std::string> files;
  std::vector<std::wstring> asked;
  const std::thread::id thread = std::this_thread::get_id();
};

struct Allocator final : Object<IMalloc> {
  void* Alloc(size_t size) override { return std::malloc(size); }
  void* Realloc(void* memory, size_t size) override { return std::realloc(memory, size); }
  void Free(void* memory) override {
    freed.push_back(memory);
    std::free(memory);
  }

  std::vector<void*> freed;
};

}  // namespace weft::dxc

#endif  // TOOLS_DXCOMPILER_TESTS_CLIENT_H_
