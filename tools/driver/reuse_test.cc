// Edits an engine's headers, macros and include paths at random, and compares a warm session and a
// warm cache with a plain compile.

#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "tools/driver/session.h"

namespace weft::driver {
namespace {

// Each defines `uint f@(uint x)`. @ is its number, ^ that of one before it, ~ a digit, and ` one of
// the macros that the command line may define.
// clang-format off
constexpr const char* kSnippets[] = {
    // What the preprocessor reads.
    "#ifdef `\nuint f@(uint x) { return x + ~; }\n#else\nuint f@(uint x) { return f^(x); }\n#endif",
    "#if ` > 1\n#define K@ ~\n#elif defined(B)\n#define K@ 7\n#else\n#define K@ 8\n#endif\n"
    "uint f@(uint x) { return K@ * x; }",
    "#ifndef `\n#define ` ~\n#endif\nuint f@(uint x) { return ` + x; }",
    "#undef `\nuint f@(uint x) { return x - ~; }",
    "#define ` ~\nuint f@(uint x) { return x | `; }",
    "#if JOIN(`,)\nuint f@(uint x) { return ~; }\n#else\nuint JOIN(f, @)(uint x) { return x; }\n#endif",
    "uint f@(uint x) { [branch] if (x > ~) printf(TEXT(`)); return x; }",
    "#define SUM@(first, ...) (first + Add(0, ##__VA_ARGS__))\n"
    "uint f@(uint x) { return SUM@(x, ~) + SUM@(f^(x)); }",
    "uint f@(uint x) { return x + __LINE__ + __COUNTER__; }",
    "#pragma push_macro(\"`\")\n#undef `\n#define ` ~\nuint f@(uint x) { return `; }\n"
    "#pragma pop_macro(\"`\")",
    "#line ~00 \"elsewhere.h\"\nuint f@(uint x) { return NARROW(uint2(x, ~)); }",
    "#pragma pack_matrix(row_major)\ncbuffer C@ { uint2x3 m@; };\nuint f@(uint x) { return m@[1][x]; }",
    "#if __has_include(\"extra.h\")\n#include \"extra.h\"\n#endif\nuint f@(uint x) { return ~; }",
    "uint f@(uint x) { /* a /* b */ return x; } // ~",
    "#define PAIR@(a, b) (a + b)\nuint f@(uint x) { return PAIR@(x,\n#define IN@ ~\nIN@); }",
    // Messages.
    "#define HERE@(v) NARROW(JOIN(uint, 3)(v, v, ~))\nuint f@(uint x) { return HERE@(f^(x)); }",
    "#pragma dxc diagnostic ignored \"-Wconversion\"\nuint f@(uint x) { return uint2(x, ~); }",
    "#if ` == 2\n#warning two\n#endif\nuint f@(uint x) { return x; }",
    "uint f@(uint x) { if (x == ~); return x; }",
    "uint f@(uint x) { return x; }\n#if ` == 3 && ~ == 1\nvoid Never@() { f@(1, 2); Add@(); }\n#endif",
    // What one declaration does to another.
    "static uint g@ = ~;\nvoid Set@() { g@ = 1; }\nuint f@(uint x) { return g@ + x; }",
    "static const uint k@ = ~ + 1;\ntypedef uint A@[k@];\nuint f@(uint x) { return sizeof(A@) + x; }",
    "static uint e@ = Count();\nuint f@(uint x) { static uint calls = ~; return calls++ + count; }",
    "RWBuffer<uint> b@;\nuint u@;\nvoid Fill@() { b@[0] = 1; }\nuint f@(uint x) { return u@ + ~; }",
    "struct S@ { uint a; uint Get() { return Later() + a; } uint Later() { return f^(~); }\n"
    "  void Put() { a = 1; count = ~; } uint operator[](uint i) { return Later() + i; } };\n"
    "uint f@(uint x) { const S@ s = {x}; return s.Get() + s[1]; }",
    "struct T@ { static uint n; uint M(); };\nuint T@::n = ~;\nuint T@::M() { return n; }\n"
    "uint f@(uint x) { T@ t; return t.M(); }",
    "struct F@;\nuint Use@(F@ f);\nstruct F@ { uint v; };\nuint Use@(F@ f) { return f.v + ~; }\n"
    "uint f@(uint x) { return Use@((F@)x); }",
    "uint f@(uint x = ~);\nuint h@() { return f@(); }\nuint f@(uint x) { return x * 2; }",
    "uint Pick(uint x, uint1x1 m[@]) { return 0; }\nuint f@(uint x) { return Pick(x) + ~; }",
    "float Never@(float x) { return Twice(x); }\nuint f@(uint x) { return Twice(x) + Box<uint, ~>::n; }",
    "struct R@ { uint r; uint Cold() { return Twice(r); } uint Wide() { return Cut(uint2(r, ~)); } };\n"
    "float Idle@() { return Tally(1.0f) + Cut(~.0f); }\nuint f@(uint x) { return ((R@)x).Cold(); }",
    "uint Late@(int x) { return Twice(x) + Lose(x); }\n#ifndef INT\n#define INT\n"
    "template <> int Twice(int x) { return ~; }\n#endif\nuint f@(uint x) { return Twice((int)x); }",
    "namespace M@ { template <typename T> T Twice(T x) { return x * ~; }\n"
    "  float2 Near() { return Twice(float2(1, 2)); } }\nuint f@(uint x) { return tally + Twice(x); }",
    "struct E@ { uint e[~ + 1]; uint Get() { return Twice(e[0]); } };\nRWStructuredBuffer<E@> one@;\n"
    "StructuredBuffer<E@> many@[2];\nuint f@(uint x) {\n#if `\nx += many@[1][x].Get();\n#endif\nreturn x; }",
    "struct G@ { uint4 g; };\nConstantBuffer<G@> sized@[sizeof(G@) / 8];\ntypedef G@ H@;\n"
    "namespace P@ { struct H@ { uint h; }; StructuredBuffer<H@> in@; }\nuint f@(uint x) { return ~; }",
    "struct W@ { uint w; };\ntemplate <> struct Box<W@, 1> { static const uint n = ~; };\n"
    "uint f@(uint x) { return Box<W@, 1>::n; }",
    "namespace N@ { enum E { kOne@ = ~ }; uint In@(uint x) { return x + kOne@; } }\n"
    "using namespace N@;\nuint f@(uint x) { return In@(x); }",
    "#if __HLSL_VERSION > 2029\nconstexpr uint c@(uint n) { return n + ~; }\nstatic_assert(c@(1));\n"
    "struct O@ { uint o; };\nuint operator+(uint a, O@ b) { return a * b.o; }\n"
    "template <typename... Ts> uint All@(Ts... v) { return (v + ...); }\n"
    "uint f@(uint x) { return All@(x, (O@)c@(2)); }\n#else\nuint f@(uint x) { return x; }\n#endif",
    "Texture2D t@\n#if __HLSL_VERSION < 2029\n<int a = 1; int b = 2;>\n#endif\n;\nuint f@(uint x) { return t@[uint2(x, ~)].x; }",
    "groupshared uint s@[4];\nexport uint Out@() { return ~; }\nuint f@(uint x) { return s@[x]; }",
    "void Far@() { vk::RawBufferStore(0ull, 1u); }\nuint f@(uint x) { return vk::RawBufferLoad(1); }",
    "uint f@(uint x) { uint scale = ~; return Pick(scale) + x; }",
};

constexpr char kCommon[] = R"(#pragma once
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define TEXT_NOW(a) #a
#define TEXT(a) TEXT_NOW(a)
#define NARROW(v) Add(v)
static uint count = 0;
uint Count() { return ++count; }
uint Add(uint a, uint b = 0) { return a + b; }
uint Pick(float x) { return 1; }
template <typename T> T Twice(T x) { return x + x; }
static uint tally = 1;
template <typename T> T Tally(T x) { return ++tally; }
template <typename T> uint Cut(T x) { return x; }
template <typename T> uint Lose(T x) { return Pick(x); }
template <typename T, int N> struct Box { static const uint n = N; };
uint f0(uint x) { return x; }
)";

// What a shader may have before its includes.
constexpr const char* kPreambles[] = {
    "", "", "#define A 2", "#define UNREAD 1", "static const uint mine = 3;",
    "uint Pick(uint x) { return 2; }", "static uint scale = 2;", "#define x y",
    "#define B 5\n#pragma push_macro(\"B\")", "namespace Twice {}", "@@@@@@@@@@",
    "#pragma GCC diagnostic warning \"-Wundef\"", "#define min16uint uint\n#define uint min16uint",
};
constexpr const char* kFlags[] = {
    "-T cs_6_0", "-T cs_6_0", "-T cs_6_0 -O0", "-T cs_6_0 -Zi", "-T cs_6_0 -Wall",
    "-T lib_6_3", "-T lib_6_x", "-T cs_6_0 -E f", "-T cs_6_0 -Zpr", "-T cs_6_0 -HV 202y",
    "-T cs_6_5", "-T cs_6_5", "-T ms_6_5", "-T cs_6_0 -fspv-flatten-resource-arrays",
    "-T cs_6_0 -fspv-preserve-bindings",
};
// clang-format on

class Engine {
 public:
  explicit Engine(unsigned seed) : random_(seed) {
    for (size_t header = 0; header < kHeaders; ++header) {
      for (size_t i = 0; i < kLength; ++i) Rewrite(header, i);
    }
  }

  // Changes at most one file, and makes up a shader.
  void Edit() {
    const size_t header = Below(kHeaders);
    switch (Below(12)) {
      case 0:
        Rewrite(header, Below(kLength));
        break;
      case 1:
        if (files_.erase(PathOf("first", header)) == 0) {
          files_[PathOf("first", header)] = absl::StrCat("\n", files_[PathOf("second", header)]);
        }
        break;
      case 2:
        if (files_.erase("first/extra.h") == 0) files_["first/extra.h"] = "#undef C\n#define C 1";
        break;
      default:
        break;
    }
    source_ = absl::StrCat(OneOf(kPreambles), "\n#include \"common.h\"\n");
    std::string sum = "0";
    for (int count = 0; count < 2; ++count) {
      const size_t used = Below(kHeaders);
      absl::StrAppend(&source_, "#include \"h", used, ".h\"\n");
      absl::StrAppend(&sum, " + f", NumberOf(used, Below(kLength)), "(Result[1])");
    }
    absl::StrAppend(&source_, "RWStructuredBuffer<uint> Result;\n",
                    "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { Result[0] = ", sum,
                    "; }\n");
  }

  CommandLine AnyCommand() {
    std::string text = absl::StrCat(OneOf(kFlags), " main.hlsl ",
                                    Below(4) != 0 ? "-I first -I second" : "-I second -I first");
    if (Below(2) != 0) absl::StrAppend(&text, " -D", AnyMacro(), "=", Below(4));
    if (Below(2) != 0) absl::StrAppend(&text, " -DUNREAD=1");
    const std::vector<std::string> words = absl::StrSplit(text, ' ');
    return llvm::cantFail(ParseCommandLine(words));
  }

  Host host() const {
    return {.source = source_,
            .read_file = [this](llvm::StringRef path) -> std::optional<std::string> {
              const auto found = files_.find(path.str());
              return found != files_.end() ? std::optional(found->second) : std::nullopt;
            }};
  }

 private:
  static constexpr size_t kHeaders = 3;
  static constexpr size_t kLength = 7;

  size_t Below(size_t count) { return random_() % count; }
  template <size_t kCount>
  const char* OneOf(const char* const (&choices)[kCount]) {
    return choices[Below(kCount)];
  }
  std::string AnyMacro() { return std::string(1, "ABC"[Below(3)]); }
  static size_t NumberOf(size_t header, size_t index) { return 1 + header * kLength + index; }
  static std::string PathOf(const char* folder, size_t header) {
    return absl::StrCat(folder, "/h", header, ".h");
  }

  void Rewrite(size_t header, size_t index) {
    const std::string macro = AnyMacro();
    const size_t digit = Below(10);
    snippets_[header][index] = absl::StrReplaceAll(
        OneOf(kSnippets), {{"@", absl::StrCat(NumberOf(header, index))},
                           {"^", absl::StrCat(index > 0 ? NumberOf(header, index - 1) : 0)},
                           {"~", absl::StrCat(digit)},
                           {"`", macro}});
    std::string text = absl::StrCat("#ifndef H", header, "\n#define H", header, "\n");
    for (size_t i = 0; i < kLength; ++i) {
      // A short stretch would not be kept.
      absl::StrAppend(&text, ";//", std::string(800, '-'), "\n", snippets_[header][i], "\n");
      if (i == 2 && header > 0) {
        absl::StrAppend(&text, "#if B != 1\n;\n#include \"h", header - 1, ".h\"\n#endif\n");
      }
    }
    files_[PathOf("second", header)] = text + "#endif\n";
  }

  std::mt19937 random_;
  std::string snippets_[kHeaders][kLength];
  std::map<std::string, std::string> files_ = {{"second/common.h", kCommon}};
  std::string source_;
};

void ExpectSame(const Compilation& got, const Compilation& plain) {
  EXPECT_EQ(got.status, plain.status);
  EXPECT_EQ(got.messages, plain.messages);
  EXPECT_EQ(got.dependencies, plain.dependencies);
  EXPECT_TRUE(got.binary == plain.binary);
}

class ReuseTest : public testing::TestWithParam<unsigned> {};

TEST_P(ReuseTest, WarmSessionsAndCachesAgreeWithAPlainCompile) {
  llvm::SmallString<128> folder;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory(testing::TempDir() + "cache", folder));
  CacheFolder cache(folder.str().str(), /*max_bytes=*/1 << 20, /*build=*/{1, 2});
  Session session;
  Engine engine(GetParam());
  constexpr int kSteps = 80;
  int compiled = 0;
  for (int step = 0; step < kSteps && !HasFailure(); ++step) {
    engine.Edit();
    const CommandLine command = engine.AnyCommand();
    SCOPED_TRACE(absl::StrCat("step ", step, ":\n", *engine.host().source));
    const Compilation plain = Compile(command, engine.host());
    compiled += plain.status == ExitStatus::kDone ? 1 : 0;
    // The second has all that the first has learnt.
    ExpectSame(session.CompileAfresh(command, engine.host()), plain);
    ExpectSame(session.CompileAfresh(command, engine.host()), plain);
    ExpectSame(Session(&cache).CompileAfresh(command, engine.host()), plain);
  }
  EXPECT_GT(compiled, kSteps / 5);
  EXPECT_EQ(cache.TakeWarning(), "");
}

struct Pair {
  std::string flags;
  std::string header;
  std::string first;
  std::string second;
};

TEST(PairsTest, OneShaderDoesNotMisleadTheNext) {
  const std::string include = "#include \"h.h\"\n";
  const std::string filler = "\n//" + std::string(800, '-') + "\n";
  const std::string main = "RWBuffer<uint> o;\n[numthreads(1, 1, 1)] void main() { ";
  const Pair pairs[] = {
      {"-T cs_6_0", "static int a;\n#define TWICE(x) x *= 2" + filler + "static int b;\n",
       include + "TWICE(" + std::string(300, '(') + std::string(301, ')'),
       include + main + "TWICE(o[0]); }"},
      {"-T cs_6_0", "static int a; static int @b;" + filler + "static int c;",
       "@@@@@@@@@@\n" + include, include + main + "}"},
      {"-T cs_6_0", "static int a;\n#define X 2" + filler + "static int b;",
       "#define X 1\n#pragma push_macro(\"X\")\n" + include + main + "}",
       "#define X 1\n" + include + main + "}"},
      {"-T cs_6_0",
       "uint First() { return vk::RawBufferLoad<uint>(0); }\n"
       "namespace vk { uint RawBufferLoad(int x) { return 7; } }",
       include + main + "}", include + main + "o[1] = vk::RawBufferLoad((uint64_t)o[0]); }"},
      {"-T cs_6_0", "float Noise();\n#ifdef BOTH\nnamespace Noise { void f(); }\n#endif",
       include + main + "}", "#define BOTH\n" + include + main + "}"},
      {"-T lib_6_x", "static int f(int x);\nint g(int x) { return f(x); }",
       include + "static int f(int x) { return x; }",
       include + "static int f(int x) { return f(x); }"},
      {"-T lib_6_x", "template <typename T> T f(T x) { return x; }\nint g(int x) { return f(x); }",
       include, include + "template <> int f(int x) { return f(x); }"},
      {"-T cs_6_0",
       "template <typename T> T f(T x) { return x; }\nint g(struct S s, int a = f(1));\n"
       "typedef struct S {\n#ifdef FOG\nint fog;\n#endif\n} Alias;\nint h(S s) { return s.fog; }",
       "#define FOG\n" + include + main + "}", include + main + "}"},
      {"-T hs_6_0", "struct P { float e[2] : SV_TessFactor; };\nP Patch() { return (P)1; }",
       include,
       include + "[domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")]\n"
                 "[outputcontrolpoints(2)] [patchconstantfunc(\"Pat\" \"ch\")]\n"
                 "float4 main() : A { return 0; }"},
  };
  for (const Pair& pair : pairs) {
    SCOPED_TRACE(pair.second);
    const std::vector<std::string> words = absl::StrSplit(pair.flags + " main.hlsl", ' ');
    const CommandLine command = llvm::cantFail(ParseCommandLine(words));
    const auto read = [&](llvm::StringRef) { return std::optional(pair.header); };
    Session session;
    session.CompileAfresh(command, {.source = pair.first, .read_file = read});
    ExpectSame(session.CompileAfresh(command, {.source = pair.second, .read_file = read}),
               Compile(command, {.source = pair.second, .read_file = read}));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ReuseTest, testing::Range(1U, 13U));

}  // namespace
}  // namespace weft::driver
