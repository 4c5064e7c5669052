// --report: one HTML page that follows the source through every pass. This side gathers the data;
// report/ has the page that shows it.

#ifndef PIPELINE_DEBUG_REPORT_H_
#define PIPELINE_DEBUG_REPORT_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "pipeline/debug/lineage.h"
#include "pipeline/run/runner.h"

namespace weft {

class Report : public RunObserver {
 public:
  // Call before the run, to have the IR keep what the page shows.
  static void Prepare(Unit& unit);

  bool Before(const Unit& unit, const PassRun& run) override;
  bool After(const Unit& unit, const PassRun& run) override;

  std::string Html(const Unit& unit) const;

 private:
  void AddStage(const Unit& unit, llvm::StringRef title, double seconds, Outcome outcome);
  unsigned Intern(llvm::StringRef text);

  std::vector<std::string> stages_;  // as JSON
  // Most lines outlive many passes, so stages name them by number.
  llvm::StringMap<unsigned> numbers_;
  std::vector<llvm::StringRef> strings_;
  Lineage lineage_;
};

}  // namespace weft

#endif  // PIPELINE_DEBUG_REPORT_H_
