#include <cstdlib>
#include <fstream>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "tools/dxcompiler/tests/client.h"

namespace weft::dxc {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr char kMagic[] = "\x03\x02\x23\x07";
constexpr char kShader[] = R"(RWStructuredBuffer<uint> values;
[numthreads(1, 1, 1)] void main() { values[0] = VALUE; }
)";

std::vector<Wide> Flags(std::vector<Wide> more = {}) {
  more.insert(more.end(), {L"-spirv", L"-T", L"cs_6_0"});
  return more;
}

template <typename Interface = IDxcBlobUtf8>
Ref<Interface> OutputOf(const Ref<IDxcResult>& result, OutputKind kind) {
  Ref<Interface> blob;
  EXPECT_EQ(result->GetOutput(kind, Interface::kId, blob.AnyOut(), nullptr), kOk);
  return blob;
}

TEST(LikeDxcCompiler, GivesAModuleAndEmptyErrors) {
  const Ref<IDxcResult> result = Compile(Text(kShader), Flags({L"-DVALUE=1", L"-Fo", L"a.cso"}));
  ASSERT_EQ(StatusOf(result), kOk) << Errors(result);
  EXPECT_EQ(References(result), 1u);
  EXPECT_EQ(result->PrimaryOutput(), OutputKind::kObject);
  EXPECT_THAT(Primary(result), StartsWith(kMagic));
  EXPECT_STREQ(OutputOf(result, OutputKind::kErrors)->GetStringPointer(), "");
  EXPECT_EQ(result->GetNumOutputs(), 3u);
  EXPECT_EQ(result->GetOutputByIndex(1), OutputKind::kErrors);
  EXPECT_EQ(result->GetOutputByIndex(3), OutputKind::kNone);

  Ref<IDxcBlob> blob;
  Ref<IDxcBlobWide> name;
  ASSERT_EQ(result->GetOutput(OutputKind::kObject, IDxcBlob::kId, blob.AnyOut(), name.Out()), kOk);
  EXPECT_STREQ(name->GetStringPointer(), L"a.cso");
  EXPECT_FALSE(std::filesystem::exists("a.cso"));
  for (const OutputKind absent : {OutputKind::kDebugDatabase, OutputKind::kReflection}) {
    EXPECT_EQ(result->HasOutput(absent) & 0xFF, 0u);
    EXPECT_EQ(result->GetOutput(absent, IDxcBlob::kId, blob.AnyOut(), nullptr), kBadArgument);
  }
  EXPECT_EQ(result->GetOutput(OutputKind::kObject, IDxcBlobUtf8::kId, blob.AnyOut(), nullptr),
            kNoInterface);
  EXPECT_EQ(result->GetStatus(nullptr), kBadArgument);
}

TEST(LikeDxcCompiler, AnErrorIsAFailedResultWithAnEmptyModule) {
  const Ref<IDxcResult> result = Compile(Text(kShader), Flags());
  EXPECT_EQ(StatusOf(result), kFailed);
  EXPECT_THAT(Errors(result), StartsWith("hlsl.hlsl:2:49: error:"));
  EXPECT_EQ(Primary(result), "");
  EXPECT_THAT(Errors(Compile(Text(kShader), Flags({L"first.fx", L"sky.fx"}))),
              StartsWith("sky.fx:2:"));
  const Ref<IDxcResult> wide = Compile(Text(kShader), Flags({L"-encoding", L"wide"}));
  EXPECT_THAT(std::wstring(OutputOf<IDxcBlobWide>(wide, OutputKind::kErrors)->GetStringPointer()),
              HasSubstr(std::wstring(L"VALUE")));
}

TEST(LikeDxcCompiler, RefusesBadCalls) {
  for (const Wide flag : {L"-no-such-flag", L"-Fh"}) {
    const Ref<IDxcResult> result = Compile(Text(kShader), Flags({flag, L"x"}));
    EXPECT_EQ(StatusOf(result), kBadArgument);
    EXPECT_NE(Errors(result), "");
    EXPECT_EQ(Primary(result), "(none)");
  }
  const auto compiler = Create<IDxcCompiler3>(kCompilerClass);
  const Buffer source = Text(kShader);
  void* out = nullptr;
  EXPECT_EQ(compiler->Compile(nullptr, nullptr, 0, nullptr, IDxcResult::kId, &out), kBadArgument);
  EXPECT_EQ(compiler->Compile(&source, nullptr, 1, nullptr, IDxcResult::kId, &out), kBadArgument);
  EXPECT_EQ(compiler->Compile(&source, nullptr, 0, nullptr, IDxcBlob::kId, &out), kBadArgument);
  EXPECT_EQ(compiler->Compile(&source, nullptr, 0, nullptr, IDxcResult::kId, nullptr),
            kBadArgument);
  EXPECT_EQ(compiler->Disassemble(nullptr, IDxcResult::kId, &out), kBadArgument);

  const auto older = As<IDxcCompiler>(compiler.get());
  Ref<IDxcOperationResult> result;
  EXPECT_EQ(older->Compile(Copy("").get(), L"a", L"f", nullptr, nullptr, 0, nullptr, 0, nullptr,
                           result.Out()),
            kBadArgument);
  EXPECT_EQ(older->Preprocess(Copy("").get(), L"a", nullptr, 0, nullptr, 1, nullptr, result.Out()),
            kBadArgument);
  EXPECT_EQ(older->Disassemble(nullptr, nullptr), kBadArgument);
}

TEST(LikeDxcCompiler, TheSourceMayBeWideOrEndWithAZero) {
  const std::vector<Wide> flags = Flags({L"-D VALUE=1", L"-HV 2021", L"-WX"});
  const std::string expected = Primary(Compile(Text(kShader), flags));
  ASSERT_THAT(expected, StartsWith(kMagic));
  EXPECT_EQ(Primary(Compile({kShader, sizeof(kShader), kAnyBytes}, flags)), expected);
  const std::wstring wide(std::begin(kShader), std::end(kShader));
  EXPECT_EQ(Primary(Compile({wide.data(), wide.size() * sizeof(wchar_t), kUtf32}, flags)),
            expected);
}

TEST(LikeDxcCompiler, AHandlerSeesEachPathOnceAndInDxcsSpelling) {
  const Ref<Includes> includes = Make<Includes>();
  includes->files = {{L"./lib/sub/a.h", "#include \"..\\b.h\"\n"},
                     {L"./lib/sub/../b.h", "#include \"/shaders/c.h\"\n"},
                     {L"/shaders/c.h", "#define VALUE 1\n"}};
  const std::string source = absl::StrCat("#include \"sub//a.h\"\n#include <sub//a.h>\n", kShader);
  const std::vector<Wide> flags = Flags({L"shaders/main.hlsl", L"-I", L"lib"});
  const Ref<IDxcResult> result = Compile(Text(source), flags, includes.get());
  EXPECT_EQ(StatusOf(result), kOk) << Errors(result);
  EXPECT_THAT(includes->asked, ElementsAre(L"./shaders/sub/a.h", L"./lib/sub/a.h",
                                           L"./lib/sub/../b.h", L"/shaders/c.h"));
  EXPECT_EQ(References(includes), 1u);
}

TEST(LikeDxcCompiler, AHandlerIsAskedBesideEachIncluderFirst) {
  const Ref<Includes> includes = Make<Includes>();
  includes->files = {{L"./s/d/b.h", "#include \"e/c.h\"\n"},
                     {L"./s/d/e/c.h", "#include \"q.h\"\n"},
                     {L"./i/q.h", "#define VALUE 1\n"}};
  const std::string source = absl::StrCat("#include \"d/b.h\"\n", kShader);
  const Ref<IDxcResult> result =
      Compile(Text(source), Flags({L"s/m.hlsl", L"-I", L"C:/x", L"-I", L"i"}), includes.get());
  EXPECT_EQ(StatusOf(result), kOk) << Errors(result);
  EXPECT_THAT(includes->asked, ElementsAre(L"./s/d/b.h", L"./s/d/e/c.h", L"./s/d/e/q.h",
                                           L"./s/d/q.h", L"./s/q.h", L"./C:/x/q.h", L"./i/q.h"));
}

TEST(LikeDxcCompiler, ASourceMayIncludeItself) {
  const std::string source = absl::StrCat("#ifndef AGAIN\n#define AGAIN\n#include \"m.hlsl\"\n",
                                          kShader, "#else\n#define VALUE 1\n#endif\n");
  for (const Wide name : {L"m.hlsl", L"./m.hlsl", L"s/m.hlsl"}) {
    const Ref<Includes> includes = Make<Includes>();
    const Ref<IDxcResult> result = Compile(Text(source), Flags({name}), includes.get());
    EXPECT_EQ(StatusOf(result), kOk) << Errors(result);
    EXPECT_THAT(includes->asked, ElementsAre());
  }
}

TEST(LikeDxcCompiler, NamesAndEmptyValuesChangeNothing) {
  const std::string expected = Primary(Compile(Text(kShader), Flags({L"-DVALUE=1"})));
  ASSERT_THAT(expected, StartsWith(kMagic));
  const std::vector<Wide> cases[] = {
      {L"-D", L""},  {L"-E", L""},     {L"-Fo", L""}, {L"/Fo", L"x.cso"},
      {L"/Fox.cso"}, {L"-I", L"-Fox"}, {L"a.spv"},    {L"a.ll"},
  };
  for (std::vector<Wide> flags : cases) {
    flags.push_back(L"-DVALUE=1");
    const Ref<IDxcResult> result = Compile(Text(kShader), Flags(flags));
    EXPECT_EQ(Primary(result), expected) << Errors(result);
  }
  EXPECT_EQ(Primary(Compile({kShader, sizeof(kShader) - 1, kUtf16}, Flags({L"-DVALUE=1"}))),
            expected);
}

TEST(LikeDxcCompiler, OnlyPreprocessingNeedsNoProfile) {
  const Ref<IDxcResult> result = Compile(Text(kShader), {L"-spirv", L"-DVALUE=1"});
  EXPECT_EQ(StatusOf(result), kFailed);
  EXPECT_THAT(Errors(result), HasSubstr("error"));
  EXPECT_EQ(Primary(result), "");
  EXPECT_EQ(StatusOf(Compile(Text(kShader), {L"-spirv", L"-P"})), kOk);
}

TEST(LikeDxcCompiler, OnlyAHandlerReadsTheDisk) {
  const std::string header = testing::TempDir() + "value.h";
  std::ofstream(header) << "#define VALUE 1\n";
  const std::string source = absl::StrCat("#include \"", header, "\"\n", kShader);
  EXPECT_THAT(Errors(Compile(Text(source), Flags())), HasSubstr("not found"));
  Ref<IDxcIncludeHandler> disk;
  Create<IDxcUtils>(kUtilsClass)->CreateDefaultIncludeHandler(disk.Out());
  const std::string before = Primary(Compile(Text(source), Flags(), disk.get()));
  EXPECT_THAT(before, StartsWith(kMagic));
  std::ofstream(header) << "#define VALUE 2\n";
  EXPECT_THAT(Primary(Compile(Text(source), Flags(), disk.get())),
              AllOf(StartsWith(kMagic), Not(before)));
}

TEST(LikeDxcCompiler, PreprocessesAndListsDependencies) {
  const Ref<Includes> includes = Make<Includes>();
  includes->files = {{L"./a.h", "#ifdef __spirv__\nint x = VALUE;\n#endif\n"}};
  const Buffer source = Text("#include \"a.h\"\n");
  Ref<IDxcResult> result = Compile(source, Flags({L"m.hlsl", L"-DVALUE=7", L"-P"}), includes.get());
  EXPECT_EQ(result->PrimaryOutput(), OutputKind::kHlsl);
  EXPECT_THAT(OutputOf(result, OutputKind::kHlsl)->GetStringPointer(), HasSubstr("int x = 7;"));
  result = Compile(source, Flags({L"m.hlsl", L"-M", L"-Fo", L"m.spv"}), includes.get());
  EXPECT_EQ(result->PrimaryOutput(), OutputKind::kText);
  EXPECT_THAT(Primary(result), AllOf(StartsWith("m.spv:"), HasSubstr("a.h")));
  result = Compile(source, Flags({L"m.hlsl", L"-P", L"-H"}), includes.get());
  EXPECT_THAT(OutputOf(result, OutputKind::kRemarks)->GetStringPointer(), HasSubstr("a.h"));

  // Without -spirv, and without a DXC behind.
  Ref<IDxcOperationResult> older;
  const Define define = {L"VALUE", L"8"};
  ASSERT_EQ(Create<IDxcCompiler>(kCompilerClass)
                ->Preprocess(Copy("#include \"a.h\"\nint y = VALUE;").get(), nullptr, nullptr, 0,
                             &define, 1, includes.get(), older.Out()),
            kOk);
  EXPECT_THAT(Primary(older), AllOf(HasSubstr("int y = 8;"), Not(HasSubstr("int x"))));
}

TEST(LikeDxcCompiler, TheOlderInterfacesGiveTheSameModule) {
  const std::string expected = Primary(Compile(Text(kShader), Flags({L"-DVALUE=5"})));
  const auto compiler = Create<IDxcCompiler2>(kCompilerClass);
  const Ref<IDxcBlobEncoding> source = Copy(kShader, kUtf8);
  const Wide flags[] = {L"-spirv", L"-Tps_6_0"};
  const Define define = {L"VALUE", L"5"};
  Ref<IDxcOperationResult> result;
  ASSERT_EQ(compiler->Compile(source.get(), L"a.hlsl", L"main", L"cs_6_0", flags, 2, &define, 1,
                              nullptr, result.Out()),
            kOk);
  EXPECT_EQ(Primary(result), expected);
  EXPECT_EQ(Errors(result), "");
  EXPECT_TRUE(As<IDxcResult>(result.get()));

  wchar_t unset = 0;
  wchar_t* debug_name = &unset;
  Ref<IDxcBlob> debug_blob;
  ASSERT_EQ(compiler->CompileWithDebug(source.get(), nullptr, nullptr, L"cs_6_0", flags, 1, &define,
                                       1, nullptr, result.Out(), &debug_name, debug_blob.Out()),
            kOk);
  EXPECT_EQ(Primary(result), expected);
  EXPECT_EQ(debug_name, nullptr);
  EXPECT_FALSE(debug_blob);
  EXPECT_EQ(References(source), 1u);
}

TEST(LikeDxcCompiler, TheCompilerAndTheValidatorTellAVersion) {
  for (const Guid& type : {kCompilerClass, kValidatorClass}) {
    const auto info = Create<IDxcVersionInfo>(type);
    uint32_t major = 0;
    uint32_t minor = 0;
    EXPECT_EQ(info->GetVersion(&major, &minor), kOk);
    EXPECT_EQ(major, 1u);
    EXPECT_GE(minor, 10u);
    EXPECT_EQ(info->GetVersion(nullptr, &minor), kBadArgument);
    EXPECT_EQ(info->GetFlags(&minor), kOk);
    EXPECT_EQ(info->GetFlags(nullptr), kBadArgument);
  }
}

TEST(WeftCompiler, TheVersionStringsAreWefts) {
  char* text = nullptr;
  ASSERT_EQ(Create<IDxcVersionInfo3>(kCompilerClass)->GetCustomVersionString(&text), kOk);
  EXPECT_THAT(text, StartsWith("weft "));
  std::free(text);
  uint32_t count = 1;
  ASSERT_EQ(Create<IDxcVersionInfo2>(kCompilerClass)->GetCommitInfo(&count, &text), kOk);
  EXPECT_THAT(text, testing::MatchesRegex("[0-9a-f]{8}"));
  std::free(text);
}

TEST(WeftCompiler, GivesReflectionOnRequest) {
  const Ref<IDxcResult> result = Compile(Text(kShader), Flags({L"-DVALUE=1", L"-Fre", L"a.json"}));
  EXPECT_THAT(Primary(result), StartsWith(kMagic));
  EXPECT_EQ(result->HasOutput(OutputKind::kReflection), 1u);
  EXPECT_THAT(OutputOf(result, OutputKind::kReflection)->GetStringPointer(),
              HasSubstr("\"values\""));
}

TEST(WeftCompiler, TakesWeftsOwnFlags) {
  const Ref<IDxcResult> result =
      Compile(Text(kShader), Flags({L"-DVALUE=1", L"--stop-after=parse-hlsl", L"--time-passes"}));
  EXPECT_THAT(OutputOf(result, OutputKind::kText)->GetStringPointer(), HasSubstr("define "));
  EXPECT_THAT(OutputOf(result, OutputKind::kRemarks)->GetStringPointer(), HasSubstr("parse-hlsl"));
  EXPECT_EQ(StatusOf(Compile(Text(kShader), Flags({L"-encoding", L"ebcdic"}))), kBadArgument);
  EXPECT_EQ(StatusOf(Compile({"o\0d", 3, kUtf16}, Flags())), kBadEncoding);
}

TEST(WeftCompiler, DisassemblesSpirv) {
  const std::string module = Primary(Compile(Text(kShader), Flags({L"-DVALUE=4242"})));
  const auto compiler = Create<IDxcCompiler3>(kCompilerClass);
  Buffer buffer = {module.data(), module.size(), kAnyBytes};
  Ref<IDxcResult> result;
  ASSERT_EQ(compiler->Disassemble(&buffer, IDxcResult::kId, result.AnyOut()), kOk);
  EXPECT_THAT(OutputOf(result, OutputKind::kDisassembly)->GetStringPointer(),
              HasSubstr("OpConstant %uint 4242"));
  Ref<IDxcBlobEncoding> text;
  ASSERT_EQ(As<IDxcCompiler>(compiler.get())->Disassemble(Copy(module).get(), text.Out()), kOk);
  EXPECT_EQ(Bytes(text), Primary(result));

  --buffer.size;
  ASSERT_EQ(compiler->Disassemble(&buffer, IDxcResult::kId, result.AnyOut()), kOk);
  EXPECT_EQ(StatusOf(result), kFailed);
}

TEST(WeftCompiler, EightThreadsShareOneCompilerAndOneHeader) {
  constexpr int kThreads = 8;
  const auto compiler = Create<IDxcCompiler3>(kCompilerClass);
  const auto compile = [&](int n) {
    const Ref<Includes> includes = Make<Includes>();
    includes->files = {
        {L"./a.h", "uint Twice(uint x) { return 2 * x; }\nuint Idle() { return 1; }"}};
    const std::string source =
        absl::StrCat("#include \"a.h\"\n#define VALUE Twice(", n, ")\n", kShader);
    const Buffer buffer = Text(source);
    Ref<IDxcResult> result;
    compiler->Compile(&buffer, Flags().data(), 3, includes.get(), IDxcResult::kId, result.AnyOut());
    return Primary(result);
  };
  std::latch start(kThreads);
  std::vector<std::string> modules(kThreads);
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int n = 0; n < kThreads; ++n) {
      threads.emplace_back([&, n] {
        start.arrive_and_wait();
        for (int round = 0; round < 3; ++round) modules[n] = compile(n);
      });
    }
  }
  for (int n = 0; n < kThreads; ++n) EXPECT_THAT(modules[n], AllOf(StartsWith(kMagic), compile(n)));
  EXPECT_NE(modules[0], modules[1]);
  EXPECT_EQ(References(compiler), 1u);
}

}  // namespace
}  // namespace weft::dxc
