#include "pipeline/spirv/text.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "llvm/ADT/Twine.h"
#include "llvm/ADT/bit.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/tools.h"

namespace weft::spirv {
namespace {

constexpr size_t kVersionWord = 1, kGeneratorWord = 2, kBoundWord = 3;

std::string Header(llvm::ArrayRef<uint32_t> words) {
  const uint32_t version = words[kVersionWord];
  return ("; SPIR-V\n; Version: " + llvm::Twine(version >> 16) + "." +
          llvm::Twine(version >> 8 & 0xFF) + "\n; Bound: " + llvm::Twine(words[kBoundWord]) + "\n")
      .str();
}

// One line of numbers for each instruction.
std::string RawWords(llvm::ArrayRef<uint32_t> words) {
  std::string text;
  while (!words.empty()) {
    const size_t size = std::clamp<size_t>(words[0] >> spv::WordCountShift, 1, words.size());
    for (const uint32_t word : words.take_front(size)) text += "!" + std::to_string(word) + " ";
    text.back() = '\n';
    words = words.drop_front(size);
  }
  return text;
}

// What follows a label in the comments before the first instruction.
llvm::StringRef HeaderField(llvm::StringRef text, llvm::StringRef label) {
  while (text = text.ltrim(), text.starts_with(";")) {
    auto [line, rest] = text.split('\n');
    if (line.consume_front(label)) return line.trim();
    text = rest;
  }
  return {};
}

void ApplyHeader(llvm::StringRef text, std::vector<uint32_t>& words) {
  const auto [major_text, minor_text] = HeaderField(text, "; Version:").split('.');
  uint8_t major = 0, minor = 0;
  if (!major_text.getAsInteger(10, major) && !minor_text.getAsInteger(10, minor)) {
    words[kVersionWord] = Version(major, minor);
  }
  uint32_t bound = 0;
  if (!HeaderField(text, "; Bound:").getAsInteger(10, bound)) {
    words[kBoundWord] = std::max(words[kBoundWord], bound);
  }
  words[kGeneratorWord] = 0;
}

// Not so where an operand is outside the bound, for one.
bool AssemblesTo(llvm::StringRef assembly, llvm::ArrayRef<uint32_t> words) {
  const auto again = llvm::expectedToOptional(Assemble(assembly));
  return again && (*again)[kBoundWord] == words[kBoundWord] &&
         llvm::ArrayRef(*again).drop_front(kHeaderWords) == words.drop_front(kHeaderWords);
}

}  // namespace

std::string Disassemble(llvm::ArrayRef<uint32_t> words, IdStyle style) {
  if (words.size() < kHeaderWords) return RawWords(words);
  uint32_t options = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER |
                     SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES;
  if (style == IdStyle::kNames) options |= SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;

  const ToolsContext context(spvContextCreate(SPV_ENV_UNIVERSAL_1_6));
  Owned<spv_text, spvTextDestroy> text;
  ToolsDiagnostic diagnostic;
  if (spvBinaryToText(context.handle, words.data(), words.size(), options, &text.handle,
                      &diagnostic.handle) == SPV_SUCCESS) {
    std::string assembly = Header(words).append(text.handle->str, text.handle->length);
    if (style == IdStyle::kNames || AssemblesTo(assembly, words)) return assembly;
  }
  const llvm::StringRef why =
      diagnostic.handle ? diagnostic.handle->error : "they would not give the same words again";
  return Header(words) + "; Not readable as instructions: " + why.split('\n').first.str() + "\n" +
         RawWords(words.drop_front(kHeaderWords));
}

llvm::Expected<std::vector<uint32_t>> Assemble(llvm::StringRef text) {
  const ToolsContext context(spvContextCreate(SPV_ENV_UNIVERSAL_1_6));
  Owned<spv_binary, spvBinaryDestroy> binary;
  ToolsDiagnostic diagnostic;
  const std::string terminated = text.str();
  if (spvTextToBinaryWithOptions(context.handle, terminated.c_str(), terminated.size(),
                                 SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary.handle,
                                 &diagnostic.handle) != SPV_SUCCESS) {
    if (!diagnostic.handle) return llvm::createStringError("1:1: not SPIR-V assembly");
    const spv_position_t at = diagnostic.handle->position;
    return llvm::createStringError(llvm::Twine(at.line + 1) + ":" + llvm::Twine(at.column + 1) +
                                   ": " + diagnostic.handle->error);
  }
  std::vector<uint32_t> words(binary.handle->code, binary.handle->code + binary.handle->wordCount);
  ApplyHeader(text, words);
  return words;
}

bool IsBinary(llvm::StringRef bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

llvm::Expected<std::vector<uint32_t>> ReadWords(llvm::StringRef bytes) {
  if (!IsBinary(bytes)) return Assemble(bytes);
  if (bytes.size() % 4 != 0) {
    return llvm::createStringError("malformed SPIR-V: its size is not a multiple of four bytes");
  }
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) {
    for (uint32_t& word : words) word = llvm::byteswap(word);
  }
  return words;
}

}  // namespace weft::spirv
