// Follows a unit's lines from pass to pass: where in the source each is from, and what became of
// it.
//
// Within the IR, LLVM's value handles tell exactly what stayed and what replaced what. Copies, and
// the instructions of SPIR-V, are found by their place in the source.

#ifndef PIPELINE_DEBUG_LINEAGE_H_
#define PIPELINE_DEBUG_LINEAGE_H_

#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ValueHandle.h"
#include "pipeline/debug/align.h"
#include "pipeline/debug/listing.h"

namespace weft {

// A place in the source, as reached through one chain of inlined calls.
struct Site {
  Location location;
  std::string function;
  int caller = -1;  // an earlier site
};

// Old lines that became these new ones, with no telling which became which.
struct Succession {
  std::vector<int> before;
  std::vector<int> after;
};

// A listing, and how it came of the one before. Lines and sites are indices; -1 is none.
struct Generation {
  Form form = Form::kSource;
  Listing listing;
  // For each line.
  std::vector<int> sites;
  std::vector<std::string> variables;  // one for each value that it defines, between spaces
  std::vector<int> same;               // the old line, if it reads the same
  // For each old line.
  std::vector<int> heirs;
  std::vector<std::pair<int, std::string>> constants;  // of those that became one
  std::vector<Succession> successions;
};

class Lineage {
 public:
  // The result lasts until the next call.
  const Generation& Add(const Unit& unit);

  const std::vector<Site>& sites() const { return sites_; }

 private:
  // What is kept of a line of IR while the next pass runs.
  struct Watched {
    llvm::WeakVH value;
    llvm::WeakTrackingVH replacement;
    unsigned opcode = 0;
    bool is_selected = false;  // whether it is to have an instruction in SPIR-V
  };

  int Intern(Site site);
  int SiteOf(const llvm::DILocation* location, llvm::DenseMap<const llvm::DILocation*, int>& known);
  void Describe(const Unit& unit, Generation& now);
  void FollowText(Generation& now, const Keys& identities = {}) const;
  void FollowValues(Generation& now) const;
  void FollowCopies(Generation& now);
  void FollowSelection(Generation& now) const;
  void Inherit(Generation& now, int before, int after) const;
  void Watch();

  Generation last_;
  std::vector<Watched> watched_;
  std::vector<Site> sites_;
  std::map<std::tuple<unsigned, unsigned, int, std::string, std::string>, int> site_numbers_;
};

}  // namespace weft

#endif  // PIPELINE_DEBUG_LINEAGE_H_
