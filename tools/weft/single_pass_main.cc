// The main() of a pass's own driver, //passes/NAME:driver: `weft opt`, over whichever passes are
// linked in.

#include <string>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "tools/weft/command.h"
#include "tools/weft/process.h"

namespace weft::commands {
const Command& Opt();
}

int main(int argc, char** argv) {
  weft::SetUpProcess();
  const weft::Command& opt = weft::commands::Opt();
  weft::Arguments arguments(std::vector<std::string>(argv + 1, argv + argc));
  if (!arguments.TakeSwitch("--help")) weft::ExitProcess(opt.run(arguments));
  llvm::outs() << opt.help;
  weft::ExitProcess(weft::ExitStatus::kDone);
}
