// The main() of a pass's own driver, //passes/NAME:driver: `weft opt`, over whichever passes are
// linked in. It takes the word `opt` first or not, so that it can stand in for `weft` in a test.

#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "tools/weft/command.h"
#include "tools/weft/process.h"

namespace weft::commands {
const Command& Opt();
}

int main(int argc, char** argv) {
  std::vector<std::string> words = weft::SetUpProcess(argc, argv);
  const weft::Command& opt = weft::commands::Opt();
  if (!words.empty() && words.front() == opt.name) words.erase(words.begin());
  weft::Arguments arguments({.arguments = std::move(words)});
  if (!arguments.TakeSwitch("--help")) weft::ExitProcess(opt.run(arguments));
  llvm::outs() << opt.help;
  weft::ExitProcess(weft::ExitStatus::kDone);
}
