// The one place where bytes from a file become text.

#ifndef PIPELINE_SUPPORT_SOURCE_TEXT_H_
#define PIPELINE_SUPPORT_SOURCE_TEXT_H_

#include <string>
#include <string_view>

namespace weft {

// Gives UTF-8 with "\n" line ends and a final newline, from UTF-8 or UTF-16 with or without a
// byte-order mark. A trailing Ctrl-Z goes. Bytes of other encodings stay, so comments may hold
// them.
std::string DecodeSourceText(std::string bytes);

// Names the character that `text` starts with if it is not ASCII, as in "curly quote (U+201C)".
// Word processors and web pages put these into code, where they are hard to see.
std::string DescribeStrayCharacter(std::string_view text);

}  // namespace weft

#endif  // PIPELINE_SUPPORT_SOURCE_TEXT_H_
