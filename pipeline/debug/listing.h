// A unit for reading: its lines with their places in the source, and its control-flow graphs.

#ifndef PIPELINE_DEBUG_LISTING_H_
#define PIPELINE_DEBUG_LISTING_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "pipeline/core/unit.h"

namespace weft {

struct ListedLine {
  std::string text;
  Location location;
  llvm::Value* value = nullptr;  // the IR's function, block or instruction, until the unit changes
};

// Blocks refer to each other by index; -1 is none.
struct ListedBlock {
  std::string name;
  size_t first_line = 0;
  size_t end_line = 0;
  std::vector<int> successors;
  std::vector<std::string> conditions;  // of each: "true", "false", cases, or nothing
  int merge = -1;
  int continue_target = -1;
  // The headers of the innermost construct and loop region around it; a header is outside its own.
  int construct = -1;
  int region = -1;
  bool heads_region = false;
};

struct ListedGraph {
  std::string name;
  std::vector<ListedBlock> blocks;  // each after its dominators
};

struct Listing {
  std::vector<ListedLine> lines;  // without those that only hold debug information
  std::vector<ListedGraph> graphs;
};

Listing MakeListing(const Unit& unit);

std::vector<llvm::StringRef> TextsOf(llvm::ArrayRef<ListedLine> lines);

// One Graphviz digraph, with a cluster for each function and construct, and a colour for each
// region.
std::string ToDot(llvm::ArrayRef<ListedGraph> graphs, llvm::StringRef title = "weft");

}  // namespace weft

#endif  // PIPELINE_DEBUG_LISTING_H_
