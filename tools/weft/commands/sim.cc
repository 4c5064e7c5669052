// `weft sim`: interprets a shader, and reports what it does that is undefined.

#include "pipeline/execute/sim/sim.h"

#include <string>
#include <utility>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "pipeline/execute/debugger/watch.h"
#include "tools/weft/command.h"
#include "tools/weft/job_command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft sim [FLAGS] FILE

Interprets a shader with exact wave semantics, and reports undefined values, accesses out of bounds,
divergent barriers and data races. FILE is SPIR-V, binary or assembly, or "-"; a saved unit; or HLSL
or LLVM IR with the flags of a compilation.

  --set NAME=VALUES      fill a buffer, image, constant, input or parameter: 1,2.5,0xFF,0*8,1..4;
                         an image with FILE.png; a sampler with words such as linear,wrap
  --expect NAME=VALUES   check its first values, or FILE.png; without any, the results are printed
  --save NAME=FILE.png   write an image or a render target
  --tolerance=T          for floats, relative; 1e-5 by default
  --groups=X,Y,Z         how many workgroups
  --pixels=WxH           run a pixel shader over a rectangle
  --pixel=X,Y            run only this pixel of it, in its quad
  --wave=N               lanes in a wave, 1 to 128; 32 by default, and 1 for a plain function;
                         with several sizes, or all, report what depends on the size
  --function=NAME        an entry point, or any function
  --expects=VALUES       what that function returns in each lane
  --watch WHAT           show a variable in each lane whenever it is set: NAME; or whenever a line
                         has run: [FILE:]LINE for its variables, [FILE:]LINE=EXPRESSION,...
  --trace                print the active lanes and the line of each block
  --threads=A..B,C       watch, trace and print only these threads
  --no-races             do not look for data races
  --max-steps=N          stop after N instructions over all threads; 100000000 by default

Examples:
  weft sim -T cs_6_0 scan.hlsl --wave=4 --set In=1..8 --expect Out=0,1,3,6,0,5,11,18
  weft sim digits.hlsl --function=DigitSum --wave=2 --set n=23,456 --watch sum
  weft sim -T ps_6_0 tint.hlsl --pixels=64x64 --set Albedo=wood.png --save SV_Target=out.png
)";

ExitStatus Run(Arguments& arguments) {
  const bool traces = arguments.TakeSwitch("--trace");
  const std::vector<std::string> watches = arguments.TakeValues("--watch");
  llvm::Expected<sim::Settings> settings = TakeSimulatorFlags(arguments);
  if (!settings) return Fail(ExitStatus::kBadUsage, settings.takeError());
  llvm::Expected<JobFlags> flags = TakeJobFlags(arguments);
  if (!flags) return Fail(ExitStatus::kBadUsage, flags.takeError());
  flags->shows_variables = !watches.empty();
  return RunJobCommand("sim", arguments, *flags, [&](Job& job, Unit& unit, llvm::raw_ostream& out) {
    settings->printed = &out;
    settings->trace = traces ? &out : nullptr;
    AddFindings(watches.empty() ? sim::Run(job, *settings)
                                : debugger::RunAndWatch(job, *settings, watches, out),
                unit);
  });
}

}  // namespace

const Command& Sim() {
  static constexpr Command kCommand = {.name = "sim",
                                       .summary = "Interpret a shader, with exact wave semantics",
                                       .help = kHelp,
                                       .run = Run};
  return kCommand;
}

}  // namespace weft::commands
