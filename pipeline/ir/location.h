#ifndef PIPELINE_IR_LOCATION_H_
#define PIPELINE_IR_LOCATION_H_

#include <string>

namespace weft {

// A place in the user's source. Lines and columns count from 1; 0 means unknown.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

}  // namespace weft

#endif  // PIPELINE_IR_LOCATION_H_
