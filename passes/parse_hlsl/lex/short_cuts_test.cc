// The short cuts past Clang's lexer, against Clang alone, on random text full of what is doubtful.

#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/lex/inactive_text.h"
#include "passes/parse_hlsl/lex/preprocessor_run.h"
#include "passes/parse_hlsl/lex/tokenizer.h"

namespace weft::hlsl {
namespace {

// clang-format off
const std::vector<std::string> kBitsOfTokens = {
    " ", " ", "\n", "\t", "\f", "\\\n", "a", "M", "e", "p", "x", "L", "_", "0", "1", "0x", "1.", "1e",
    ".", "+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "=", "!", "~", "?", ":", ";", "(", ")", "{",
    "//", "/*", "*/", "?" "?/", "\"s\"", "$", "if", "seven_8", " A ", " B ", " C ", " D ", " E ", " F ", "\t\t    \n  ", "\xC3\xA4",
};
const std::vector<std::string> kBitsOfLines = {
    "\n", "\n", "\n", " ", "a", "#", "\\", "\\\n", "/", "*", "//", "/*", "*/", "\"", "'", "\f",
    "\n#if 1", "\n#ifdef A", "\n#endif", "\n#endif", "\n# else", "\n#elif 1", "\n#define B", "#endif",
    "\n#elifdef A", "\n#elsif", "endif", "\n#include <", "R\"(", ")\"",
};
// clang-format on
constexpr char kMacros[] =
    "#define M 2\n#define A if\n#define B M\n#define C C\n#define D 1.xx\n#define E 1\\\n0\n"
    "#define F and\n";
constexpr char kRuns[] =
    "a e p x L _ if 0 1 0x 1. .1 1.0 1e 1e1 0x1p . + - * / % & | ^ < > = ! ~ : :: ++ -- += <= >= "
    "<< "
    "&& == ; ( ) { ";

std::string Jumble(std::mt19937& random, const std::vector<std::string>& bits) {
  std::string text;
  for (size_t count = random() % 14; count > 0; --count) text += bits[random() % bits.size()];
  return text;
}

struct Reading {
  std::vector<std::string> tokens;
  std::vector<std::string> messages;
};

// Where in a macro's definition, if the token is from one.
std::string SpelledAt(const PreprocessorRun& run, const Token& token) {
  const clang::SourceLocation location = Decode(token.position);
  if (location.isFileID()) return "";
  return std::to_string(run.source_manager().getSpellingLoc(location).getRawEncoding());
}

// With `alone`, Clang gives every token.
Reading Read(const std::string& source, bool alone) {
  Unit unit;
  unit.triple = llvm::Triple("spirv-unknown-vulkan1.1");
  unit.files = {{"a.hlsl", source}};
  PreprocessorRun run(unit, nullptr);
  run.takes_short_cuts = !alone;
  NameTable names;
  Reading reading;
  for (const Token& token : Tokenize(unit, run, names)) {
    const Location place = run.Locate(Decode(token.position));
    reading.tokens.push_back((llvm::Twine(place.line) + ":" + llvm::Twine(place.column) + "+" +
                              llvm::Twine(token.length) + " " + Spelling(token.kind) + " " +
                              (token.name != nullptr ? token.name->text : "") + " " +
                              SpelledAt(run, token))
                                 .str());
  }
  for (const Diagnostic& diagnostic : unit.diagnostics) {
    reading.messages.push_back(std::to_string(diagnostic.location.line) + diagnostic.message);
  }
  return reading;
}

void ExpectClangsReading(const std::string& source) {
  const Reading quick = Read(source, /*alone=*/false);
  const Reading clangs = Read(source, /*alone=*/true);
  EXPECT_EQ(quick.tokens, clangs.tokens) << source;
  EXPECT_EQ(quick.messages, clangs.messages) << source;
}

TEST(ShortCutsTest, PlainTextHasClangsTokensAndMessages) {
  std::mt19937 random(1);
  for (int turn = 0; turn < 10000 && !HasFailure(); ++turn) {
    ExpectClangsReading(kMacros + std::string("first ") + Jumble(random, kBitsOfTokens) +
                        std::string(random() % 20, ' '));
  }
}

TEST(ShortCutsTest, RunsThatWereMetAloneMeanWhatTheyDoAmongOthers) {
  std::mt19937 random(1);
  for (int turn = 0; turn < 10000 && !HasFailure(); ++turn) {
    const std::string text = Jumble(random, kBitsOfTokens);
    std::string source = kMacros + std::string("first ") + kRuns;
    // At every place in the 64 bytes, and again once its own runs are known.
    for (int i = 0; i < 2; ++i) source += "; " + std::string(random() % 64, ' ') + text + "\n";
    ExpectClangsReading(source + std::string(80, ' '));
  }
}

TEST(ShortCutsTest, AKnownWordMayBecomeAMacroOrPoison) {
  const std::string uses = "one two one two" + std::string(80, ' ') + "\n";
  ExpectClangsReading("first " + uses + "#define one 1 + 1\n#pragma GCC poison two\n; " + uses);
}

TEST(ShortCutsTest, InactiveTextEndsWhereClangEndsIt) {
  const std::vector<std::string> starts = {"#if 0\n", "#if 0\n#elif 0\n", "#if 1\n#else\n",
                                           "#if 0\n#elif 1\n#elif 1\n", "#ifndef A\n"};
  std::mt19937 random(1);
  for (int turn = 0; turn < 20000 && !HasFailure(); ++turn) {
    ExpectClangsReading(starts[random() % starts.size()] + Jumble(random, kBitsOfLines) +
                        "\none\n#endif\ntwo, and enough for a whole block\n");
  }
}

TEST(ShortCutsTest, InactiveTextMayHaveCommentsMacrosAndConditionals) {
  const std::string text = R"(
    //**** a banner
    /* #endif
     */
    float a; /* b */ float c;
    #if X
    #define TWO_LINES \
      #endif
    #else
    #endif
)";
  EXPECT_EQ(LengthOfInactiveText(text + "#else\n"), text.size());
}

}  // namespace
}  // namespace weft::hlsl
