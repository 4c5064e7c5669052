// `weft sim`: interprets a shader, and reports what it does that is undefined.

#include "pipeline/execute/sim/sim.h"

#include <utility>
#include <vector>

#include "llvm/Support/raw_ostream.h"
#include "tools/weft/command.h"
#include "tools/weft/job_command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft sim [FLAGS] FILE

Interprets a shader with exact wave semantics, and reports undefined values, accesses out of bounds
and divergent barriers. FILE is SPIR-V, binary or assembly, or "-"; or HLSL or LLVM IR with the
flags of a compilation.

  --set NAME=VALUES      fill a buffer, image, constant or stage input: 1,2.5,0xFF,0*8,1..4
  --expect NAME=VALUES   check its first values afterwards; without any, the results are printed
  --tolerance=T          for floats, relative; 1e-5 by default
  --groups=X,Y,Z         how many workgroups
  --wave=N               lanes in a wave, 1 to 128; 32 by default, and 1 for a plain function
  --function=NAME        an entry point, or any function
  --expects=VALUES       what that function returns in each lane
  --trace                print the active lanes of each block
  --max-steps=N          stop after N instructions over all threads; 100000000 by default

Examples:
  weft sim -T cs_6_0 scan.hlsl --wave=4 --set In=1..8 --expect Out=0,1,3,6,0,5,11,18
  weft sim loops.spv --function=process --wave=2 --expects=10,12
)";

ExitStatus Run(Arguments& arguments) {
  sim::Settings settings;
  if (arguments.TakeSwitch("--trace")) settings.trace = &llvm::outs();
  if (llvm::Error error = TakeNumber(arguments, "--max-steps", settings.max_steps)) {
    return Fail(ExitStatus::kBadUsage, std::move(error));
  }
  return RunJobCommand("sim", arguments, [&](Job& job, Unit& unit) {
    llvm::Expected<std::vector<sim::Finding>> findings = sim::Run(job, settings);
    if (!findings) {
      unit.Error(Location{}, llvm::toString(findings.takeError()));
      return;
    }
    for (const sim::Finding& finding : *findings) {
      unit.Error(finding.location, finding.message);
      if (finding.origin.line != 0) unit.Note(finding.origin, "the value comes from here");
    }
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
