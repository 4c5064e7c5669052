// What `weft --help` and `weft --version` print.

#ifndef TOOLS_WEFT_HELP_H_
#define TOOLS_WEFT_HELP_H_

#include <string>

namespace weft {

// With `hidden`, also lists the flags of DXC's that weft ignores or refuses.
std::string HelpText(bool hidden);

std::string VersionText();

}  // namespace weft

#endif  // TOOLS_WEFT_HELP_H_
