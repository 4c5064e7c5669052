#include <cerrno>
#include <cstring>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "tools/dxcompiler/tests/client.h"

namespace weft::dxc {
namespace {

using namespace std::string_literals;
using ::testing::Contains;
using ::testing::ElementsAre;

class LikeDxcUtils : public testing::Test {
 protected:
  std::string AsUtf8(const Ref<IDxcBlobEncoding>& blob) {
    Ref<IDxcBlobUtf8> text;
    if (Failed(utils_->GetBlobAsUtf8(blob.get(), text.Out()))) return "(failed)";
    EXPECT_EQ(text->GetStringPointer()[text->GetStringLength()], 0);
    return {text->GetStringPointer(), text->GetStringLength()};
  }

  const Ref<IDxcUtils> utils_ = Create<IDxcUtils>(kUtilsClass);
  const Ref<IDxcLibrary> library_ = As<IDxcLibrary>(utils_.get());
};
using WeftUtils = LikeDxcUtils;

std::pair<bool, CodePage> Encoding(const Ref<IDxcBlobEncoding>& blob) {
  std::pair<bool, CodePage> encoding;
  EXPECT_EQ(blob->GetEncoding(&encoding.first, &encoding.second), kOk);
  return encoding;
}

std::vector<std::wstring> Listed(const Ref<IDxcCompilerArgs>& arguments) {
  return {arguments->GetArguments(), arguments->GetArguments() + arguments->GetCount()};
}

TEST_F(LikeDxcUtils, BothGenerationsAreOneObject) {
  EXPECT_EQ(References(utils_), 2u);
  EXPECT_EQ(As<IUnknown>(utils_.get()).get(), As<IUnknown>(library_.get()).get());
  EXPECT_EQ(As<IDxcUtils>(library_.get()).get(), utils_.get());
  EXPECT_TRUE(As<INoMarshal>(utils_.get()));
  void* out = nullptr;
  EXPECT_EQ(utils_->QueryInterface(IDxcBlob::kId, &out), kNoInterface);
  EXPECT_EQ(utils_->QueryInterface(IUnknown::kId, nullptr), kNullPointer);
  EXPECT_EQ(References(library_), 2u);
  EXPECT_EQ(library_->SetMalloc(nullptr), kNotImplemented);

  EXPECT_EQ(CreateInstance(kUtilsClass, IDxcBlob::kId, &out), kNoInterface);
  EXPECT_EQ(CreateInstance(IDxcBlob::kId, IUnknown::kId, &out), kUnknownClass);
  EXPECT_EQ(CreateInstance(kUtilsClass, IUnknown::kId, nullptr), kNullPointer);
}

TEST_F(LikeDxcUtils, ACopyOfTextLosesItsMarkAndGainsAZero) {
  const Ref<IDxcBlobEncoding> text = Copy("\xEF\xBB\xBFxy", kUtf8);
  EXPECT_EQ(References(text), 1u);
  EXPECT_EQ(Bytes(text), "xy\0"s);
  EXPECT_EQ(Encoding(text), std::pair(true, kUtf8));
  EXPECT_EQ(As<IDxcBlobUtf8>(text.get())->GetStringLength(), 2u);
  EXPECT_FALSE(As<IDxcBlobWide>(text.get()));
  EXPECT_STREQ(As<IDxcBlobWide>(Copy("x\0\0\0"s, kUtf32).get())->GetStringPointer(), L"x");

  Ref<IDxcBlobEncoding> binary;
  ASSERT_EQ(
      library_->CreateBlobWithEncodingOnHeapCopy("\xEF\xBB\xBFxy", 5, kAnyBytes, binary.Out()),
      kOk);
  EXPECT_EQ(Bytes(binary), "\xEF\xBB\xBFxy");
  EXPECT_FALSE(As<IDxcBlobUtf8>(binary.get()));
  EXPECT_EQ(utils_->CreateBlob("x", 1, kUtf8, nullptr), kBadArgument);
}

TEST_F(LikeDxcUtils, AnEmptyStringHasNoBuffer) {
  for (const std::string& bytes : {""s, "\0"s}) {
    const Ref<IDxcBlobUtf8> text = As<IDxcBlobUtf8>(Copy(bytes, kUtf8).get());
    EXPECT_EQ(text->GetBufferPointer(), nullptr);
    EXPECT_EQ(text->GetBufferSize(), 0u);
    EXPECT_STREQ(text->GetStringPointer(), "");
    EXPECT_EQ(text->GetStringLength(), 0u);
  }
}

TEST_F(LikeDxcUtils, APinnedBlobIsAStringOnlyWithItsZero) {
  constexpr char kText[] = "abc";
  Ref<IDxcBlobEncoding> blob;
  ASSERT_EQ(utils_->CreateBlobFromPinned(kText, 3, kUtf8, blob.Out()), kOk);
  EXPECT_EQ(blob->GetBufferPointer(), kText);
  EXPECT_FALSE(As<IDxcBlobUtf8>(blob.get()));
  EXPECT_EQ(AsUtf8(blob), "abc");
  ASSERT_EQ(library_->CreateBlobWithEncodingFromPinned(kText, 4, kUtf8, blob.Out()), kOk);
  EXPECT_EQ(As<IDxcBlobUtf8>(blob.get())->GetStringPointer(), kText);
}

TEST_F(LikeDxcUtils, AMovedBlobGoesBackToItsAllocator) {
  const Ref<Allocator> allocator = Make<Allocator>();
  for (const bool is_older : {false, true}) {
    void* const data = std::memcpy(allocator->Alloc(3), "abc", 3);
    Ref<IDxcBlobEncoding> blob;
    ASSERT_EQ(is_older ? library_->CreateBlobWithEncodingOnMalloc(data, allocator.get(), 3,
                                                                  kAnyBytes, blob.Out())
                       : utils_->MoveToBlob(data, allocator.get(), 3, kAnyBytes, blob.Out()),
              kOk);
    EXPECT_EQ(blob->GetBufferPointer(), data);
    allocator->freed.clear();
    blob = {};
    EXPECT_THAT(allocator->freed, Contains(data));
    EXPECT_EQ(References(allocator), 1u);
  }
}

TEST_F(LikeDxcUtils, APartKeepsItsBlobAlive) {
  const Ref<IDxcBlobEncoding> whole = Copy("abcdef");
  Ref<IDxcBlob> part;
  ASSERT_EQ(utils_->CreateBlobFromBlob(whole.get(), 2, 3, part.Out()), kOk);
  EXPECT_EQ(Bytes(part), "cde");
  EXPECT_EQ(References(whole), 2u);
  ASSERT_EQ(library_->CreateBlobFromBlob(whole.get(), 0, 0, part.Out()), kOk);
  EXPECT_EQ(Bytes(part), "abcdef");
  EXPECT_EQ(utils_->CreateBlobFromBlob(whole.get(), 4, 3, part.Out()), kBadArgument);
  EXPECT_TRUE(Failed(utils_->CreateBlobFromBlob(whole.get(), 4, 0xFFFFFFFE, part.Out())));
  EXPECT_EQ(utils_->CreateBlobFromBlob(nullptr, 0, 0, part.Out()), kNullPointer);
  EXPECT_EQ(References(whole), 1u);
}

TEST_F(LikeDxcUtils, ConvertsBetweenUtf8AndWide) {
  Ref<IDxcBlobWide> wide;
  ASSERT_EQ(utils_->GetBlobAsWide(Copy("xy", kUtf8).get(), wide.Out()), kOk);
  EXPECT_STREQ(wide->GetStringPointer(), L"xy");
  EXPECT_EQ(wide->GetStringLength(), 2u);
  Ref<IDxcBlobEncoding> blob;
  ASSERT_EQ(library_->GetBlobAsUtf8(wide.get(), blob.Out()), kOk);
  EXPECT_EQ(Bytes(blob), "xy\0"s);
  ASSERT_EQ(library_->GetBlobAsWide(wide.get(), blob.Out()), kOk);
  EXPECT_EQ(blob.get(), wide.get());
  EXPECT_EQ(AsUtf8(Copy("\xEF\xBB\xBFxy")), "xy");
  EXPECT_EQ(library_->GetBlobAsUtf8(nullptr, blob.Out()), kNullPointer);
}

TEST_F(WeftUtils, ReadsEveryEncodingOfUnicode) {
  constexpr char kExpected[] = "é\U0001F600";
  EXPECT_EQ(AsUtf8(Copy("\xE9\0\x3D\xD8\0\xDE"s, kUtf16)), kExpected);
  EXPECT_EQ(AsUtf8(Copy("\xFF\xFE\xE9\0\x3D\xD8\0\xDE"s)), kExpected);
  EXPECT_EQ(AsUtf8(Copy("\xFF\xFE\xE9\0\x3D\xD8\0\xDE"s, kUtf8)), kExpected);
  EXPECT_EQ(AsUtf8(Copy("\xFE\xFF\0\xE9\xD8\x3D\xDE\0"s)), kExpected);
  EXPECT_EQ(AsUtf8(Copy("\xFF\xFE\0\0\xE9\0\0\0\0\xF6\1\0"s)), kExpected);
  EXPECT_EQ(AsUtf8(Copy("\0\0\0\xE9\0\1\xF6\0"s, kUtf32BigEndian)), kExpected);
  EXPECT_EQ(AsUtf8(Copy("odd", kUtf16)), "(failed)");
  EXPECT_EQ(AsUtf8(Copy("\x3D\xD8", kUtf16)), "(failed)");
}

TEST_F(LikeDxcUtils, LoadsFiles) {
  const std::filesystem::path path = testing::TempDir() + "loaded.txt";
  std::ofstream(path) << "\xEF\xBB\xBFxy";
  Ref<IDxcBlobEncoding> blob;
  ASSERT_EQ(utils_->LoadFile(path.wstring().c_str(), nullptr, blob.Out()), kOk);
  EXPECT_EQ(Encoding(blob), std::pair(false, kAnyBytes));
  EXPECT_EQ(AsUtf8(blob), "xy");
  const CodePage code_page = kUtf8;
  std::ofstream(path) << "z";
  ASSERT_EQ(library_->CreateBlobFromFile(path.wstring().c_str(), &code_page, blob.Out()), kOk);
  EXPECT_EQ(Encoding(blob), std::pair(true, kUtf8));
  EXPECT_EQ(Bytes(blob), "z");
  EXPECT_EQ(utils_->LoadFile(L"absent", nullptr, blob.Out()), kSystemError | ENOENT);
  EXPECT_EQ(utils_->LoadFile(nullptr, nullptr, blob.Out()), kNullPointer);

  Ref<IDxcIncludeHandler> handlers[2];
  ASSERT_EQ(utils_->CreateDefaultIncludeHandler(handlers[0].Out()), kOk);
  ASSERT_EQ(library_->CreateIncludeHandler(handlers[1].Out()), kOk);
  for (const Ref<IDxcIncludeHandler>& handler : handlers) {
    Ref<IDxcBlob> included;
    ASSERT_EQ(handler->LoadSource(path.wstring().c_str(), included.Out()), kOk);
    EXPECT_EQ(Bytes(included), "z");
    EXPECT_EQ(handler->LoadSource(L"absent", included.Out()), kSystemError | ENOENT);
  }
}

TEST_F(LikeDxcUtils, AStreamReadsAndSeeks) {
  Ref<IStream> stream;
  ASSERT_EQ(library_->CreateStreamFromBlobReadOnly(Copy("x").get(), stream.Out()), kOk);
  ASSERT_EQ(utils_->CreateReadOnlyStreamFromBlob(Copy("abcde", kUtf8).get(), stream.Out()), kOk);
  char bytes[8] = {};
  Count done = 0;
  uint64_t position = 0;
  EXPECT_EQ(stream->Read(bytes, 2, &done), kOk);
  EXPECT_EQ(stream->Seek(1, IStream::kCurrent, &position), kOk);
  EXPECT_EQ(position, 3u);
  EXPECT_EQ(stream->Read(bytes + 2, 4, &done), kOkButShort);
  EXPECT_EQ(done, 2u);
  EXPECT_STREQ(bytes, "abde");
  EXPECT_EQ(stream->Seek(1, IStream::kEnd, nullptr), kFailed);
  EXPECT_EQ(stream->Seek(0, IStream::Origin{3}, nullptr), kBadStreamFunction);
  IStream::Facts facts = {};
  EXPECT_EQ(stream->Stat(&facts, 0), kOk);
  EXPECT_EQ(facts.size, 5u);
  EXPECT_EQ(stream->Write(bytes, 1, &done), kStreamIsReadOnly);
  EXPECT_EQ(stream->SetSize(1), kStreamIsReadOnly);
  for (const Status status :
       {stream->CopyTo(nullptr, 0, nullptr, nullptr), stream->Commit(0), stream->Revert(),
        stream->LockRegion(0, 0, 0), stream->UnlockRegion(0, 0, 0), stream->Clone(nullptr)}) {
    EXPECT_EQ(status, kNotImplemented);
  }
}

TEST_F(LikeDxcUtils, BuildsArguments) {
  const Wide given[] = {L"-E", L"other", L"-Zi", L"/Tvs_6_0"};
  const Define defines[] = {{L"A", nullptr}, {L"B", L""}, {L"C", L"1 2"}};
  Ref<IDxcCompilerArgs> all;
  ASSERT_EQ(utils_->BuildArguments(L"a.hlsl", L"f", L"ps_6_0", given, 4, defines, 3, all.Out()),
            kOk);
  EXPECT_THAT(Listed(all), ElementsAre(L"a.hlsl", L"-E", L"f", L"-T", L"ps_6_0", L"-Zi", L"-D",
                                       L"A", L"-D", L"B=", L"-D", L"C=1 2"));
  ASSERT_EQ(utils_->BuildArguments(nullptr, L"", nullptr, given, 2, nullptr, 0, all.Out()), kOk);
  EXPECT_THAT(Listed(all), ElementsAre(L"-E", L"other"));

  all = Create<IDxcCompilerArgs>(kArgumentsClass);
  const char* const narrow = "-O0";
  EXPECT_EQ(all->AddArgumentsUTF8(&narrow, 1), kOk);
  const Wide first = all->GetArguments()[0];
  EXPECT_EQ(all->AddArguments(given + 2, 1), kOk);
  EXPECT_EQ(all->AddDefines(defines, 1), kOk);
  EXPECT_THAT(Listed(all), ElementsAre(L"-O0", L"-Zi", L"-D", L"A"));
  EXPECT_EQ(all->GetArguments()[0], first);
}

TEST_F(WeftUtils, AFolderIsNotTakenForAFlag) {
  const Wide given[] = {L"-I", L"/Engine/Shaders"};
  Ref<IDxcCompilerArgs> all;
  ASSERT_EQ(utils_->BuildArguments(nullptr, L"f", nullptr, given, 2, nullptr, 0, all.Out()), kOk);
  EXPECT_THAT(Listed(all), ElementsAre(L"-E", L"f", L"-I", L"/Engine/Shaders"));
  EXPECT_EQ(all->AddArguments(nullptr, 1), kBadArgument);
}

}  // namespace
}  // namespace weft::dxc
